// The test page: the built client and the real Firebase SDK, with no UI.
import * as client from "@dibs/client";
import { initializeApp } from "firebase/app";
import {
  connectAuthEmulator,
  indexedDBLocalPersistence,
  initializeAuth,
  signInWithEmailAndPassword,
} from "firebase/auth";
import { connectFirestoreEmulator, doc, getFirestore, onSnapshot } from "firebase/firestore";

const app = initializeApp({ projectId: EMULATORS.project, apiKey: "demo" });
const auth = initializeAuth(app, { persistence: indexedDBLocalPersistence });
connectAuthEmulator(auth, `http://${EMULATORS.auth}`, { disableWarnings: true });
const db = getFirestore(app);
const [host, port] = EMULATORS.firestore.split(":");
connectFirestoreEmulator(db, host, Number(port));

const connection = new client.Connection({ auth });
const queue = new client.TapQueue(connection);
queue.subscribe((taps) => window.reportTaps(taps));

Object.assign(window, {
  client,
  connection,
  queue,
  ready: auth.authStateReady(),
  async signIn({ email, password }) {
    await signInWithEmailAndPassword(auth, email, password);
  },
  openEditor(docId) {
    const listen = (next, error) => onSnapshot(doc(db, "documents", docId), next, error);
    return (window.session = client.editDocument(connection, docId, listen)).open();
  },
  /** Enqueues a tap as if it was made `ageMs` ago on a device that has been offline since. */
  tapWithAge(taskId, ageMs) {
    const { now } = Date;
    Date.now = () => now() - ageMs;
    const tap = queue.tap(taskId);
    Date.now = now;
    return tap;
  },
});
