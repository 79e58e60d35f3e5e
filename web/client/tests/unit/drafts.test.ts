import { expect, test, vi } from "vitest";
import { discardDraft, storedDrafts } from "../../src/index.js";
import { MINUTE_MS, SECOND_MS } from "../durations.js";
import { createRandom } from "../random.js";
import { createEditor } from "./edit-fixture.js";
import { advanceTime, getLastRequest, getRequests } from "./fake-page.js";

const getStoredContents = async (uid) => (await storedDrafts(uid)).map(({ fields }) => fields.content).sort();

test("the first change is stored with its base, and survives close but not cancel", async () => {
  const { session, typeContent, startMethod, uid } = await createEditor().openEditor();
  expect(await storedDrafts(uid)).toEqual([]);
  await typeContent("base!");
  await startMethod("close");
  expect(await session.drafts()).toMatchObject([
    { key: "d", fields: { content: "base!" }, base: { fields: { content: "base" }, version: 3 } },
  ]);
  const nextTab = await createEditor({ uid }).openEditor();
  await nextTab.typeContent("cancelled");
  await nextTab.startMethod("cancel");
  expect(await getStoredContents(uid)).toEqual(["base!"]);
});

test("the stored draft equals the text after each of 200 random edits", async () => {
  let text = "가나다 😀 aaaa\n".repeat(2000);
  const { typeContent, uid } = await createEditor().openEditor(3, text);
  const { nextInteger } = createRandom(7);
  let cursorIndex = 0;
  for (let editIndex = 0; editIndex < 200; editIndex++) {
    cursorIndex = nextInteger(8)
      ? Math.max(0, cursorIndex + nextInteger(5) - 2)
      : [0, text.length, nextInteger(text.length)][nextInteger(3)];
    text =
      text.slice(0, cursorIndex) +
      ["a", "", "😀", "각\n"][nextInteger(4)] +
      text.slice(cursorIndex + nextInteger(3));
    await typeContent(text);
    expect(await getStoredContents(uid)).toEqual([text]);
  }
});

test("editing a 700 kB text writes one checkpoint and then only splices", async () => {
  const halfText = "x".repeat(350_000);
  const { session, typeContent, uid } = await createEditor().openEditor(3, halfText + halfText);
  await typeContent(`${halfText}a${halfText}`);
  const putSpy = vi.spyOn(IDBObjectStore.prototype, "put");
  for (let count = 2; count <= 51; count++)
    session.change({ content: halfText + "a".repeat(count) + halfText });
  expect(await getStoredContents(uid)).toEqual([halfText + "a".repeat(51) + halfText]);
  expect(putSpy).toHaveBeenCalledTimes(50);
  expect(Math.max(...putSpy.mock.calls.map(([record]) => JSON.stringify(record).length))).toBeLessThan(500);
});

test("each tab has its own draft, which another tab can discard only once it is closed", async () => {
  const firstTab = await createEditor().openEditor();
  const secondTab = await createEditor({ uid: firstTab.uid }).openEditor();
  await firstTab.typeContent("first");
  await secondTab.typeContent("second");
  const [firstDraft] = await secondTab.session.drafts();
  await discardDraft(firstDraft);
  expect(await getStoredContents(firstTab.uid)).toEqual(["first", "second"]);
  await firstTab.startMethod("close");
  await discardDraft(firstDraft);
  expect(await getStoredContents(firstTab.uid)).toEqual(["second"]);
});

test("a tab closes when another restores its draft, and leaves its lock to be taken over", async () => {
  const firstTab = await createEditor().openEditor();
  await firstTab.typeContent("mine");
  const { session, uid } = createEditor({ uid: firstTab.uid });
  await session.restore((await session.drafts())[0]);
  await vi.waitFor(() => expect(firstTab.session.state.status).toBe("closed"));
  expect([await getStoredContents(uid), getRequests("releaseLock")]).toEqual([["mine"], []]);
  await advanceTime(10 * SECOND_MS);
  expect(getRequests("releaseLock")).toHaveLength(1);
});

test("a change made after another tab listed the draft survives that tab's restore", async () => {
  const firstTab = await createEditor().openEditor();
  await firstTab.typeContent("mine");
  const { session, uid } = createEditor({ uid: firstTab.uid });
  const [listedDraft] = await session.drafts();
  await firstTab.typeContent("mine, later");
  await session.restore(listedDraft);
  expect([firstTab.session.state.status, await getStoredContents(uid)]).toEqual([
    "editing",
    ["mine", "mine, later"],
  ]);
});

