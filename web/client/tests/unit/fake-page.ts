// Fakes of the browser APIs that the client uses. The test controls the clock and the network.
import "fake-indexeddb/auto";
import { afterEach, beforeEach, onTestFinished, vi } from "vitest";
import { Connection, TapQueue } from "../../src/index.js";

export let page;
export let storage;
/** Every request of this test. Each is pending until the test calls one of its methods. */
export let requests;

beforeEach(() => {
  vi.useFakeTimers({
    toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval", "performance"],
  });
  page = new EventTarget();
  requests = [];
  storage = new Map([["dibs.clockOffset", "0"]]);
  const locks = new Map();
  const heldLockNames = new Set();
  const globals = {
    addEventListener: page.addEventListener.bind(page),
    document: new EventTarget(),
    reportError: vi.fn(),
    localStorage: { getItem: (key) => storage.get(key), setItem: (key, value) => storage.set(key, value) },
    navigator: {
      onLine: true,
      locks: {
        request(name, callback) {
          const result = Promise.allSettled([locks.get(name)])
            .then(() => heldLockNames.add(name) && callback())
            .finally(() => heldLockNames.delete(name));
          locks.set(name, result);
          return result;
        },
        query: async () => ({ held: [...heldLockNames].map((name) => ({ name })) }),
      },
    },
    fetch: (url, init) =>
      new Promise((resolve, reject) => {
        const sendResponse = (status, body) => {
          resolve(new Response(typeof body === "string" ? body : JSON.stringify(body), { status }));
          return flushTasks();
        };
        requests.push({
          ...init,
          url,
          name: url.split("/").at(-1),
          data: JSON.parse(init.body).data,
          sendResponse,
          sendResult: (result) => sendResponse(200, { result: { serverTime: Date.now(), ...result } }),
          sendPermanentError: (reason) =>
            sendResponse(400, { error: { message: "No.", details: { reason, permanent: true } } }),
          failNetwork() {
            reject(new TypeError("Failed to fetch"));
            return flushTasks();
          },
        });
      }),
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** Runs pending promises, IndexedDB requests and channel messages without advancing the fake clock. */
export async function flushTasks() {
  for (let iteration = 0; iteration < 100; iteration++) await new Promise(setImmediate);
}

export async function advanceTime(durationMs) {
  await vi.advanceTimersByTimeAsync(durationMs);
  await flushTasks();
}

export function emitEvent(target, event) {
  target.dispatchEvent(new Event(event));
  return flushTasks();
}

export const getRequests = (name) => requests.filter((request) => request.name === name);
export const getLastRequest = (name) => getRequests(name).at(-1);

/** Creates a connection, by default with a new uid, which isolates the test's stored data. */
export function createConnection(uid = crypto.randomUUID(), options = {}) {
  const listeners = [];
  const auth = { currentUser: null, onIdTokenChanged: (listener) => listeners.push(listener) };
  const signIn = (uid) => {
    auth.currentUser = uid && {
      uid,
      getIdToken: async (forceRefresh) => (forceRefresh ? `fresh-${uid}` : uid),
    };
    for (const listener of listeners) listener();
  };
  signIn(uid);
  return { uid, auth, signIn, connection: new Connection({ auth, ...options }) };
}

/** Simulates one tab with a tap queue. */
export function createQueue(uid, options, queueOptions) {
  const account = createConnection(uid, options);
  const queue = new TapQueue(account.connection, queueOptions);
  onTestFinished(() => queue.stop());
  return { ...account, queue };
}
