import { onTestFinished } from "vitest";
import { editDocument, EditSession } from "../../src/index.js";
import { MINUTE_MS } from "../durations.js";
import { createConnection, flushTasks, getLastRequest } from "./fake-page.js";

export const OTHER_HOLDER = { uid: "ben", name: "Ben", since: 1, expiresAt: 2, isYou: false };

/** Creates a session whose snapshots and responses the test delivers, so that it can force any order. */
export function createEditor({ uid, storageName, isDibsDocument, ttlMs = 30 * MINUTE_MS, ...options } = {}) {
  const account = createConnection(uid, { storageName });
  let listener;
  const listen = (next) => {
    listener = next;
    return () => (listener = undefined);
  };
  const defaults = { docId: "d", fields: { content: "" }, save: "saveDocument", listen };
  const session = isDibsDocument
    ? editDocument(account.connection, "d", listen)
    : new EditSession(account.connection, { ...defaults, ...options });
  onTestFinished(() => void session.close());
  const getAcquireRequest = () => getLastRequest(`acquireLock${options.suffix ?? ""}`);
  const tab = {
    ...account,
    session,
    emitSnapshot(data) {
      listener?.({ data: () => data, metadata: { hasPendingWrites: false } });
      return flushTasks();
    },
    getOwnLockFields: () => ({
      editingBy: account.uid,
      editingLockId: getAcquireRequest().data.lockId,
      editingAt: Date.now(),
    }),
    getOtherLockFields: () => ({
      editingBy: "ben",
      editingByName: "Ben",
      editingLockId: "b",
      editingAt: Date.now(),
    }),
    grantLock: (version) =>
      getAcquireRequest().sendResult({
        status: "acquired",
        version,
        expiresAt: Date.now() + ttlMs,
        ticket: "t1",
      }),
    renewLock: (ticket) =>
      getLastRequest("renewLock").sendResult({ status: "renewed", expiresAt: Date.now() + ttlMs, ticket }),
    /** Calls a session method without awaiting it, since it needs a response. `outcome` is its promise. */
    async startMethod(method, argument) {
      const outcome = session[method](argument);
      await flushTasks();
      return { outcome };
    },
    async openEditor(version = 3, content = "base") {
      await tab.startMethod("open");
      await tab.grantLock(version);
      await tab.emitSnapshot({ content, version, ...tab.getOwnLockFields() });
      return tab;
    },
    typeContent(content) {
      session.change({ content });
      return flushTasks();
    },
  };
  return tab;
}