test.each([
  ["its account's earlier lock", { isYou: true, ageMs: MINUTE_MS }, true],
  ["its account's later lock", { isYou: true, ageMs: -MINUTE_MS }, false],
  ["another account's lock", { isYou: false, ageMs: MINUTE_MS }, false],
])("a restored draft whose save meets %s %j takes it over: %s", async (_, { isYou, ageMs }, takesOver) => {
  const crashedTab = await createEditor().openEditor();
  await crashedTab.typeContent("mine");
  const { session, startMethod, uid } = createEditor({ uid: crashedTab.uid });
  await session.restore((await session.drafts())[0]);
  await startMethod("save");
  const holder = { uid, isYou, since: Date.now() - ageMs };
  await getLastRequest("saveDocument").sendResult({ status: "conflict", reason: "locked", holder });
  expect(getLastRequest("acquireLock").data.takeOver).toBe(takesOver ? holder.since : undefined);
});

test("a save that was applied without a response leaves only the later changes as a draft", async () => {
  const { typeContent, startMethod, uid } = await createEditor().openEditor();
  await typeContent("saved");
  await startMethod("save");
  const editingSaves = [
    { saveId: "later" },
    { saveId: getLastRequest("saveDocument").data.saveId, version: 4 },
  ];
  const data = { content: "changed by Ben", version: 5, editingSaves };
  const { session, emitSnapshot } = createEditor({ uid });
  expect(await session.drafts(data)).toEqual([]);
  await typeContent("saved, and more");
  const expectedDraft = {
    fields: { content: "saved, and more" },
    base: { fields: { content: "saved" }, version: 4 },
  };
  expect(await session.drafts(data)).toMatchObject([expectedDraft]);
  await session.restore((await session.drafts())[0]);
  await emitSnapshot(data);
  expect(session.state.draft).toEqual(expectedDraft);
});

test("a draft is restored offline without the lock, and a later snapshot sets theirs", async () => {
  const crashedTab = await createEditor().openEditor();
  await crashedTab.typeContent("mine");
  const { session, emitSnapshot, uid } = createEditor({ uid: crashedTab.uid });
  await session.restore((await session.drafts())[0]);
  expect(session.state).toMatchObject({
    status: "lost",
    dirty: true,
    draft: { fields: { content: "mine" } },
  });
  expect([await session.drafts(), await getStoredContents(uid)]).toEqual([[], ["mine"]]);
  await emitSnapshot({ content: "theirs", version: 4 });
  expect(session.state.theirs).toEqual({ fields: { content: "theirs" }, version: 4 });
});

test("restoring a draft keeps the replaced changes stored", async () => {
  const crashedTab = await createEditor().openEditor();
  await crashedTab.typeContent("old");
  const { session, typeContent } = await createEditor({ uid: crashedTab.uid }).openEditor();
  await typeContent("new");
  await session.restore((await session.drafts())[0]);
  expect(session.state).toMatchObject({ status: "editing", draft: { fields: { content: "old" } } });
  expect(await session.drafts()).toMatchObject([{ fields: { content: "new" } }]);
});

test("a stored draft that equals the document is discarded", async () => {
  const { typeContent, startMethod, uid } = await createEditor().openEditor();
  await typeContent("saved");
  await startMethod("close");
  const { session } = await createEditor({ uid }).openEditor(4, "saved");
  expect([await session.drafts(), await getStoredContents(uid)]).toEqual([[], []]);
});

test("a stored draft that equals an earlier version than its base is kept", async () => {
  const { session, typeContent, startMethod } = await createEditor().openEditor(4, "second");
  await typeContent("first");
  await startMethod("close");
  expect(await session.drafts({ content: "first", version: 3 })).toHaveLength(1);
});

test("a failed write sets diskFailed, and the next change writes a checkpoint", async () => {
  const { session, typeContent, uid } = await createEditor().openEditor();
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementationOnce(() => {
    throw new DOMException("Full", "QuotaExceededError");
  });
  session.change({ content: "o" });
  await typeContent("on");
  expect(session.state).toMatchObject({ diskFailed: true, draft: { fields: { content: "on" } } });
  await typeContent("one");
  expect([session.state.diskFailed, await getStoredContents(uid)]).toEqual([false, ["one"]]);
});
