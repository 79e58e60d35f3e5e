import { expect, test, vi } from "vitest";
import { openDatabase } from "../../src/storage/database.js";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../durations.js";
import {
  advanceTime,
  createQueue,
  emitEvent,
  flushTasks,
  getLastRequest,
  getRequests,
  page,
  requests,
  storage,
} from "./fake-page.js";

async function awaitAndFlush(promise) {
  const tap = await promise;
  await flushTasks();
  return tap;
}

const getStatuses = (queue) => queue.state.map((tap) => tap.status);
const createCheckedResult = (tap) => ({ status: "checked", check: { tapId: tap.tapId, alsoBy: [] } });
const createAlreadyDoneResult = (tapId) => ({ status: "already_done", check: { tapId, alsoBy: [] } });

/** Creates a queue whose connection has already received the server's time. */
async function createVerifiedQueue(options) {
  const tab = createQueue(undefined, undefined, options);
  void tab.connection.send("ping", {});
  await flushTasks();
  await requests.pop().sendResult({});
  return tab;
}

test("a tap is sent with its time and details, and its result is retained for 10 s", async () => {
  const { queue } = createQueue();
  const tap = await awaitAndFlush(
    queue.tap("feed", { note: "half", forName: "Sitter", label: "Feed the dog" }),
  );
  expect(getStatuses(queue)).toEqual(["waiting"]);
  expect(getLastRequest("checkTask").data).toEqual({
    taskId: "feed",
    tapId: tap.tapId,
    tappedAt: Date.now(),
    note: "half",
    forName: "Sitter",
  });
  await getLastRequest("checkTask").sendResult(createCheckedResult(tap));
  expect(getStatuses(queue)).toEqual(["checked"]);
  await advanceTime(10 * SECOND_MS);
  expect(queue.state).toEqual([]);
});

test("a tap made before the clock offset is known is corrected before it is sent", async () => {
  storage.clear();
  const { queue } = createQueue();
  const tappedAt = Date.now() + 48 * HOUR_MS;
  await awaitAndFlush(queue.tap("feed"));
  await getLastRequest("getHistory").failNetwork();
  await advanceTime(SECOND_MS);
  await getLastRequest("getHistory").sendResult({ serverTime: Date.now() + 48 * HOUR_MS });
  await flushTasks();
  await getLastRequest("checkTask").failNetwork();
  await advanceTime(MINUTE_MS);
  expect(getRequests("checkTask").map(({ data }) => data.tappedAt)).toEqual([tappedAt, tappedAt]);
});

test("a tap that cannot be stored is neither listed nor sent", async () => {
  const { queue } = createQueue();
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
    throw new DOMException("Full", "QuotaExceededError");
  });
  await expect(queue.tap("feed")).rejects.toThrow("Full");
  await flushTasks();
  expect([queue.state, requests]).toEqual([[], []]);
});

test("a failed tap is retried with exponential backoff, and immediately on the online event", async () => {
  vi.spyOn(Math, "random").mockReturnValue(1);
  const { queue } = await createVerifiedQueue();
  await awaitAndFlush(queue.tap("feed"));
  for (const [attemptIndex, backoffSeconds] of [1, 2, 4, 8].entries()) {
    await getLastRequest("checkTask").sendResponse(attemptIndex % 2 ? 500 : 404, "");
    await advanceTime(backoffSeconds * SECOND_MS - 1);
    expect(requests).toHaveLength(attemptIndex + 1);
    await advanceTime(1);
  }
  await getLastRequest("checkTask").failNetwork();
  await queue.dismiss(queue.state[0]);
  await emitEvent(page, "online");
  // The attempts at 0, 1, 3 and 7 s are within the response timeout, and those at 15 s are not.
  const { data } = requests[0];
  expect(requests.map(({ data }) => data)).toEqual([
    ...Array(4).fill(data),
    ...Array(2).fill({ ...data, offline: true }),
  ]);
});

test("dropped and already_done results persist across a reload until they are dismissed", async () => {
  const { queue, uid } = createQueue();
  await awaitAndFlush(queue.tap("paused"));
  await getLastRequest("checkTask").sendPermanentError("not_due");
  await awaitAndFlush(queue.tap("feed"));
  await getLastRequest("checkTask").sendResult(createAlreadyDoneResult("dad"));
  queue.stop();
  const reloadedQueue = createQueue(uid).queue;
  await advanceTime(48 * HOUR_MS);
  expect(reloadedQueue.state).toMatchObject([
    { status: "dropped", reason: "not_due", message: "No." },
    { status: "already_done", check: { tapId: "dad" } },
  ]);
  for (const tap of reloadedQueue.state) await reloadedQueue.dismiss(tap);
  expect([reloadedQueue.state, requests.length]).toEqual([[], 2]);
});

