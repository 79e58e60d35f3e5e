import type { Holder } from "@dibs/client";
import { useGroup } from "@/entities/group/context";
import { describeError } from "@/lib/errors/describeError";
import { useLanguage } from "@/lib/i18n/language";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { reconnectFirestore } from "@/services/firestore/database";
import { requestPushIfUndecided } from "@/services/push/device";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { useMessages } from "./messages";
import type { LoadedDocument, SessionProps } from "./session";

interface Props extends Pick<SessionProps, "session"> {
  stored: LoadedDocument;
  holder: Holder;
}

export function LockBanner({
  wasRejected,
  error,
  now,
  ...props
}: Props & { wasRejected: boolean; error: unknown; now: number }) {
  const language = useLanguage();
  const messages = useMessages();
  const { uid } = useAccount();
  const { format } = useGroup();
  const { holder, stored } = props;
  const refreshAction = useAction(reconnectFirestore);
  const relativeTime = format.relativeTime(holder.since, now);
  const actions = (
    <>
      <Button busy={refreshAction.busy} onClick={() => refreshAction.run()}>
        {messages.refresh}
      </Button>
      <HolderActions {...props} />
    </>
  );
  return (
    <Banner
      tone="info"
      title={holder.isYou ? messages.lockedBySelf(relativeTime) : messages.locked(holder.name, relativeTime)}
      actions={actions}
    >
      {!!error && <b>{describeError(language, error)} </b>}
      {wasRejected && !holder.isYou && <span>{messages.acquireRaceLost(holder.name)} </span>}
      <span>{holder.isYou ? messages.continueHereBody : messages.readOnly}</span>
      {stored.editingWatchers?.includes(uid) && <span> {messages.watching}</span>}
    </Banner>
  );
}

/** Actions on a lock that this tab does not hold: move it to this tab, watch it, or take it over. */
export function HolderActions({ session, stored, holder }: Props) {
  const messages = useMessages();
  const account = useAccount();
  const language = useLanguage();
  const { isOwner } = useGroup();
  const watching = stored.editingWatchers?.includes(account.uid) ?? false;
  const watchAction = useAction(() => {
    if (!watching) requestPushIfUndecided(account, language);
    return account.call("watchLock", { docId: stored.id, watch: !watching });
  });
  const takeOverAction = useAction(() =>
    holder.isYou ? session.resume({ takeOver: holder.since }) : session.open({ takeOver: holder.since }),
  );

  if (holder.isYou) {
    return (
      <Button variant="primary" busy={takeOverAction.busy} onClick={() => takeOverAction.run()}>
        {messages.continueHere}
      </Button>
    );
  }
  return (
    <>
      <Button busy={watchAction.busy} onClick={() => watchAction.run()}>
        {watching ? messages.unwatch : messages.watch}
      </Button>
      {isOwner && (
        // The key closes an open confirmation when the holder changes, so that it cannot apply to the next
        // holder.
        <ConfirmButton
          key={holder.since}
          variant="subtle"
          title={messages.takeOverTitle(holder.name)}
          body={messages.takeOverBody}
          confirmLabel={messages.takeOver}
          onConfirm={() => takeOverAction.run()}
        >
          {messages.takeOver}
        </ConfirmButton>
      )}
      <ErrorBanner error={watchAction.error} />
    </>
  );
}
