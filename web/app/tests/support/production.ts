/** Runs the production build against the emulators. Google's endpoints are intercepted in the browser. */
import type { BrowserContext } from "@playwright/test";

const { FIREBASE_AUTH_EMULATOR_HOST, FIRESTORE_EMULATOR_HOST, GCLOUD_PROJECT } = process.env;

/** Serves `files` in place of the emulator build, with the headers that Hosting sends. */
export async function serveProductionBuild(context: BrowserContext, files: Map<string, string>) {
  // Chromium treats an intercepted page as a public site, which may not reach the emulators without this.
  await context.grantPermissions(["local-network-access"]);
  // `getFirestore` reads this global, so the build needs no emulator code.
  const defaults = { emulatorHosts: { firestore: FIRESTORE_EMULATOR_HOST } };
  await context.addInitScript(
    (value) => Object.assign(globalThis, { __FIREBASE_DEFAULTS__: value }),
    defaults,
  );
  await context.route(`http://${process.env.DIBS_HOSTING_HOST}/**`, async (route) => {
    const { pathname } = new URL(route.request().url());
    if (route.request().isNavigationRequest())
      return route.fulfill({ response: await route.fetch(), body: files.get("/index.html") });
    if (pathname === "/__/firebase/init.json")
      return route.fulfill({
        json: { projectId: GCLOUD_PROJECT, apiKey: "demo", authDomain: "other.invalid" },
      });
    if (!/\.(js|css)$/.test(pathname)) return route.fallback();
    const contentType = pathname.endsWith(".js") ? "text/javascript" : "text/css";
    return route.fulfill({ contentType, body: files.get(pathname) });
  });
  await context.route(/^https:\/\/(identitytoolkit|securetoken)\.googleapis\.com\//, async (route) => {
    const { host, pathname, search } = new URL(route.request().url());
    if (pathname === "/v1/projects") return route.fulfill({ json: { authorizedDomains: ["127.0.0.1"] } });
    const url = `http://${FIREBASE_AUTH_EMULATOR_HOST}/${host}${pathname}${search}`;
    return route.fulfill({ response: await route.fetch({ url }) });
  });
}

/**
 * Replaces the two parts of Google sign-in that need Google's servers: the handler page, which here returns at
 * once, and the `gapi` iframe that delivers its result. The Auth emulator accepts the unsigned credential.
 * Returns the URLs of the handler requests.
 */
export async function substituteGoogleSignIn(context: BrowserContext, claims: object): Promise<URL[]> {
  const handlerUrls: URL[] = [];
  await context.route("**/__/auth/handler?*", (route) => {
    const url = new URL(route.request().url());
    handlerUrls.push(url);
    const body = `<script>location.replace(${JSON.stringify(url.searchParams.get("redirectUrl"))})</script>`;
    return route.fulfill({ contentType: "text/html", body });
  });
  const credential = new URLSearchParams({ providerId: "google.com", id_token: JSON.stringify(claims) });
  const authEvent = {
    type: "signInViaRedirect",
    sessionId: "1",
    urlResponse: `http://127.0.0.1/?${credential}`,
  };
  await context.addInitScript((event) => {
    const iframe = {
      restyle: () => undefined,
      ping: () => Promise.resolve(),
      register: (_name: string, deliver: (message: object) => void) => deliver({ authEvent: event }),
    };
    const gapiContext = { open: (_options: object, onOpen: (frame: object) => unknown) => onOpen(iframe) };
    Object.assign(globalThis, { gapi: { iframes: { Iframe: {}, getContext: () => gapiContext } } });
  }, authEvent);
  return handlerUrls;
}
