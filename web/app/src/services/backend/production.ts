import { type FirebaseApp, type FirebaseOptions, initializeApp } from "firebase/app";
import { indexedDBLocalPersistence, initializeAuth } from "firebase/auth";
import { type FirebaseServices, loadHostedConfig } from "./config";

export async function connectFirebase(): Promise<FirebaseServices> {
  const options = await loadHostedConfig<FirebaseOptions>("/__/firebase/init.json");
  // Browsers partition the storage of another origin's iframe, in which a redirect's result would be lost.
  const app = initializeApp({ ...options, authDomain: location.host });
  const siteKey = import.meta.env.VITE_APP_CHECK_SITE_KEY;
  const appCheckToken = siteKey ? await startAppCheck(app, siteKey) : undefined;
  const auth = initializeAuth(app, { persistence: indexedDBLocalPersistence });
  return { app, auth, appCheckToken, vapidKey: import.meta.env.VITE_VAPID_KEY };
}

async function startAppCheck(app: FirebaseApp, siteKey: string): Promise<() => Promise<string>> {
  const { getToken, initializeAppCheck, ReCaptchaEnterpriseProvider } = await import("firebase/app-check");
  const provider = new ReCaptchaEnterpriseProvider(siteKey);
  const appCheck = initializeAppCheck(app, { provider, isTokenAutoRefreshEnabled: true });
  return async () => (await getToken(appCheck)).token;
}
