import type { Page } from "@playwright/test";

/** Returns every key and value that the page's origin has stored, as one string. */
export function readDeviceStorage(page: Page): Promise<string> {
  return page.evaluate(async () => {
    const awaitRequest = <Value>(request: IDBRequest<Value>) =>
      new Promise<Value>((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const contents: unknown[] = [{ ...localStorage }, { ...sessionStorage }];
    for (const { name } of await indexedDB.databases()) {
      const database = await awaitRequest(indexedDB.open(name!));
      for (const storeName of database.objectStoreNames) {
        const store = database.transaction(storeName).objectStore(storeName);
        contents.push(await Promise.all([awaitRequest(store.getAllKeys()), awaitRequest(store.getAll())]));
      }
      database.close();
    }
    return JSON.stringify(contents);
  });
}
