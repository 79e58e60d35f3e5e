import { expect, test, vi } from "vitest";
import { holderOf } from "../../src/index.js";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../durations.js";
import { advanceTime, createConnection, flushTasks, getLastRequest, requests } from "./fake-page.js";

async function startCall(connection) {
  const outcome = connection.call("releaseLock", { docId: "d" }).catch((error) => error);
  await flushTasks();
  return { outcome, request: requests.at(-1) };
}

test("a call sends its arguments, the ID token and the App Check token", async () => {
  const { connection } = createConnection("ann", {
    baseUrl: "/functions/",
    appCheckToken: async () => "app-check-token",
  });
  const { outcome, request } = await startCall(connection);
  expect(request).toMatchObject({
    url: "/functions/releaseLock",
    data: { docId: "d" },
    headers: { Authorization: "Bearer ann", "X-Firebase-AppCheck": "app-check-token" },
  });
  await request.sendResult({ status: "released" });
  expect(await outcome).toMatchObject({ status: "released" });
});

test("a rejected call has a permanent error with the server's reason", async () => {
  const { outcome, request } = await startCall(createConnection().connection);
  await request.sendPermanentError("forbidden");
  expect(await outcome).toMatchObject({
    name: "DibsError",
    reason: "forbidden",
    permanent: true,
    message: "No.",
  });
});

test.each([
  [500, { error: { status: "INTERNAL" } }],
  [400, { error: { status: "INVALID_ARGUMENT" } }],
  [404, "Not found"],
  [200, "<html>Sign in to this Wi-Fi</html>"],
  [200, {}],
])("HTTP %i with %j is a transient error", async (status, body) => {
  const { outcome, request } = await startCall(createConnection().connection);
  await request.sendResponse(status, body);
  expect(await outcome).toMatchObject({ reason: "failed", permanent: false });
});

test("a 401 is retried once with a refreshed token", async () => {
  const { outcome, request } = await startCall(createConnection("ann").connection);
  await request.sendResponse(401, {});
  expect(requests[1].headers.Authorization).toBe("Bearer fresh-ann");
  await requests[1].sendResponse(401, {});
  expect(await outcome).toMatchObject({ permanent: false });
  expect(requests).toHaveLength(2);
});

test("a call is not retried with the token of an account that signed in during the call", async () => {
  const { connection, signIn } = createConnection("ann");
  const { outcome, request } = await startCall(connection);
  signIn("ben");
  await request.sendResponse(401, {});
  expect(await outcome).toMatchObject({ reason: "signed_out", permanent: false });
  await connection.sendKeepalive("releaseLock", {}, "ben");
  expect(requests).toHaveLength(1);
});

test("the timeout includes the wait for an ID token", async () => {
  const { connection, auth } = createConnection();
  auth.currentUser.getIdToken = () => new Promise(() => {});
  const { outcome } = await startCall(connection);
  await advanceTime(20 * SECOND_MS);
  expect(await outcome).toMatchObject({ reason: "timeout", permanent: false });
});

test.each([2 * HOUR_MS, -2 * HOUR_MS])(
  "a clock offset of %i ms is corrected, and persists across a reload",
  async (offsetMs) => {
    const { connection } = createConnection();
    await (await startCall(connection)).request.sendResult({ serverTime: Date.now() + offsetMs });
    expect(connection.now()).toBe(Date.now() + offsetMs);
    expect(createConnection().connection.now()).toBe(Date.now() + offsetMs);
  },
);

test("a slow response does not change an accurate clock offset", async () => {
  const { connection } = createConnection();
  await (await startCall(connection)).request.sendResult({ serverTime: Date.now() + HOUR_MS });
  await startCall(connection);
  const serverTime = Date.now() + HOUR_MS;
  vi.setSystemTime(Date.now() + 40 * MINUTE_MS);
  await getLastRequest("releaseLock").sendResult({ serverTime });
  expect(connection.now()).toBe(Date.now() + HOUR_MS);
});

test("holderOf accepts a Timestamp or a number, and ignores an expired lock", () => {
  const data = {
    editingBy: "ann",
    editingByName: "Ann",
    editingAt: { toMillis: () => 5000 },
    editingSince: 1000,
  };
  const expiresAt = 5000 + 30 * MINUTE_MS;
  expect(holderOf(data, expiresAt, "ann")).toEqual({
    uid: "ann",
    name: "Ann",
    since: 1000,
    expiresAt,
    isYou: true,
  });
  expect(holderOf(data, expiresAt + 1, "ann")).toBeNull();
  expect(holderOf({ editingBy: "ann", editingAt: 7000 }, 8000, "ben")).toMatchObject({
    since: 7000,
    isYou: false,
  });
  expect(holderOf({ editingBy: "ann" }, Date.now(), "ben")).toBeNull();
  expect(holderOf(undefined, 0, "ben")).toBeNull();
});
