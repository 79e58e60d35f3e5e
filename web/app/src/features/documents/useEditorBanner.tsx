import type { DocumentFields } from "@dibs/client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { CopyDraftButton, DownloadDraftButton } from "@/entities/draft/DraftActions";
import { useGroup } from "@/entities/group/context";
import { useAction } from "@/lib/useAction";
import { reconnectFirestore } from "@/services/firestore/database";
import { useNow } from "@/services/backend/useNow";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { HolderActions } from "./LockBanner";
import { useMessages } from "./messages";
import type { LoadedDocument, SessionProps } from "./session";
import { useIsYourTurn } from "./useIsYourTurn";

export type ValidationError = "tooLong" | "titleRequired";

interface Options extends SessionProps {
  fields: DocumentFields;
  stored: LoadedDocument | null | undefined;
  isGone: boolean;
  validationError: ValidationError | undefined;
  onMerge: () => void;
  /** Set from a merge until the next change. */
  onUndoMerge: (() => void) | undefined;
}

/** Returns the editor's most urgent banner, or null. No banner moves the focus or changes the text. */
export function useEditorBanner(options: Options): ReactNode {
  const { session, state, fields, stored, isGone, validationError, onMerge, onUndoMerge } = options;
  const messages = useMessages();
  const { paths } = useGroup();
  const now = useNow();
  const isYourTurn = useIsYourTurn(stored, now);
  const reconnectAction = useAction(() => Promise.all([session.reconnect(), reconnectFirestore()]));
  const holder = state.holder && now <= state.holder.expiresAt ? state.holder : null;
  const downloadButton = <DownloadDraftButton fields={fields} />;

  // Each banner has its own key, so that a screen reader announces it when it replaces another.
  if (isGone) {
    const actions = (
      <>
        <CopyDraftButton fields={fields} />
        {downloadButton}
        <Link className="button" to={paths.trash}>
          {messages.openTrash}
        </Link>
      </>
    );
    return (
      <Banner key="gone" tone="danger" title={messages.notFound} actions={actions}>
        {messages.documentGoneBody}
      </Banner>
    );
  }
  if (validationError) return <Banner key="invalid" tone="danger" title={messages[validationError]} />;
  if (state.diskFailed)
    return (
      <Banner key="disk" tone="danger" title={messages.draftStorageFailed} actions={downloadButton}>
        {messages.draftStorageFailedBody}
      </Banner>
    );
  if (state.idleReleaseAt !== null) {
    const actions = <Button onClick={() => session.markActive()}>{messages.keepEditing}</Button>;
    return (
      <Banner key="idle" tone="warn" title={messages.idleWarning} actions={actions}>
        {messages.idleWarningBody}
      </Banner>
    );
  }
  if (state.unstable) {
    const actions = (
      <>
        <Button busy={reconnectAction.busy} onClick={() => reconnectAction.run()}>
          {messages.reconnect}
        </Button>
        {downloadButton}
      </>
    );
    return (
      <Banner key="unstable" tone="warn" title={messages.unstable} actions={actions}>
        {messages.unstableBody}
      </Banner>
    );
  }
  if (state.status === "lost" && holder) {
    const actions = (
      <>
        {stored && <HolderActions session={session} stored={stored} holder={holder} />}
        {downloadButton}
      </>
    );
    const title = holder.isYou ? messages.lockLostToSelf : messages.lockLostToOther(holder.name);
    return (
      <Banner key="held" tone="warn" title={title} actions={actions}>
        {state.conflict?.reason === "locked" && <b>{messages.notSaved} </b>}
        {messages.lockLostBody}
      </Banner>
    );
  }
  if (state.theirs) {
    const actions = <Button onClick={onMerge}>{messages.merge}</Button>;
    return (
      <Banner key="theirs" tone="info" title={messages.newerVersion} actions={actions}>
        {messages.newerVersionBody}
      </Banner>
    );
  }
  if (state.error?.permanent) return <ErrorBanner error={state.error} />;
  if (onUndoMerge) {
    const actions = <Button onClick={onUndoMerge}>{messages.undoMerge}</Button>;
    return <Banner key="merged" tone="success" title={messages.merged} actions={actions} />;
  }
  if (state.status !== "lost") return null;
  const endedTitle = state.releasedWhenIdle ? messages.releasedWhenIdle : messages.lockEnded;
  return (
    <Banner
      key="free"
      tone={isYourTurn ? "success" : "warn"}
      title={isYourTurn ? messages.yourTurn : endedTitle}
      actions={<Button onClick={() => void session.open()}>{messages.reacquireLock}</Button>}
    >
      {messages.lockFreeBody}
    </Banner>
  );
}
