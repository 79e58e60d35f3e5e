/** What search keeps on the device: each document's text, and the last query, by account and group. */
import { createStore, del, get, promisifyRequest, set } from "idb-keyval";

export interface CachedText {
  version: number;
  content: string;
}

const store = createStore("dibs-search-1", "texts");
const QUERY_KEY_PREFIX = "dibs.search";

/** The caches that were opened in this page. Each is aborted when its texts are erased. */
const controllers = new Map<string, AbortController>();

const getScopeKey = (...scope: string[]) => `${[QUERY_KEY_PREFIX, ...scope].join(":")}:`;

/** An array sorts after every string, so the range holds all keys that start with `scope`. */
const getKeyRange = (...scope: string[]) => IDBKeyRange.bound(scope, [...scope, []]);

// A storage error only makes search download the text again, so it is logged and not rethrown.
const logCacheError = (error: unknown): undefined =>
  void console.warn("The search cache operation failed.", error);

export type TextCache = ReturnType<typeof openTextCache>;

export function openTextCache(uid: string, groupId: string) {
  const scopeKey = getScopeKey(uid, groupId);
  const controller = controllers.get(scopeKey) ?? new AbortController();
  controllers.set(scopeKey, controller);
  const { signal } = controller;
  return {
    /** Aborted by `eraseSearchCache`. A download that finishes later is not stored. */
    signal,
    readText: (docId: string) => get<CachedText>([uid, groupId, docId], store).catch(logCacheError),
    async writeText(docId: string, text: CachedText): Promise<void> {
      if (!signal.aborted) await set([uid, groupId, docId], text, store).catch(logCacheError);
    },
    async deleteTextsExcept(docIds: ReadonlySet<string>): Promise<void> {
      const deleteTexts = async () => {
        const keys = await store("readonly", (texts) =>
          promisifyRequest(texts.getAllKeys(getKeyRange(uid, groupId))),
        );
        const obsoleteKeys = (keys as [string, string, string][]).filter(([, , docId]) => !docIds.has(docId));
        await Promise.all(obsoleteKeys.map((key) => del(key, store)));
      };
      await deleteTexts().catch(logCacheError);
    },
  };
}

export const readSearchQuery = (uid: string, groupId: string): string =>
  sessionStorage.getItem(getScopeKey(uid, groupId)) ?? "";

export const writeSearchQuery = (uid: string, groupId: string, query: string): void =>
  sessionStorage.setItem(getScopeKey(uid, groupId), query);

/** Erases what search keeps for the account, on disk and in memory: for one group, or for all of them. */
export async function eraseSearchCache(uid: string, groupId?: string): Promise<void> {
  const scope = groupId === undefined ? [uid] : [uid, groupId];
  const isInScope = (key: string) => key.startsWith(getScopeKey(...scope));
  for (const key of [...controllers.keys()].filter(isInScope)) {
    controllers.get(key)?.abort();
    controllers.delete(key);
  }
  for (const key of Object.keys(sessionStorage).filter(isInScope)) sessionStorage.removeItem(key);
  await store("readwrite", (texts) => {
    texts.delete(getKeyRange(...scope));
    return promisifyRequest(texts.transaction);
  });
}
