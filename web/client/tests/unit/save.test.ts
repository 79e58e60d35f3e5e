import { expect, test, vi } from "vitest";
import { storedDrafts } from "../../src/index.js";
import { OTHER_HOLDER, createEditor } from "./edit-fixture.js";
import { SECOND_MS } from "../durations.js";
import { advanceTime, getLastRequest, getRequests } from "./fake-page.js";

async function startSave(options) {
  const tab = await createEditor().openEditor();
  await tab.typeContent("one");
  return { ...tab, ...(await tab.startMethod("save", options)) };
}

test("a save closes the editor and deletes the draft, and its snapshot is not treated as a lost lock", async () => {
  const { session, emitSnapshot, outcome, uid } = await startSave();
  expect(getLastRequest("saveDocument").data).toMatchObject({
    content: "one",
    baseVersion: 3,
    keepLock: false,
    ticket: "t1",
  });
  await emitSnapshot({ content: "one", version: 4 });
  expect(session.state).toMatchObject({ status: "editing", saving: true, theirs: null });
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 4 });
  expect(await outcome).toMatchObject({ status: "saved" });
  expect([session.state.status, await storedDrafts(uid), getRequests("releaseLock")]).toEqual([
    "closed",
    [],
    [],
  ]);
});

test("a failed save is retried unchanged, and the next save waits for it", async () => {
  const { session, typeContent, startMethod } = await startSave({ keepLock: true });
  await getLastRequest("saveDocument").failNetwork();
  expect(session.state).toMatchObject({ saving: true, unstable: true });
  await typeContent("two");
  await startMethod("save", { keepLock: true });
  await advanceTime(SECOND_MS);
  const [firstRequest, retryRequest, ...otherRequests] = getRequests("saveDocument");
  expect([retryRequest.data, otherRequests]).toEqual([firstRequest.data, []]);
  await retryRequest.sendResult({ status: "saved", version: 4 });
  const nextSave = getLastRequest("saveDocument").data;
  expect(nextSave).toMatchObject({ content: "two", baseVersion: 4 });
  expect(nextSave.saveId).not.toBe(firstRequest.data.saveId);
  expect(nextSave).not.toHaveProperty("ticket");
});

test("reconnect retries a save immediately", async () => {
  const { startMethod } = await startSave();
  await getLastRequest("saveDocument").failNetwork();
  await startMethod("reconnect");
  expect(getRequests("saveDocument")).toHaveLength(2);
});

test("a change made during a save stays in the draft and in storage, under a new lock", async () => {
  const { session, typeContent, grantLock, emitSnapshot, getOwnLockFields, uid } = await startSave();
  await typeContent("one, two");
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 4 });
  const draft = { fields: { content: "one, two" }, base: { fields: { content: "one" }, version: 4 } };
  expect(await storedDrafts(uid)).toMatchObject([draft]);
  await grantLock(4);
  await emitSnapshot({ content: "one", version: 4, ...getOwnLockFields() });
  expect(session.state).toMatchObject({ status: "editing", dirty: true, theirs: null, draft });
});

test("reverting to the previous text during a save leaves a dirty, stored draft", async () => {
  const { session, typeContent, uid } = await startSave();
  await typeContent("base");
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 4 });
  expect(session.state.dirty).toBe(true);
  expect(await storedDrafts(uid)).toMatchObject([{ fields: { content: "base" } }]);
});

test("a conflict keeps the draft, and sets theirs for a merge", async () => {
  const { session, emitSnapshot, startMethod, outcome } = await startSave();
  await getLastRequest("saveDocument").sendResult({
    status: "conflict",
    reason: "locked",
    version: 3,
    holder: OTHER_HOLDER,
  });
  expect(await outcome).toMatchObject({ reason: "locked" });
  expect(session.state).toMatchObject({
    status: "lost",
    holder: OTHER_HOLDER,
    draft: { fields: { content: "one" } },
  });
  await emitSnapshot({ content: "Ben's", version: 4 });
  expect(session.state).toMatchObject({ holder: null, theirs: { fields: { content: "Ben's" }, version: 4 } });
  session.rebase({ content: "both" }, session.state.theirs);
  expect(session.state).toMatchObject({ theirs: null, conflict: null });
  await startMethod("save");
  expect(getLastRequest("saveDocument").data).toMatchObject({ content: "both", baseVersion: 4 });
});

