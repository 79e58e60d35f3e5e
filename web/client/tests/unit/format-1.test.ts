// format-1.json is a dump of Chromium's storage, written by release 0.1.0 against the emulators. Never edit it.
import { openDB } from "idb";
import { beforeEach, expect, test, vi } from "vitest";
import { storedDrafts } from "../../src/index.js";
import { createEditor } from "./edit-fixture.js";
import { createQueue, flushTasks, getLastRequest, requests, storage } from "./fake-page.js";
import sample from "./format-1.json" with { type: "json" };

const [uid, otherUid] = sample.uids;
const { name, version, stores } = sample.indexedDB;
const clockOffset = Number(sample.localStorage["dibs.clockOffset"]);
const findTap = (label) => stores.taps.records.find((tap) => tap.label === label);

beforeEach(async () => {
  vi.setSystemTime(sample.deviceTime);
  for (const [key, value] of Object.entries(sample.localStorage)) storage.set(key, value);
  await new Promise((resolve) => (indexedDB.deleteDatabase(name).onsuccess = resolve));
  const database = await openDB(name, version, {
    upgrade(database) {
      for (const [storeName, { keyPath, records }] of Object.entries(stores)) {
        const store = database.createObjectStore(storeName, { keyPath });
        for (const record of records) store.put(record);
      }
    },
  });
  database.close();
});

test("format 1: the clock offset and every tap of the account load with all their fields", async () => {
  const { queue, connection } = createQueue(uid);
  const firstState = await new Promise((resolve) => queue.subscribe(resolve));
  const expectedTaps = stores.taps.records.filter((tap) => tap.uid === uid);
  expect(firstState).toEqual(expectedTaps.toSorted((a, b) => a.order - b.order));
  expect(new Set(firstState.map((tap) => tap.status))).toEqual(
    new Set(["waiting", "checked", "already_done", "undone", "dropped"]),
  );
  expect(connection.now()).toBe(sample.deviceTime + clockOffset);
  // Let the queue send its requests now, so that they do not leak into the next test.
  await flushTasks();
});

test("format 1: each waiting tap is sent with its ID, time and details, and no other tap is sent", async () => {
  createQueue(uid);
  await flushTasks();
  const createRequest = (name, label, data) => {
    const { taskId, tapId, at } = findTap(label);
    return { name, data: { taskId, tapId, ...(name !== "undoCheck" && { tappedAt: at }), ...data } };
  };
  const expectedRequests = [
    createRequest("checkTask", "done anyway", { skip: false, doneAnyway: true }),
    createRequest("checkTask", "waiting", { note: "half", forName: "Sitter" }),
    createRequest("logCheck", "logged", { skip: true }),
    createRequest("undoCheck", "undo"),
    createRequest("checkTask", "uncorrected", { tappedAt: findTap("uncorrected").at + clockOffset }),
  ];
  expect(new Set(requests.map(({ name, data }) => ({ name, data })))).toEqual(new Set(expectedRequests));
});

test("format 1: another account's tap is sent once that account signs in", async () => {
  createQueue(otherUid);
  await flushTasks();
  expect(requests).toMatchObject([{ data: { tapId: findTap("other account").tapId } }]);
});

test("format 1: drafts load with their splices applied, and splices of an older checkpoint are ignored", async () => {
  const drafts = await storedDrafts(uid);
  expect(drafts.map(({ fields }) => fields)).toEqual([
    { body: "one two", tags: ["vet"] },
    { title: "List 2027", content: "월요일: 엄마\r\n화요일: 할머니 😀😀\r\n수요일" },
    { title: "List", content: "milk\neggs\n" },
  ]);
  expect(drafts).toEqual(
    expect.arrayContaining(
      stores.drafts.records.map(({ key, id, base, changedAt }) =>
        expect.objectContaining({ key, id, base, changedAt }),
      ),
    ),
  );
});

test("format 1: a session finds its draft by suffix and docId, restores it and saves it", async () => {
  const { session, startMethod } = createEditor({
    uid,
    docId: "spaces/a/pages/b",
    suffix: "Page",
    save: "savePage",
  });
  const [draft, ...otherDrafts] = await session.drafts();
  expect(otherDrafts).toEqual([]);
  await session.restore(draft);
  await startMethod("save");
  expect(getLastRequest("savePage").data).toMatchObject({
    body: "one two",
    tags: ["vet"],
    baseVersion: null,
  });
});
