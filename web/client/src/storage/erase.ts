import type { DBSchema } from "idb";
import { DEFAULT_STORAGE_NAME } from "../shared/storage-name.js";
import { createPrefixRange, openDatabase } from "./database.js";

/**
 * Deletes every queued tap and draft of `uid` from this device, including unsent ones. Call it after that
 * account has signed out. Pass the `Connection` as the second argument if it has a `storageName`.
 */
export async function eraseStoredData(
  uid: string,
  { storageName = DEFAULT_STORAGE_NAME } = {},
): Promise<void> {
  const database = await openDatabase<DBSchema>(storageName);
  await Promise.all(
    [...database.objectStoreNames].map((name) => database.delete(name, createPrefixRange(uid))),
  );
}