test("with a longer expiryMs, a tap is still sent after 23.5 hours", async () => {
  const { queue } = await createVerifiedQueue({ expiryMs: 72 * HOUR_MS });
  await awaitAndFlush(queue.tap("feed"));
  await getLastRequest("checkTask").failNetwork();
  vi.advanceTimersByTime(71 * HOUR_MS);
  await awaitAndFlush(queue.flush());
  expect([getStatuses(queue), getRequests("checkTask").length]).toEqual([["waiting"], 2]);
});

test("at 23.5 hours a tap is dropped and can be logged, while an undo is still retried", async () => {
  const { queue } = await createVerifiedQueue();
  const tap = await awaitAndFlush(queue.tap("feed", { note: "half" }));
  await awaitAndFlush(queue.undo({ taskId: "pill", tapId: "mistaken-tap" }));
  const failAndRetryAt = async (time) => {
    await Promise.all([getLastRequest("checkTask").failNetwork(), getLastRequest("undoCheck").failNetwork()]);
    vi.advanceTimersByTime(time - Date.now());
    await awaitAndFlush(queue.flush());
  };
  await failAndRetryAt(tap.at + 23.5 * HOUR_MS - 1);
  expect(getStatuses(queue)).toEqual(["waiting", "waiting"]);
  await failAndRetryAt(tap.at + 23.5 * HOUR_MS);
  expect(queue.state).toMatchObject([{ status: "dropped", reason: "too_old" }, { status: "waiting" }]);
  expect([getRequests("checkTask").length, getRequests("undoCheck").length]).toEqual([2, 3]);

  await awaitAndFlush(queue.logDropped(queue.state[0]));
  expect(getLastRequest("logCheck").data).toEqual(getLastRequest("checkTask").data);
});

test("doneAnyway resends the same tap with its original time", async () => {
  const { queue } = await createVerifiedQueue();
  await awaitAndFlush(queue.tap("feed"));
  await getLastRequest("checkTask").sendResult(createAlreadyDoneResult("dad"));
  await advanceTime(MINUTE_MS);
  await awaitAndFlush(queue.doneAnyway(queue.state[0]));
  expect(requests[1].data).toEqual({ ...requests[0].data, skip: false, doneAnyway: true });
  expect(getStatuses(queue)).toEqual(["waiting"]);
});

test("a tap with no response blocks neither other tasks nor, after 2 s, its own task", async () => {
  const { queue, uid } = createQueue();
  for (const taskId of ["feed", "feed", "pill"]) await awaitAndFlush(queue.tap(taskId));
  queue.stop();
  await Promise.all(requests.splice(0).map((request) => request.failNetwork()));
  const { queue: reloadedQueue } = createQueue(uid);
  await flushTasks();
  const [firstId, secondId, otherTaskTapId] = reloadedQueue.state.map(({ tapId }) => tapId);
  expect(requests.map(({ data }) => data.tapId)).toEqual([firstId, otherTaskTapId]);
  await advanceTime(2 * SECOND_MS);
  expect(getLastRequest("checkTask").data.tapId).toBe(secondId);
});

test("an undo replaces its queued tap, and ignores that tap's late response", async () => {
  const { queue } = createQueue();
  const tap = await awaitAndFlush(queue.tap("feed"));
  await awaitAndFlush(queue.undo(tap));
  await getLastRequest("checkTask").sendResult(createCheckedResult(tap));
  expect(queue.state).toMatchObject([{ action: "undoCheck", status: "waiting" }]);
  expect(getLastRequest("undoCheck").data).toEqual({ taskId: "feed", tapId: tap.tapId });
  await getLastRequest("undoCheck").sendResult({ status: "undone" });
  expect(getStatuses(queue)).toEqual(["undone"]);
});

test("after a network failure, a tap is not sent before an earlier undo", async () => {
  const { queue } = createQueue();
  await awaitAndFlush(queue.undo({ taskId: "feed", tapId: "mistaken-tap" }));
  await awaitAndFlush(queue.tap("feed"));
  await getLastRequest("undoCheck").failNetwork();
  await advanceTime(SECOND_MS);
  expect(getRequests("checkTask")).toEqual([]);
  await getLastRequest("undoCheck").sendResult({ status: "undone" });
  expect(getRequests("checkTask")).toHaveLength(1);
});

test("a tap is sent despite an undo's server error, and is retried if it loses to that undo's check", async () => {
  const { queue } = createQueue();
  await awaitAndFlush(queue.undo({ taskId: "feed", tapId: "mistaken-tap" }));
  await awaitAndFlush(queue.tap("feed"));
  await getLastRequest("undoCheck").sendResponse(500, "");
  await getLastRequest("checkTask").sendResult(createAlreadyDoneResult("mistaken-tap"));
  expect(getStatuses(queue)).toEqual(["waiting", "waiting"]);
});

