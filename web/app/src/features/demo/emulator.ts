import { initializeApp } from "firebase/app";
import {
  browserSessionPersistence,
  connectAuthEmulator,
  indexedDBLocalPersistence,
  initializeAuth,
  setPersistence,
} from "firebase/auth";
import { type FirebaseServices, loadHostedConfig } from "@/services/backend/config";
import { isDemoWindow, isPersonaEmail, unmarkDemoWindow } from "./demoWindow";

interface Emulators {
  projectId: string;
  authPort: number;
  firestorePort: number;
  /** The emulators have no FCM, so only a test that substitutes FCM's endpoints adds this. */
  vapidKey?: string;
}

export async function connectFirebase(): Promise<FirebaseServices> {
  const { projectId, authPort, firestorePort, vapidKey } =
    await loadHostedConfig<Emulators>("/emulators.json");
  const app = initializeApp({
    projectId,
    apiKey: "demo",
    appId: "demo",
    messagingSenderId: "0",
    authDomain: location.hostname,
  });
  const persistence = isDemoWindow() ? browserSessionPersistence : indexedDBLocalPersistence;
  const auth = initializeAuth(app, { persistence });
  connectAuthEmulator(auth, `http://${location.hostname}:${String(authPort)}`, { disableWarnings: true });
  // An ordinary account that signs in to a former demo window must stay signed in after the window closes.
  auth.onAuthStateChanged((user) => {
    if (!user || isPersonaEmail(user.email) || !isDemoWindow()) return;
    unmarkDemoWindow();
    setPersistence(auth, indexedDBLocalPersistence).catch(reportError);
  });
  return {
    app,
    auth,
    firestoreEmulator: { host: location.hostname, port: firestorePort },
    vapidKey,
    getAccountStorage: () => (isDemoWindow() ? sessionStorage : localStorage),
  };
}
