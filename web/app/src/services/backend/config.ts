import type { FirebaseApp } from "firebase/app";
import type { Auth } from "firebase/auth";

/** The server's `Settings(collection_prefix=...)`. */
export const COLLECTION_PREFIX = import.meta.env.VITE_COLLECTION_PREFIX ?? "";
/** The server's `Settings(database=...)`. */
export const DATABASE_ID = import.meta.env.VITE_DATABASE || "(default)";

export interface FirebaseServices {
  app: FirebaseApp;
  auth: Auth;
  firestoreEmulator?: { host: string; port: number };
  /** Returns the storage whose scope matches the persistence of `auth`. The default is `localStorage`. */
  getAccountStorage?: () => Storage;
  appCheckToken?: () => Promise<string>;
  /** The public Web Push key. Push is disabled without it, as on the emulators, which do not include FCM. */
  vapidKey?: string;
}

/**
 * Loads the JSON at `path` from Hosting. A cached value is returned immediately and revalidated in the
 * background, so that the app starts offline.
 */
export async function loadHostedConfig<Config>(path: string): Promise<Config> {
  const key = `dibs.settings:${path}`;
  const cachedJson = localStorage.getItem(key);
  const pendingConfig = fetch(path).then(async (response) => {
    if (!response.ok) throw new Error(`${path} returned HTTP ${String(response.status)}.`);
    const config = (await response.json()) as Config;
    localStorage.setItem(key, JSON.stringify(config));
    return config;
  });
  if (cachedJson === null) return pendingConfig;
  pendingConfig.catch(() => undefined);
  return JSON.parse(cachedJson) as Config;
}
