/**
 * The server keeps sending pushes to a device whose account signed out while offline. The page stores the
 * signed-in uid, and the service worker compares each push with it.
 */
import { openDB, type IDBPDatabase } from "idb";
import { DEFAULT_STORAGE_NAME } from "../shared/storage-name.js";
import type { Connection } from "../transport/connection.js";

const STORE_NAME = "push";
const RECORD_KEY = "uid";

async function withDatabase<Result>(
  storageName: string,
  callback: (database: IDBPDatabase) => Promise<Result>,
): Promise<Result> {
  const database = await openDB(`${storageName}-push-1`, 1, {
    upgrade: (database) => void database.createObjectStore(STORE_NAME),
  });
  return callback(database).finally(() => database.close());
}

/** Call it once in the page. Stores the uid of `connection` on each change, until the result is called. */
export function trackPushRecipient(connection: Connection): () => void {
  const storeRecipient = (): void =>
    void withDatabase(connection.storageName, (database) =>
      database.put(STORE_NAME, connection.uid, RECORD_KEY),
    ).catch(reportError);
  storeRecipient();
  return connection.subscribe(storeRecipient);
}

/** Call it in the service worker with a push's `data`. Display the push only if it resolves to true. */
export async function isPushForSignedInUser(
  data: { uid?: string },
  storageName = DEFAULT_STORAGE_NAME,
): Promise<boolean> {
  const uid = await readPushRecipient(storageName);
  return !!uid && uid === data.uid;
}

/** Resolves to the uid that `trackPushRecipient` stored last, or to null if nobody is signed in. */
export async function readPushRecipient(storageName = DEFAULT_STORAGE_NAME): Promise<string | null> {
  const uid: unknown = await withDatabase(storageName, (database) => database.get(STORE_NAME, RECORD_KEY));
  return typeof uid === "string" ? uid : null;
}
