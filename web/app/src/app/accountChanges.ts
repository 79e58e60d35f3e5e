/**
 * Clears per-account state when the signed-in account changes. Queued taps and drafts are kept under their
 * `uid`.
 */
import { trackPushRecipient } from "@dibs/client";
import { eraseSearchCache } from "@/entities/document/textCache";
import { connection } from "@/services/backend/clients";
import { closeSubscriptions } from "@/services/firestore/subscriptions";
import { clearCache } from "@/services/storage/cache";

/** Also handles a sign-out in another tab and a disabled account, which do not use the sign-out button. */
export function watchAccountChanges(): void {
  let previousUid = connection.uid;
  trackPushRecipient(connection);
  connection.subscribe((uid) => {
    closeSubscriptions();
    if (previousUid)
      Promise.all([clearCache(previousUid), eraseSearchCache(previousUid), closeNotifications()]).catch(
        reportError,
      );
    previousUid = uid;
  });
}

async function closeNotifications(): Promise<void> {
  if (!("Notification" in window && "serviceWorker" in navigator)) return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications()) ?? []) notification.close();
}
