import { holderOf } from "@dibs/client";
import { useRef } from "react";
import { DeleteDocumentButton } from "@/entities/document/DeleteDocumentButton";
import { DocumentContent } from "@/entities/document/DocumentContent";
import { RevisionsLink } from "@/entities/document/RevisionsLink";
import { useGroup } from "@/entities/group/context";
import { useAccount } from "@/services/backend/account";
import { useNow } from "@/services/backend/useNow";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Page } from "@/ui/Page";
import { DraftOffers } from "./DraftOffers";
import { LockBanner } from "./LockBanner";
import { useMessages } from "./messages";
import { findReadingIndex } from "./readingPosition";
import type { DocumentDraft, LoadedDocument, SessionProps } from "./session";
import { useIsYourTurn } from "./useIsYourTurn";

export interface ReadingPosition {
  scrollY: number;
  textIndex: number | undefined;
}

interface Props extends SessionProps {
  stored: LoadedDocument;
  drafts: DocumentDraft[];
  onEdit: (position: ReadingPosition) => void;
}

export function Reader({ session, state, stored, drafts, onEdit }: Props) {
  const messages = useMessages();
  const { uid } = useAccount();
  const { format, paths } = useGroup();
  const now = useNow(1_000);
  const storedHolder = holderOf(stored, now, uid);
  const isThisTab =
    storedHolder?.isYou && (state.status === "opening" || session.isOwnLock(stored.editingLockId));
  const rejectingHolder =
    state.status === "held" && state.holder && now <= state.holder.expiresAt ? state.holder : null;
  const holder = rejectingHolder ?? (isThisTab ? null : storedHolder);

  const isYourTurn = useIsYourTurn(stored, now);
  const pageRef = useRef<HTMLDivElement>(null);

  const startEditing = () => {
    const article = pageRef.current?.querySelector("article");
    onEdit({ scrollY, textIndex: article ? findReadingIndex(article, stored.content) : undefined });
    void session.open();
  };
  const renderBanner = () => {
    // A pending save keeps its lock, and its own banner explains that better.
    if (holder?.isYou && drafts.some(({ isInUse, pendingSave }) => isInUse && pendingSave)) return null;
    if (state.error && !holder) return <ErrorBanner error={state.error} />;
    if (holder)
      return (
        <LockBanner
          session={session}
          stored={stored}
          holder={holder}
          wasRejected={!!rejectingHolder}
          error={state.error}
          now={now}
        />
      );
    return (
      isYourTurn && (
        <Banner tone="success" title={messages.yourTurn}>
          {messages.yourTurnBody}
        </Banner>
      )
    );
  };
  const banner = renderBanner();
  // "Continue here" brings the newest draft with it.
  const offeredDrafts = banner && holder?.isYou ? drafts.slice(1) : drafts;

  return (
    <div ref={pageRef}>
      <div className="reader-toolbar">
        <Button
          variant={holder ? undefined : "primary"}
          data-race
          busy={state.status === "opening"}
          onClick={startEditing}
        >
          {messages.edit}
        </Button>
      </div>
      <Page title={stored.title} back={{ to: paths.documents, label: messages.documents }}>
        {banner}
        <DraftOffers session={session} drafts={offeredDrafts} isCollapsed={!!banner} />
        <DocumentContent content={stored.content} />
        <div className="row justify-between">
          <p className="muted">
            {messages.updated(stored.updatedByName, format.relativeTime(stored.updatedAt, now))}
          </p>
          <div className="row">
            <RevisionsLink docId={stored.id} />
            {!holder && <DeleteDocumentButton docId={stored.id} title={stored.title} />}
          </div>
        </div>
      </Page>
    </div>
  );
}
