import { expect, test, vi } from "vitest";
import { holderOf, storedDrafts } from "../../src/index.js";
import { OTHER_HOLDER, createEditor } from "./edit-fixture.js";
import { MINUTE_MS, SECOND_MS } from "../durations.js";
import { advanceTime, emitEvent, getLastRequest, getRequests, page } from "./fake-page.js";

test("the editor opens only at the version that acquireLock returned", async () => {
  const { session, startMethod, grantLock, emitSnapshot } = createEditor();
  const { outcome } = await startMethod("open");
  await emitSnapshot({ content: "old", version: 3 });
  await grantLock(4);
  expect(session.state).toMatchObject({ status: "opening", draft: null });
  await emitSnapshot({ content: "new", version: 4 });
  expect(await outcome).toBe(true);
  expect(session.state).toMatchObject({ status: "editing", draft: { fields: { content: "new" } } });
});

test("the lock is acquired again if the document is already past that version", async () => {
  const { session, startMethod, grantLock, emitSnapshot } = createEditor();
  await startMethod("open");
  await emitSnapshot({ content: "newer", version: 5 });
  await grantLock(4);
  await getLastRequest("releaseLock").sendResult({ status: "not_held" });
  expect(session.state.draft).toBeNull();
  await grantLock(5);
  expect(session.state).toMatchObject({ status: "editing", draft: { base: { version: 5 } } });
});

test("the lock is released if no current snapshot arrives before the timeout", async () => {
  const { session, startMethod, grantLock } = createEditor();
  await startMethod("open");
  await grantLock(4);
  await advanceTime(20 * SECOND_MS);
  await getLastRequest("releaseLock").sendResult({ status: "released" });
  expect(session.state).toMatchObject({ status: "closed", error: { reason: "timeout" } });
});

test("held includes the holder, and a takeover sends the holder's since", async () => {
  const { session, startMethod } = createEditor();
  const { outcome } = await startMethod("open");
  await getLastRequest("acquireLock").sendResult({ status: "held", holder: OTHER_HOLDER });
  expect([await outcome, session.state.status, session.state.holder]).toEqual([false, "held", OTHER_HOLDER]);
  await startMethod("open", { takeOver: OTHER_HOLDER.since });
  expect(getLastRequest("acquireLock").data.takeOver).toBe(OTHER_HOLDER.since);
});

test("an acquire whose response was lost is retried with the same lockId", async () => {
  const { session, startMethod } = createEditor();
  await startMethod("open");
  await getLastRequest("acquireLock").failNetwork();
  expect(session.state).toMatchObject({ status: "closed", error: { permanent: false } });
  await startMethod("open");
  expect(getRequests("acquireLock")[1].data).toEqual(getRequests("acquireLock")[0].data);
});

test("an acquire whose response was lost, and which is not retried, is released after 10 s", async () => {
  const { startMethod } = createEditor();
  await startMethod("open");
  await getLastRequest("acquireLock").failNetwork();
  await advanceTime(10 * SECOND_MS);
  expect(getLastRequest("releaseLock").data.lockId).toBe(getLastRequest("acquireLock").data.lockId);
});

test("an open editor confirms a lock whose snapshot arrived before its response was lost", async () => {
  const tab = await createEditor().openEditor();
  await tab.emitSnapshot({ content: "base", version: 3 });
  await tab.typeContent("mine");
  await tab.emitSnapshot({ content: "base", version: 3, ...tab.getOwnLockFields() });
  await getLastRequest("acquireLock").failNetwork();
  await tab.renewLock();
  expect(tab.session.state).toMatchObject({ status: "editing", unstable: false });
});

test("a lock that is granted after the session has closed is released", async () => {
  const { session, startMethod, grantLock } = createEditor();
  await startMethod("open");
  await startMethod("close");
  await getLastRequest("releaseLock").sendResult({ status: "not_held" });
  await grantLock(3);
  expect([getRequests("releaseLock").length, session.state.status]).toEqual([2, "closed"]);
});

test("the heartbeat runs every 5 minutes with the latest ticket, and sooner after a failure", async () => {
  const { session, renewLock } = await createEditor().openEditor();
  await advanceTime(5 * MINUTE_MS - SECOND_MS);
  expect(getRequests("renewLock")).toEqual([]);
  await advanceTime(SECOND_MS);
  await renewLock("t2");
  await advanceTime(5 * MINUTE_MS);
  await getLastRequest("renewLock").failNetwork();
  expect(session.state).toMatchObject({ status: "editing", unstable: true });
  await advanceTime(SECOND_MS);
  await getLastRequest("renewLock").sendResult({ status: "renewed" });
  expect(session.state.unstable).toBe(false);
  expect(getRequests("renewLock").map(({ data }) => data.ticket)).toEqual(["t1", "t2", "t2"]);
});

test("the status is checking once no renewal has succeeded within the lock's TTL", async () => {
  const { session } = await createEditor({ releasesWhenIdle: false }).openEditor();
  await advanceTime(32 * MINUTE_MS);
  expect(session.state).toMatchObject({ status: "checking", unstable: true });
});

test("a snapshot with another holder sets lost and keeps the draft", async () => {
  const { session, typeContent, emitSnapshot, getOtherLockFields } = await createEditor().openEditor();
  await typeContent("mine");
  await emitSnapshot({ content: "base", version: 3, ...getOtherLockFields() });
  expect(session.state).toMatchObject({
    status: "lost",
    holder: { name: "Ben" },
    draft: { fields: { content: "mine" } },
  });
});

