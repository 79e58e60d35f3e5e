import { deleteInstallations, getInstallations } from "firebase/installations";
import { getMessaging, onRegistered, register } from "firebase/messaging";
import { app, vapidKey } from "@/services/backend/clients";

/**
 * Registers this browser with FCM through the app's service worker, and returns its installation ID. The SDK
 * reuses a registration for days without checking its push subscription, unless the installation ID has
 * changed. So `replace` discards that ID first.
 */
export async function registerInstallation({ replace }: { replace: boolean }): Promise<string> {
  const messaging = getMessaging(app);
  const serviceWorkerRegistration = await navigator.serviceWorker.ready;
  if (replace) await deleteInstallations(getInstallations(app));
  const { promise, resolve } = Promise.withResolvers<string>();
  onRegistered(messaging, resolve);
  await register(messaging, { vapidKey, serviceWorkerRegistration });
  return promise;
}
