/** Enables and disables push notifications for one account on this device. */
import type { Language } from "@/lib/i18n/language";
import type { Account } from "@/services/backend/account";
import { vapidKey } from "@/services/backend/clients";

/** What the user and the browser allow. "on" does not imply that the registration still works. */
export type PushSetting = "on" | "off" | "blocked" | "unsupported" | "unconfigured";

const ENDPOINT_KEY = "dibs.pushEndpoint";
const getPreferenceKey = (uid: string) => `dibs.push:${uid}`;
const getInstallationKey = (uid: string) => `dibs.fid:${uid}`;

/** Each is called after an attempt to register or unregister has ended. */
export const registrationListeners = new Set<() => void>();

export const getInstallationId = (uid: string): string | null =>
  localStorage.getItem(getInstallationKey(uid));

export function getPushSetting(uid: string): PushSetting {
  if (!vapidKey) return "unconfigured";
  if (!("PushManager" in window && "Notification" in window)) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  return localStorage.getItem(getPreferenceKey(uid)) === "on" ? "on" : "off";
}

/** Whether the browser still has the push subscription that FCM was given. */
export async function hasRegisteredSubscription(): Promise<boolean> {
  const endpoint = await getSubscriptionEndpoint();
  return Notification.permission === "granted" && endpoint === localStorage.getItem(ENDPOINT_KEY);
}

/** Requests notification permission, so it must be called from a user gesture. */
export async function enablePush(account: Account, language: Language): Promise<void> {
  try {
    if ((await Notification.requestPermission()) !== "granted") return;
    await registerPush(account, language);
    localStorage.setItem(getPreferenceKey(account.uid), "on");
  } finally {
    notifyListeners();
  }
}

/** Enables push unless the user has already enabled or disabled it. Call it from a user gesture. */
export function requestPushIfUndecided(account: Account, language: Language): void {
  if (getPushSetting(account.uid) === "off" && localStorage.getItem(getPreferenceKey(account.uid)) === null) {
    enablePush(account, language).catch(logRegistrationError);
  }
}

/** Called at every app start, because a registration can expire, and sign-out removes it. */
export function renewPush(account: Account, language: Language): void {
  if (getPushSetting(account.uid) === "on" && Notification.permission === "granted")
    registerPush(account, language).catch(logRegistrationError).finally(notifyListeners);
}

export async function disablePush(account: Account): Promise<void> {
  await unregisterPush(account);
  localStorage.setItem(getPreferenceKey(account.uid), "off");
  notifyListeners();
}

export async function unregisterPush({ uid, call }: Account): Promise<void> {
  const fid = getInstallationId(uid);
  if (fid) await call("unregisterDevice", { fid });
  localStorage.removeItem(getInstallationKey(uid));
}

/** Serialised across tabs, because replacing a registration would break a concurrent one. */
function registerPush(account: Account, language: Language): Promise<void> {
  const { uid, call } = account;
  return navigator.locks.request("dibs-push-registration", async () => {
    const { registerInstallation } = await import("./messaging");
    const registerDevice = async (replace: boolean) => {
      const fid = await registerInstallation({ replace });
      if (fid !== getInstallationId(uid)) await unregisterPush(account);
      localStorage.setItem(ENDPOINT_KEY, (await getSubscriptionEndpoint()) ?? "");
      localStorage.setItem(getInstallationKey(uid), fid);
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
      return call("registerDevice", { fid, language, timeZone });
    };
    const isCurrent = await hasRegisteredSubscription();
    const wasRegistered = getInstallationId(uid) !== null;
    const { isNew } = await registerDevice(!isCurrent);
    // The server drops a device that FCM reports as unregistered, which the SDK does not notice.
    if (isNew && wasRegistered && isCurrent) await registerDevice(true);
  });
}

async function getSubscriptionEndpoint(): Promise<string | undefined> {
  const registration = await navigator.serviceWorker.getRegistration();
  return (await registration?.pushManager.getSubscription())?.endpoint;
}

function notifyListeners(): void {
  for (const listener of registrationListeners) listener();
}

function logRegistrationError(error: unknown): void {
  console.warn("Push registration failed. Notifications are still delivered to the inbox.", error);
}
