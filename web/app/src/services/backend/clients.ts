import { Connection, createHttpTransport, TapQueue, type Transport } from "@dibs/client";
import type { FirebaseApp } from "firebase/app";
import type { Auth } from "firebase/auth";
import { createAuthSource } from "./authSource";
import type { FirebaseServices } from "./config";

// Set by `startBackend`, before anything is rendered.
export let app: FirebaseApp;
/** `auth.currentUser` is null until Firebase Auth has started. Use `connection.uid` or `useAccount`. */
export let auth: Auth;
export let firestoreEmulator: FirebaseServices["firestoreEmulator"];
export let vapidKey: string | undefined;
export let connection: Connection;
export let tapQueue: TapQueue;

/** Each listener receives the pending response of every call. */
export const callListeners = new Set<(response: Promise<Response>) => void>();

export async function startBackend(connectFirebase: () => Promise<FirebaseServices>): Promise<void> {
  const services = await connectFirebase();
  ({ app, auth, firestoreEmulator, vapidKey } = services);
  const sendRequest = createHttpTransport();
  const transport: Transport = (request) => {
    const response = sendRequest(request);
    for (const listener of callListeners) listener(response);
    return response;
  };
  const { appCheckToken } = services;
  connection = new Connection({ auth: await createAuthSource(services), appCheckToken, transport });
  tapQueue = new TapQueue(connection, { retainResults: true });
}
