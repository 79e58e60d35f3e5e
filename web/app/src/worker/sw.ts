import { type FirebaseOptions, initializeApp } from "firebase/app";
import { getMessaging } from "firebase/messaging/sw";
import { clientsClaim } from "workbox-core";
import { createHandlerBoundToURL, precacheAndRoute } from "workbox-precaching";
import { NavigationRoute, registerRoute } from "workbox-routing";
import { openNotification, showPush } from "./notifications";

declare const self: ServiceWorkerGlobalScope;

precacheAndRoute(self.__WB_MANIFEST);
// Hosting reserves /__/, which includes the Google sign-in handler.
registerRoute(
  new NavigationRoute(createHandlerBoundToURL("/index.html"), { denylist: [/^\/__\//, /^\/api\//] }),
);
clientsClaim();

// A new version activates only when the user accepts it or closes the app, so that it never interrupts an
// edit.
self.addEventListener("message", (event) => {
  if (event.data === "update") void self.skipWaiting();
});
// These are added before the FCM SDK's listeners and stop the event, so that the SDK displays nothing itself.
self.addEventListener("push", (event) => {
  event.stopImmediatePropagation();
  event.waitUntil(showPush(event));
});
self.addEventListener("notificationclick", (event) => {
  event.stopImmediatePropagation();
  event.waitUntil(openNotification(event.notification));
});

// The SDK handles `pushsubscriptionchange` by sending FCM the new subscription. Its listener must exist
// before this script ends, so the page passes the configuration in the script's URL.
const firebaseOptions = new URL(self.location.href).searchParams.get("firebase");
if (firebaseOptions) getMessaging(initializeApp(JSON.parse(firebaseOptions) as FirebaseOptions));
