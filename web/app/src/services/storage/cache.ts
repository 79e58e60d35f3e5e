/**
 * An IndexedDB cache of server data, keyed by `uid` and cleared on sign-out, so that the app opens offline.
 * Firestore's persistent cache is not used because it serves any signed-in account without evaluating the
 * security rules.
 */
import { createStore, delMany, entries, get, keys, set, del } from "idb-keyval";

const store = createStore("dibs-copies-1", "copies");

// A storage error disables only the offline view, so it is logged and not rethrown.
const logCacheError = (error: unknown): undefined =>
  void console.warn("The IndexedDB cache operation failed.", error);

export function readCache<Value>(uid: string, key: string): Promise<Value | undefined> {
  return get<Value>([uid, key], store).catch(logCacheError);
}

/** The IDs that were evicted in this page. A listener or a call can still deliver their data afterwards. */
const evictedIds = new Set<string>();

const containsId = (id: string, key: string, value: unknown): boolean =>
  JSON.stringify([key, value]).includes(id);

export function writeCache(uid: string, key: string, value: unknown): void {
  const isOmitted = value === undefined || [...evictedIds].some((id) => containsId(id, key, value));
  (isOmitted ? del([uid, key], store) : set([uid, key], value, store)).catch(logCacheError);
}

/** Deletes each entry whose key or value contains `id`, and stores no such entry until `allowCaching`. */
export async function evictFromCache(uid: string, id: string): Promise<void> {
  evictedIds.add(id);
  const cacheEntries = await entries<[string, string], unknown>(store);
  await delMany(
    cacheEntries
      .filter(([[owner, key], value]) => owner === uid && containsId(id, key, value))
      .map(([key]) => key),
    store,
  );
}

export const allowCaching = (id: string): void => void evictedIds.delete(id);

export async function clearCache(uid: string): Promise<void> {
  const cacheKeys = await keys<[string, string]>(store);
  await delMany(
    cacheKeys.filter(([owner]) => owner === uid),
    store,
  );
}
