import { openDB, type DBSchema, type IDBPDatabase } from "idb";

/**
 * The `format` of each stored record. A release reads every earlier format, and neither reads nor
 * modifies a record in a later one, which a tab running a newer release may have written.
 */
export const RECORD_FORMAT = 1;

const DATABASE_VERSION = 1;
const KEY_PATHS = {
  taps: ["uid", "tapId"],
  drafts: ["uid", "key", "id"],
  keystrokes: ["uid", "key", "id"],
};

const databases = new Map<string, Promise<unknown>>();

/** Opens the IndexedDB database `storageName` once per page. `Schema` types the caller's object stores. */
export function openDatabase<Schema extends DBSchema>(storageName: string): Promise<IDBPDatabase<Schema>> {
  const evict = (): void => void databases.delete(storageName);
  if (!databases.has(storageName)) {
    const opened = openDB(storageName, DATABASE_VERSION, {
      upgrade(database) {
        for (const [name, keyPath] of Object.entries(KEY_PATHS))
          database.createObjectStore(name, { keyPath });
      },
      blocking(_currentVersion, _blockedVersion, event) {
        (event.target as IDBDatabase).close();
        evict();
      },
      terminated: evict,
    });
    opened.catch(evict);
    databases.set(storageName, opened);
  }
  return databases.get(storageName) as Promise<IDBPDatabase<Schema>>;
}

/** The range of array keys that start with `prefix`. In IndexedDB, an array sorts after any string. */
export function createPrefixRange(...prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}