test("a rejected save keeps the draft and sets error", async () => {
  const { session, outcome, uid } = await startSave();
  await getLastRequest("saveDocument").sendPermanentError("invalid");
  expect(await outcome).toBeNull();
  expect(session.state).toMatchObject({ status: "editing", saving: false, error: { reason: "invalid" } });
  expect(await storedDrafts(uid)).toHaveLength(1);
});

test("a plain HttpsError from the host app's callable is a permanent error", async () => {
  const { session } = await startSave();
  await getLastRequest("saveDocument").sendResponse(400, {
    error: { status: "INVALID_ARGUMENT", message: "Too long." },
  });
  expect(session.state).toMatchObject({ saving: false, error: { message: "Too long.", permanent: true } });
});

test("close waits for an in-flight save before it releases the lock", async () => {
  const { startMethod, uid } = await startSave({ keepLock: true });
  await startMethod("close");
  expect(getRequests("releaseLock")).toEqual([]);
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 4 });
  expect([getRequests("releaseLock").length, await storedDrafts(uid)]).toEqual([1, []]);
});

test("without versions, the editor opens on the first snapshot that contains its lock", async () => {
  const { session, startMethod, grantLock, emitSnapshot, getOwnLockFields } = createEditor({
    suffix: "Page",
  });
  await startMethod("open");
  await emitSnapshot({ content: "cached" });
  await grantLock(null);
  expect(session.state.draft).toBeNull();
  await emitSnapshot({ content: "current", ...getOwnLockFields() });
  expect(session.state.draft.fields).toEqual({ content: "current" });
});

test("without versions, a stale draft cannot overwrite another save under a new lock", async () => {
  const { session, typeContent, emitSnapshot, getOtherLockFields, openEditor } =
    await createEditor().openEditor(null);
  await typeContent("mine");
  await emitSnapshot({ content: "base", ...getOtherLockFields() });
  await openEditor(null, "Ben's");
  expect(session.state).toMatchObject({ status: "editing", theirs: { fields: { content: "Ben's" } } });
  expect(await session.save()).toMatchObject({ status: "conflict", reason: "stale_version" });
  expect(getRequests("saveDocument")).toEqual([]);
});

test("a direct write gets its lockId and its base, and then releases the lock", async () => {
  const save = vi.fn(async () => {});
  const { session, typeContent, startMethod } = await createEditor({ save }).openEditor(null);
  await typeContent("mine");
  await startMethod("save");
  expect(save).toHaveBeenCalledWith(
    { content: "mine", editingSavedWith: getLastRequest("acquireLock").data.lockId },
    { content: "base" },
  );
  await getLastRequest("releaseLock").sendResult({ status: "released" });
  expect(session.state.status).toBe("closed");
});

test.each([
  [
    { status: "lost", holder: OTHER_HOLDER },
    { status: "lost", conflict: { reason: "locked" } },
  ],
  [
    { status: "lost", holder: null },
    { status: "lost", conflict: { reason: "lock_lost" } },
  ],
  [{ status: "renewed" }, { status: "editing", error: { reason: "forbidden" } }],
])(
  "a direct write denied by the rules is classified by the renewal result %j",
  async (renewal, expectedState) => {
    const { session, typeContent, startMethod } = await createEditor({
      save: () => Promise.reject(new Error("denied")),
    }).openEditor(null);
    await typeContent("mine");
    await startMethod("save");
    await getLastRequest("renewLock").sendResult(renewal);
    expect(session.state).toMatchObject({ ...expectedState, draft: { fields: { content: "mine" } } });
  },
);

test("a save with no response sets unstable within 10 s", async () => {
  const { session } = await startSave();
  await advanceTime(9 * SECOND_MS);
  expect(session.state).toMatchObject({ saving: true, unstable: true });
});

