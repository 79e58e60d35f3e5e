import { isPushForSignedInUser, readPushRecipient } from "@dibs/client";
import { getNotificationPath } from "@/lib/routePaths";

declare const self: ServiceWorkerGlobalScope;

interface Payload {
  notification: { title: string; body: string };
  data: { uid: string; tag: string; kind?: string; groupId?: string; notificationId?: string };
}

const OTHER_ACCOUNT_MESSAGES = {
  en: "There is a notification for an account that is signed out on this device.",
  ko: "이 기기에서 로그아웃한 계정에 온 알림이 있어요.",
};

export async function showPush(event: PushEvent): Promise<void> {
  const { notification, data } = event.data?.json() as Payload;
  const icon = "/icon-192.png";
  if (await isPushForSignedInUser(data)) {
    // `renotify` alerts the user again when a notification replaces one with the same tag.
    const options = {
      body: notification.body,
      tag: data.tag,
      renotify: true,
      data: getNotificationPath(data),
    };
    return self.registration.showNotification(notification.title, { ...options, icon });
  }
  // The server keeps sending to an account that signed out on this device while offline. Its text must not
  // be shown, but Safari revokes a subscription whose pushes show nothing.
  const body = OTHER_ACCOUNT_MESSAGES[navigator.language.startsWith("ko") ? "ko" : "en"];
  await self.registration.showNotification("Dibs", {
    body,
    icon,
    tag: "other-account",
    silent: true,
    data: "/",
  });
  // This makes FCM report the device as unregistered. A signed-in account subscribes again at its next start.
  if (!(await readPushRecipient()))
    await (await self.registration.pushManager.getSubscription())?.unsubscribe();
}

export async function openNotification(notification: Notification): Promise<void> {
  notification.close();
  const path = notification.data as string;
  const [client] = await self.clients.matchAll({ type: "window" });
  if (!client) {
    await self.clients.openWindow(path);
    return;
  }
  client.postMessage({ open: path });
  await client.focus();
}
