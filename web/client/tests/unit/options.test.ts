import { expect, test, vi } from "vitest";
import { createHttpTransport, discardDraft, storedDrafts } from "../../src/index.js";
import { HOUR_MS } from "../durations.js";
import { createEditor } from "./edit-fixture.js";
import { createConnection, createQueue, flushTasks, getLastRequest, requests, storage } from "./fake-page.js";

test("storageName separates taps, clock offsets and Web Locks from those of the default name", async () => {
  const requestLock = vi.spyOn(navigator.locks, "request");
  const { queue, uid } = createQueue(undefined, { storageName: "clinic" });
  const secondTab = createQueue(uid, { storageName: "clinic" });
  const defaultTab = createQueue(uid);
  await flushTasks();
  const tap = await queue.tap("feed");
  await flushTasks();
  await getLastRequest("getHistory").sendResult({ serverTime: Date.now() + HOUR_MS });
  await defaultTab.queue.flush();
  expect(secondTab.queue.state).toMatchObject([{ tapId: tap.tapId }]);
  expect(defaultTab.queue.state).toEqual([]);
  expect(Object.fromEntries(storage)).toEqual({
    "dibs.clockOffset": "0",
    "clinic.clockOffset": `${HOUR_MS}`,
  });
  expect(requestLock).toHaveBeenCalledWith(`clinic-tap-${tap.id}`, expect.any(Function));
});

test("the default Web Lock and channel names are those of release 0.1.0, whose tabs may still be open", async () => {
  const requestLock = vi.spyOn(navigator.locks, "request");
  const postMessage = vi.spyOn(BroadcastChannel.prototype, "postMessage");
  const tap = await createQueue().queue.tap("feed");
  await flushTasks();
  expect(requestLock).toHaveBeenCalledWith(`dibs-tap-${tap.id}`, expect.any(Function));
  expect(postMessage.mock.contexts[0].name).toBe("dibs-taps");
});

test("drafts are written, listed and discarded under the connection's storageName", async () => {
  const { session, typeContent, startMethod, connection, uid } = await createEditor({
    storageName: "clinic",
  }).openEditor();
  await typeContent("mine");
  await startMethod("close");
  expect(await storedDrafts(uid)).toEqual([]);
  const drafts = await storedDrafts(uid, connection);
  expect(drafts).toMatchObject([{ fields: { content: "mine" } }]);
  expect(await session.drafts()).toEqual(drafts);
  await discardDraft(drafts[0]);
  expect(await storedDrafts(uid, connection)).toEqual([]);
});

test("a transport replaces fetch, and the connection still refreshes the token and synchronizes the clock", async () => {
  const transport = vi
    .fn(async () => Response.json({ result: { serverTime: Date.now() + HOUR_MS } }))
    .mockResolvedValueOnce(new Response(null, { status: 401 }));
  const { connection } = createConnection("ann", { transport });
  await connection.send("ping", { count: 1 });
  await connection.sendKeepalive("releaseLock", {}, "ann");
  expect(transport.mock.calls.flat()).toMatchObject([
    { name: "ping", data: { count: 1 }, headers: { Authorization: "Bearer ann" } },
    { name: "ping", headers: { Authorization: "Bearer fresh-ann" } },
    { name: "releaseLock", keepalive: true },
  ]);
  expect([requests, connection.now()]).toEqual([[], Date.now() + HOUR_MS]);
});

test("a transport that throws causes a transient error, and its signal is aborted", async () => {
  const transport = vi.fn(() => {
    throw new Error("No route");
  });
  const { connection } = createConnection("ann", { transport });
  await expect(connection.send("ping", {})).rejects.toMatchObject({
    reason: "unreachable",
    permanent: false,
  });
  expect(transport.mock.calls[0][0].signal.aborted).toBe(true);
  await expect(connection.sendKeepalive("releaseLock", {}, "ann")).resolves.toBeUndefined();
});

test.each([
  [{ storageName: " " }, "storageName"],
  [{ transport: createHttpTransport(), baseUrl: "/api" }, "transport or baseUrl"],
])("the options %j throw an error that names %s", (options, expectedText) => {
  expect(() => createConnection("ann", options)).toThrow(expectedText);
});