test("a snapshot that predates the lock is not treated as a takeover", async () => {
  const { session, startMethod, grantLock, emitSnapshot, getOtherLockFields } = createEditor();
  await startMethod("open");
  await emitSnapshot({ content: "base", version: 3 });
  await grantLock(3);
  await emitSnapshot({ content: "base", version: 3, ...getOtherLockFields() });
  expect(session.state.status).toBe("editing");
  await getLastRequest("renewLock").sendResult({ status: "renewed" });
  expect(session.state.status).toBe("editing");
});

test("a takeover that precedes the acquire's response is detected within 2 s", async () => {
  const { session, startMethod, grantLock, emitSnapshot, getOtherLockFields } = createEditor();
  await startMethod("open");
  await emitSnapshot({ content: "base", version: 3, ...getOtherLockFields() });
  await grantLock(3);
  await advanceTime(SECOND_MS);
  await getLastRequest("renewLock").sendResult({ status: "lost", holder: OTHER_HOLDER });
  expect(session.state).toMatchObject({ status: "lost", holder: OTHER_HOLDER });
});

test.each([
  ["a timer", () => advanceTime(SECOND_MS)],
  ["visibilitychange", () => emitEvent(document, "visibilitychange")],
  [
    "a response sent before the suspension",
    () => getLastRequest("renewLock").sendResult({ status: "renewed" }),
  ],
])("a suspended tab resumed by %s is checking until the server responds", async (_, resumeTab) => {
  const { session, startMethod } = await createEditor().openEditor();
  await startMethod("reconnect");
  vi.setSystemTime(Date.now() + 40 * MINUTE_MS);
  await resumeTab();
  expect(session.state.status).toBe("checking");
  await getLastRequest("renewLock").sendResult({ status: "lost", holder: OTHER_HOLDER });
  expect(session.state).toMatchObject({ status: "lost", holder: OTHER_HOLDER });
});

test("a frozen tab is checking until the server responds, however short the freeze", async () => {
  const { session } = await createEditor().openEditor();
  await emitEvent(document, "freeze");
  await emitEvent(document, "resume");
  expect(session.state.status).toBe("checking");
  await getLastRequest("renewLock").sendResult({ status: "renewed" });
  expect(session.state.status).toBe("editing");
});

test("pagehide releases the lock, and pageshow acquires a new one", async () => {
  const { session, typeContent, grantLock, uid } = await createEditor().openEditor();
  await typeContent("mine");
  const { lockId } = getLastRequest("acquireLock").data;
  await emitEvent(page, "pagehide");
  expect(getLastRequest("releaseLock")).toMatchObject({
    keepalive: true,
    data: { lockId },
    headers: { Authorization: `Bearer ${uid}` },
  });
  await emitEvent(page, "pageshow");
  await getLastRequest("releaseLock").sendResult({ status: "not_held" });
  expect(session.state.status).toBe("checking");
  expect(getLastRequest("acquireLock").data.lockId).not.toBe(lockId);
  await grantLock(3);
  expect(session.state).toMatchObject({ status: "editing", draft: { fields: { content: "mine" } } });
});

test("an account change closes the editor, releases as the previous account, and hides its draft", async () => {
  const { session, typeContent, signIn, uid } = await createEditor().openEditor();
  await typeContent("private");
  signIn("ben");
  expect(session.state).toMatchObject({ status: "closed", draft: null });
  expect(getLastRequest("releaseLock").headers.Authorization).toBe(`Bearer ${uid}`);
  expect(await session.drafts()).toEqual([]);
  expect(await storedDrafts(uid)).toMatchObject([{ fields: { content: "private" } }]);
});

test("the heartbeat and the expiry follow a collection's TTL", async () => {
  const { session, renewLock } = await createEditor({ ttlMs: 2 * MINUTE_MS }).openEditor();
  await advanceTime(20 * SECOND_MS);
  await renewLock();
  await advanceTime(19 * SECOND_MS);
  expect(getRequests("renewLock")).toHaveLength(1);
  await advanceTime(100 * SECOND_MS);
  expect(session.state.status).toBe("editing");
  await advanceTime(2 * SECOND_MS);
  expect(session.state.status).toBe("checking");
  const data = { editingBy: "ben", editingAt: 0, editingTtlMs: 2 * MINUTE_MS };
  expect(holderOf(data, MINUTE_MS, null).expiresAt).toBe(2 * MINUTE_MS);
  expect(holderOf(data, 3 * MINUTE_MS, null)).toBeNull();
});

test("an acquire whose lockId has ended is repeated with a new one", async () => {
  const { session, startMethod, grantLock, emitSnapshot } = createEditor();
  await startMethod("open");
  await emitSnapshot({ content: "base", version: 3 });
  await getLastRequest("acquireLock").sendResult({ status: "ended" });
  await grantLock(3);
  expect(new Set(getRequests("acquireLock").map(({ data }) => data.lockId)).size).toBe(2);
  expect(session.state.status).toBe("editing");
});

test("a release that fails is repeated when the device comes online", async () => {
  const { startMethod } = await createEditor().openEditor();
  await startMethod("close");
  await getLastRequest("releaseLock").failNetwork();
  await emitEvent(page, "online");
  const [firstRequest, retryRequest] = getRequests("releaseLock");
  expect(retryRequest.data).toEqual(firstRequest.data);
});

test("a clean draft follows the document, and needs no merge", async () => {
  const { session, emitSnapshot, getOtherLockFields } = await createEditor().openEditor();
  await emitSnapshot({ content: "Ben's", version: 4, ...getOtherLockFields() });
  expect(session.state).toMatchObject({
    theirs: null,
    dirty: false,
    draft: { fields: { content: "Ben's" } },
  });
});