test("a failed save is still retried after close, but not after cancel", async () => {
  const [closedTab, cancelledTab] = [await startSave(), await startSave()];
  for (const request of getRequests("saveDocument")) await request.failNetwork();
  await closedTab.startMethod("close");
  await cancelledTab.startMethod("cancel");
  expect(await storedDrafts(closedTab.uid)).toMatchObject([{ isInUse: true }]);
  await advanceTime(SECOND_MS);
  expect(getRequests("saveDocument")).toHaveLength(3);
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 4 });
  expect([await closedTab.outcome, await cancelledTab.outcome]).toMatchObject([{ status: "saved" }, null]);
  expect(await storedDrafts(closedTab.uid)).toEqual([]);
});

test("while someone waits, the lock is released only when no change is left to save", async () => {
  const { session, emitSnapshot, getOwnLockFields, typeContent, startMethod } =
    await createEditor().openEditor();
  await emitSnapshot({ content: "base", version: 3, editingWatchers: ["ben"], ...getOwnLockFields() });
  await typeContent("one");
  await startMethod("save");
  await typeContent("one, two");
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 4 });
  expect([session.state.status, getRequests("releaseLock")]).toEqual(["editing", []]);
  await startMethod("save");
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 5 });
  expect(getRequests("saveDocument").map(({ data }) => data.keepLock)).toEqual([true, true]);
  expect([session.state.status, getRequests("releaseLock").length]).toEqual(["closed", 1]);
});

test("edited fields named ticket and docId are sent beside the control arguments", async () => {
  const { session, startMethod } = await createEditor({ fields: { ticket: "", docId: "" } }).openEditor();
  session.change({ ticket: "T-42", docId: "DOC-7" });
  await startMethod("save");
  expect(getLastRequest("saveDocument").data).toMatchObject({
    ticket: "T-42",
    docId: "DOC-7",
    dibs: { ticket: "t1", docId: "d", baseVersion: 3 },
  });
});

test("baseFields has the stored values: null for a missing field, and none that is not JSON", async () => {
  const fields = { content: "", missing: "default", empty: "", dueAt: null };
  const { startMethod, grantLock, emitSnapshot } = createEditor({ fields });
  await startMethod("open");
  await grantLock(3);
  await emitSnapshot({ content: "base", empty: "", dueAt: new Date(), version: 3 });
  await startMethod("save");
  expect(getLastRequest("saveDocument").data.dibs.baseFields).toEqual({
    content: "base",
    missing: null,
    empty: "",
  });
});

test.each([3, null])("at version %s, a server's write to an edited field is a conflict", async (version) => {
  const { session, typeContent, emitSnapshot, getOwnLockFields, startMethod } =
    await createEditor().openEditor(version);
  await typeContent("mine");
  await emitSnapshot({ content: "imported", version, ...getOwnLockFields() });
  expect(await session.save()).toMatchObject({ reason: "stale_version" });
  session.rebase({ content: "both" }, session.state.theirs);
  await startMethod("save");
  expect(getRequests("saveDocument")).toMatchObject([
    { data: { dibs: { baseFields: { content: "imported" } } } },
  ]);
});

test.each([3, null])("at version %s, a callable that trims a field causes no conflict", async (version) => {
  const { session, typeContent, emitSnapshot, getOwnLockFields, startMethod } =
    await createEditor().openEditor(version);
  await typeContent("one ");
  await startMethod("save", { keepLock: true });
  const { data, sendResult } = getLastRequest("saveDocument");
  const savedVersion = version && version + 1;
  await sendResult({ status: "saved", version: savedVersion });
  const editingSaves = [{ saveId: data.saveId }];
  await emitSnapshot({ content: "one", version: savedVersion, editingSaves, ...getOwnLockFields() });
  expect(session.state.draft.fields.content).toBe("one ");
  await typeContent("one two");
  await startMethod("save");
  expect(getLastRequest("saveDocument").data).toMatchObject({
    content: "one two",
    dibs: { baseFields: { content: "one" } },
  });
});
