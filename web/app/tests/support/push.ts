/**
 * Substitutes what push needs from outside this machine: FCM's two registration endpoints, and the browser's
 * connection to its push service. The Firebase SDK, the service worker and the backend are the real ones.
 */
import { expect, type Page } from "@playwright/test";
import { type Person, signIn } from "./accounts.ts";
import type { Devices } from "./fixtures.ts";
import { waitForServiceWorker } from "./page.ts";

const getEndpoint = (name: string) => `https://push.invalid/${name}`;

/** Runs in the page and in the service worker. The endpoint is in a cache, which both can read. */
function substitutePushManager(firstEndpoint: string) {
  const openCache = () => caches.open("test-push-subscription");
  PushManager.prototype.getSubscription = async () => {
    const endpoint = await (await (await openCache()).match("/endpoint"))?.text();
    const unsubscribe = async () => (await openCache()).delete("/endpoint");
    return endpoint ? ({ endpoint, getKey: () => new ArrayBuffer(8), unsubscribe } as never) : null;
  };
  PushManager.prototype.subscribe = async function () {
    await (await openCache()).put("/endpoint", new Response(firstEndpoint));
    return (await this.getSubscription()) as PushSubscription;
  };
}

export async function openPushDevice(devices: Devices, person: Person, path: string) {
  const page = await devices.openBlank({ serviceWorkers: "allow", permissions: ["notifications"] });
  const context = page.context();
  /** The subscription endpoint of each registration that FCM received. */
  const registeredEndpoints: string[] = [];
  await context.addInitScript(substitutePushManager, getEndpoint("first"));
  await context.route("**/emulators.json", async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), vapidKey: "AAAA" } }),
  );
  await context.route("https://firebaseinstallations.googleapis.com/**", (route) => {
    const token = { token: route.request().postDataJSON()?.fid, expiresIn: "604800s" };
    return route.fulfill({ json: { fid: token.token, refreshToken: "refresh", authToken: token } });
  });
  await context.route("https://fcmregistrations.googleapis.com/**", (route) => {
    registeredEndpoints.push(route.request().postDataJSON().web.endpoint.split("/").at(-1));
    const fid = route.request().headers()["x-goog-firebase-installations-auth"].replace("FIS ", "");
    return route.fulfill({ json: { name: `projects/demo/registrations/${fid}` } });
  });
  await page.goto(path);
  await signIn(page, person);
  await waitForServiceWorker(page);
  const [worker] = context.serviceWorkers();
  await worker.evaluate(substitutePushManager, getEndpoint("first"));
  const sendPushMessage = await connectPushDelivery(page);

  return {
    page,
    registeredEndpoints,
    deliverPush: (body: string, data: object) =>
      sendPushMessage({ notification: { title: "Dibs", body }, data: { tag: body, ...data } }),
    expectNotifications: (bodies: unknown[]) =>
      expect
        .poll(() =>
          worker.evaluate("registration.getNotifications().then((all) => all.map(({ body }) => body))"),
        )
        .toEqual(bodies),
    // Only a real event may call `waitUntil` or focus a window.
    clickNotification: () =>
      worker.evaluate(`registration.getNotifications().then(([notification]) => {
        const click = new NotificationEvent("notificationclick", { notification });
        click.waitUntil = (work) => work.catch(() => {});
        dispatchEvent(click);
      })`),
    changeSubscription: (name: string) =>
      worker.evaluate(`caches.open("test-push-subscription")
        .then((cache) => cache.put("/endpoint", new Response("${getEndpoint(name)}")))
        .then(() => new Promise((waitUntil) => {
          dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), { newSubscription: {}, waitUntil }));
        }))`),
    hasSubscription: () => worker.evaluate("registration.pushManager.getSubscription().then(Boolean)"),
    revokeSubscription: () => worker.evaluate('caches.delete("test-push-subscription")'),
  };
}

async function connectPushDelivery(page: Page) {
  const session = await page.context().newCDPSession(page);
  const registrationId = new Promise<string>((resolve) =>
    session.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [first] }) => first && resolve(first.registrationId),
    ),
  );
  await session.send("ServiceWorker.enable");
  return async (payload: object) =>
    session.send("ServiceWorker.deliverPushMessage", {
      origin: new URL(page.url()).origin,
      registrationId: await registrationId,
      data: JSON.stringify(payload),
    });
}