test("two tabs list the same taps, and only one sends", async () => {
  const { queue, uid } = createQueue();
  const otherQueue = createQueue(uid).queue;
  const tap = await awaitAndFlush(queue.tap("feed"));
  expect(getStatuses(otherQueue)).toEqual(["waiting"]);
  await getLastRequest("checkTask").sendResult(createCheckedResult(tap));
  expect([getStatuses(queue), getStatuses(otherQueue), requests.length]).toEqual([
    ["checked"],
    ["checked"],
    1,
  ]);
});

test("a record in a later format is neither read nor modified", async () => {
  const { queue, uid } = createQueue();
  const futureRecord = { format: 2, uid, tapId: "t", status: "waiting", action: "checkTask" };
  await (await openDatabase("dibs")).put("taps", futureRecord);
  await awaitAndFlush(queue.flush());
  expect([queue.state, requests]).toEqual([[], []]);
  expect(await (await openDatabase("dibs")).get("taps", [uid, "t"])).toEqual(futureRecord);
});

test("a tap made without a connection asks the server to keep it if it loses", async () => {
  const { queue } = await createVerifiedQueue();
  navigator.onLine = false;
  await awaitAndFlush(queue.tap("feed", { periodKey: "2027-01-04" }));
  expect(getLastRequest("checkTask").data).toMatchObject({ periodKey: "2027-01-04", offline: true });
});

test("a tap whose losing result takes 10 s is resent, so that the server keeps it", async () => {
  const { queue } = await createVerifiedQueue();
  await awaitAndFlush(queue.tap("feed", { offline: false }));
  await advanceTime(10 * SECOND_MS);
  await getLastRequest("checkTask").sendResult(createAlreadyDoneResult("dad"));
  expect(requests.map(({ data }) => data.offline)).toEqual([false, true]);
  await getLastRequest("checkTask").sendResult(createAlreadyDoneResult("dad"));
  expect(getStatuses(queue)).toEqual(["already_done"]);
});

test("a tap waits while the daily quota is exceeded", async () => {
  const { queue } = await createVerifiedQueue();
  const tap = await awaitAndFlush(queue.tap("feed"));
  const details = { reason: "quota_exceeded", permanent: false };
  await getLastRequest("checkTask").sendResponse(429, { error: { status: "RESOURCE_EXHAUSTED", details } });
  expect(queue.state).toMatchObject([{ status: "waiting", reason: "quota_exceeded" }]);
  await advanceTime(SECOND_MS);
  await getLastRequest("checkTask").sendResult(createCheckedResult(tap));
  expect(getStatuses(queue)).toEqual(["checked"]);
});

test.for([
  { cause: "slept", serverShiftMs: 5 * HOUR_MS, expectedTap: { status: "waiting" }, expectedRequestCount: 1 },
  {
    cause: "had its clock changed",
    serverShiftMs: 0,
    expectedTap: { status: "dropped", reason: "clock_changed", clockShift: -5 * HOUR_MS },
    expectedRequestCount: 0,
  },
])("a tap on a device that $cause is sent only if the clock offset still holds", async (testCase) => {
  const { queue } = await createVerifiedQueue();
  const serverTime = Date.now() + testCase.serverShiftMs;
  vi.setSystemTime(Date.now() + 5 * HOUR_MS);
  await awaitAndFlush(queue.tap("feed", { periodKey: "2027-01-04" }));
  // The history of a past date would make the server read every later schedule of the task.
  expect(Date.parse(getLastRequest("getHistory").data.from)).toBeGreaterThan(serverTime);
  await getLastRequest("getHistory").sendResult({ serverTime });
  await flushTasks();
  expect(queue.state).toMatchObject([testCase.expectedTap]);
  expect(getRequests("checkTask")).toHaveLength(testCase.expectedRequestCount);
});

test("a dropped tap that is logged at another time no longer names its period", async () => {
  const { queue } = await createVerifiedQueue();
  const { tapId, at } = await awaitAndFlush(queue.tap("feed", { periodKey: "2027-01-04" }));
  await getLastRequest("checkTask").sendPermanentError("not_due");
  await awaitAndFlush(queue.logDropped(queue.state[0], at - HOUR_MS));
  expect(getLastRequest("logCheck").data).toEqual({
    taskId: "feed",
    tapId,
    tappedAt: at - HOUR_MS,
    offline: true,
  });
});

test("a queue with a suffix sends only its own taps, and retains results if asked to", async () => {
  const { queue, uid } = await createVerifiedQueue({ suffix: "Dose", retainResults: true });
  const defaultQueue = createQueue(uid).queue;
  const tap = await awaitAndFlush(queue.tap("clinics/a/medications/b"));
  expect(requests).toMatchObject([{ name: "checkTaskDose", data: { taskId: "clinics/a/medications/b" } }]);
  await requests[0].sendResult({ ...createCheckedResult(tap), revision: 7 });
  await advanceTime(HOUR_MS);
  expect([queue.state, defaultQueue.state]).toMatchObject([[{ status: "checked", revision: 7 }], []]);
});
