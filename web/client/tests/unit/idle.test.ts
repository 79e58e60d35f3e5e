import { expect, test } from "vitest";
import { storedDrafts } from "../../src/index.js";
import { MINUTE_MS, SECOND_MS } from "../durations.js";
import { createEditor } from "./edit-fixture.js";
import { advanceTime, getLastRequest, getRequests } from "./fake-page.js";

test("after 30 idle minutes and a minute's warning the lock is released, and typing acquires it again", async () => {
  const { session, typeContent, emitSnapshot, getOwnLockFields, grantLock, uid } =
    await createEditor().openEditor();
  await typeContent("mine");
  await advanceTime(30 * MINUTE_MS - SECOND_MS);
  expect(session.state.idleReleaseAt).toBeNull();
  await advanceTime(SECOND_MS);
  expect(session.state.idleReleaseAt).toBe(Date.now() + MINUTE_MS);
  await advanceTime(MINUTE_MS - SECOND_MS);
  expect(getRequests("releaseLock")).toEqual([]);
  await advanceTime(SECOND_MS);
  await getLastRequest("releaseLock").sendResult({ status: "released" });
  await emitSnapshot({ content: "base", version: 3, ...getOwnLockFields() });
  expect(session.state).toMatchObject({
    status: "lost",
    holder: null,
    releasedWhenIdle: true,
    idleReleaseAt: null,
  });
  expect(await storedDrafts(uid)).toMatchObject([{ fields: { content: "mine" } }]);

  session.change({ content: "mine 1" });
  await typeContent("mine 12");
  await grantLock(3);
  expect(getRequests("acquireLock")).toHaveLength(2);
  expect(session.state).toMatchObject({
    status: "editing",
    releasedWhenIdle: false,
    draft: { fields: { content: "mine 12" } },
  });
});

test("a watcher shortens the timeout to 5 minutes, and input cancels the warning", async () => {
  const { session, emitSnapshot, getOwnLockFields } = await createEditor().openEditor();
  await advanceTime(10 * MINUTE_MS);
  await emitSnapshot({ content: "base", version: 3, editingWatchers: ["ben"], ...getOwnLockFields() });
  await advanceTime(SECOND_MS);
  expect(session.state.idleReleaseAt).toBe(Date.now() + MINUTE_MS);
  session.markActive();
  await advanceTime(5 * MINUTE_MS - SECOND_MS);
  expect(session.state.idleReleaseAt).toBeNull();
  await advanceTime(MINUTE_MS + SECOND_MS);
  expect(session.state.releasedWhenIdle).toBe(true);
});

test("typing does not request a lock that someone else holds", async () => {
  const { typeContent, emitSnapshot, getOtherLockFields } = await createEditor().openEditor();
  await emitSnapshot({ content: "base", version: 3, ...getOtherLockFields() });
  await typeContent("mine");
  expect(getRequests("acquireLock")).toHaveLength(1);
});

test.each([
  ["base", "saved"],
  ["changed by Ben", "conflict"],
])(
  "without versions, a save after the idle release finds %j under a new lock, and is %s",
  async (content, status) => {
    const tab = await createEditor().openEditor(null);
    await tab.typeContent("mine");
    await advanceTime(31 * MINUTE_MS);
    const { outcome } = await tab.startMethod("save");
    await getLastRequest("saveDocument").sendResult({
      status: "conflict",
      reason: "lock_lost",
      holder: null,
    });
    await tab.grantLock(null);
    await tab.emitSnapshot({ content, ...tab.getOwnLockFields() });
    const retryRequests = getRequests("saveDocument").slice(1);
    const { lockId } = getLastRequest("acquireLock").data;
    expect(retryRequests).toMatchObject(status === "saved" ? [{ data: { lockId, content: "mine" } }] : []);
    await retryRequests[0]?.sendResult({ status: "saved", version: null });
    expect(await outcome).toMatchObject({ status });
  },
);
