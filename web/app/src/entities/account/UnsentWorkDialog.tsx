import { useState, useSyncExternalStore } from "react";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAction } from "@/lib/useAction";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { tapQueue } from "@/services/backend/clients";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { useMessages } from "./messages";
import { signOutAccount } from "./signOut";
import { isUnrecordedTap, listDrafts } from "./unsentWork";

/** Lists the account's unsent taps and drafts, and offers to send, keep or erase them before signing out. */
export function UnsentWorkDialog({ onClose }: { onClose: () => void }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const account = useAccount();
  const taps = useSyncExternalStore(tapQueue.subscribe, () => tapQueue.state).filter(isUnrecordedTap);
  const storedDrafts = useAsyncResult(account.uid, () => listDrafts(account.uid));
  const drafts = storedDrafts.value ?? [];
  const signOutAction = useAction((erase: boolean) => signOutAccount(account, { erase }));
  const [uploadedDraftIds, setUploadedDraftIds] = useState<string[]>([]);
  const sendAction = useAction(async () => {
    await tapQueue.flush();
    // Neither the queue nor a sync rejects, so this call reports a server that is unreachable.
    await account.call("previewSchedule", { schedule: { repeat: "daily" }, timeZone: "UTC" });
    // On demand, because it would add the client's editing code to the first load.
    const { uploadDraft } = await import("./uploadDraft");
    for (const draft of drafts)
      if (await uploadDraft(account, draft)) setUploadedDraftIds((ids) => [...ids, draft.id]);
    storedDrafts.retry();
  });
  const canSend =
    taps.some(({ status }) => status === "waiting") ||
    drafts.some(({ id }) => !uploadedDraftIds.includes(id));
  const isEmpty = taps.length + drafts.length === 0 && !storedDrafts.pending;

  return (
    <Dialog title={messages.unsentTitle} onClose={onClose}>
      {isEmpty ? (
        <Banner tone="success" title={messages.allSent} />
      ) : (
        <>
          <ul className="card list" aria-live="polite">
            {taps.map(({ id, label, status }) => (
              <UnsentItem
                key={id}
                title={label}
                detail={status === "waiting" ? messages.waitingTap : messages.droppedTap}
              />
            ))}
            {drafts.map(({ id, fields }) => (
              <UnsentItem
                key={id}
                title={fields.title}
                detail={uploadedDraftIds.includes(id) ? messages.uploadedDraft : messages.draft}
              />
            ))}
          </ul>
          <p className="muted">{messages.unsentHint}</p>
        </>
      )}
      <ErrorBanner error={sendAction.error ?? signOutAction.error} />
      <div className="stack compact">
        {canSend && (
          <Button variant="primary" busy={sendAction.busy} onClick={() => sendAction.run()}>
            {messages.sendNow}
          </Button>
        )}
        <Button busy={signOutAction.busy} onClick={() => signOutAction.run(false)}>
          {isEmpty ? commonMessages.signOut : messages.keepAndSignOut}
        </Button>
        {!isEmpty && (
          <Button variant="danger" busy={signOutAction.busy} onClick={() => signOutAction.run(true)}>
            {messages.eraseAndSignOut}
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function UnsentItem({ title, detail }: { title?: string; detail: string }) {
  return (
    <li className="list-item">
      <div className="grow">
        <b>{title}</b>
        <p className="muted">{detail}</p>
      </div>
    </li>
  );
}
