/** The Firestore instance, and the only module that builds references. */
import {
  collection,
  type CollectionReference,
  connectFirestoreEmulator,
  disableNetwork,
  doc,
  type DocumentReference,
  enableNetwork,
  type Firestore,
  getFirestore,
} from "firebase/firestore";
import { app, firestoreEmulator } from "@/services/backend/clients";
import { DATABASE_ID } from "@/services/backend/config";
import { type DocumentPath, getCollectionPath } from "./paths";

let database: Firestore | undefined;

/** Creates the instance on first use, because this module can load before `startBackend` has set `app`. */
function getDatabase(): Firestore {
  if (!database) {
    database = getFirestore(app, DATABASE_ID);
    if (firestoreEmulator) connectFirestoreEmulator(database, firestoreEmulator.host, firestoreEmulator.port);
  }
  return database;
}

export function getDocumentReference(path: DocumentPath): DocumentReference {
  return doc(getDatabase(), path);
}

export function getCollectionReference(collectionId: string, parent?: DocumentPath): CollectionReference {
  return collection(getDatabase(), getCollectionPath(collectionId, parent));
}

/** Reopens the Firestore connection, which may have failed undetected. */
export async function reconnectFirestore(): Promise<void> {
  await disableNetwork(getDatabase());
  await enableNetwork(getDatabase());
}
