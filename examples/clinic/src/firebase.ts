import { initializeApp } from "firebase/app";
import { browserSessionPersistence, connectAuthEmulator, initializeAuth } from "firebase/auth";
import { connectFirestoreEmulator, getFirestore } from "firebase/firestore";

// This example runs on the emulators alone, and `dibs dev` serves their addresses here.
const { projectId, authPort, firestorePort } = await (await fetch("/emulators.json")).json();

const app = initializeApp({ projectId, apiKey: "demo" });
export const auth = initializeAuth(app, { persistence: browserSessionPersistence });
connectAuthEmulator(auth, `http://127.0.0.1:${authPort}`, { disableWarnings: true });
export const db = getFirestore(app, "clinic");
connectFirestoreEmulator(db, "127.0.0.1", firestorePort);
