import { discardDraft } from "@dibs/client";
import { FileClock } from "lucide-react";
import { useMemo, useState } from "react";
import { DiscardDraftButton, DownloadDraftButton } from "@/entities/draft/DraftActions";
import { useGroup } from "@/entities/group/context";
import { useAction } from "@/lib/useAction";
import { useNow } from "@/services/backend/useNow";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { useMessages } from "./messages";
import type { DocumentDraft, DocumentSession } from "./session";

const EXCERPT_LENGTH = 80;

interface Props {
  session: DocumentSession;
  drafts: DocumentDraft[];
  /** True in the editor, or beside another banner. A phone has room for only one. */
  isCollapsed: boolean;
}

/** Offers a single draft in a banner, or else has a button that lists the drafts in a dialog. */
export function DraftOffers({ session, drafts, isCollapsed }: Props) {
  const messages = useMessages();
  const [isOpen, setIsOpen] = useState(false);
  if (isOpen && drafts.length === 0) setIsOpen(false);
  const closeDialog = () => setIsOpen(false);
  const banners = drafts.map((draft) => (
    <DraftBanner key={draft.id} session={session} draft={draft} onResumed={closeDialog} />
  ));
  if (drafts.length === 0 || (drafts.length === 1 && !isCollapsed && !isOpen)) return banners;
  const title = messages.unsavedDrafts(drafts.length);
  return (
    <>
      <Button variant="subtle" className="draft-list-button" onClick={() => setIsOpen(true)}>
        <FileClock />
        {title}
      </Button>
      {isOpen && (
        <Dialog title={title} onClose={closeDialog}>
          {banners}
        </Dialog>
      )}
    </>
  );
}

function DraftBanner(props: { session: DocumentSession; draft: DocumentDraft; onResumed: () => void }) {
  const { session, draft, onResumed } = props;
  const messages = useMessages();
  const { format } = useGroup();
  const now = useNow();
  const excerpt = useMemo(() => getExcerpt(draft), [draft]);
  const resumeAction = useAction(() => session.resume({ draftId: draft.id }).then(onResumed));
  const inUseTitle = draft.pendingSave ? messages.savePendingTitle : messages.draftInOtherTab;
  return (
    <Banner
      tone="neutral"
      title={draft.isInUse ? inUseTitle : messages.unsavedDraft(format.relativeTime(draft.changedAt, now))}
      actions={
        <>
          <Button busy={resumeAction.busy} onClick={() => resumeAction.run()}>
            {messages.restoreDraft}
          </Button>
          <DownloadDraftButton fields={draft.fields} />
          {!draft.isInUse && <DiscardDraftButton onConfirm={() => discardDraft(draft)} />}
        </>
      }
    >
      {excerpt}
    </Banner>
  );
}

/** Returns the start of the first changed line, which distinguishes drafts of one document. */
function getExcerpt({ fields, base }: DocumentDraft): string {
  const baseLines = new Set(base.fields.content.split("\n"));
  const line =
    fields.content.split("\n").find((candidate) => candidate.trim() && !baseLines.has(candidate)) ??
    fields.title;
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH)}…` : line;
}
