import { toDibsError } from "../shared/errors.js";
import { getBackoffMs, MINUTE_MS } from "../shared/timing.js";
import type { Connection, Result } from "../transport/connection.js";
import { isOfflineTap, type QueuedTap, type TapStore } from "./tap-store.js";
import { containsTap } from "./task-state.js";

/** A larger change of the clock offset since a tap means that the device's clock was changed. */
const MAX_CLOCK_SHIFT_MS = 5 * MINUTE_MS;
/** `getHistory` for a future date reads neither the task's earlier schedules nor its history. */
const FUTURE_DATE = "2099-01-01";

/**
 * Makes one attempt to send `tap`, under a Web Lock that excludes other tabs. A `checkTask` that is at least
 * `expiryMs` old is dropped. Resolves to false if another tab had already made the attempt.
 */
export async function deliverTap(
  connection: Connection,
  store: TapStore,
  tap: QueuedTap,
  expiryMs: number,
): Promise<boolean> {
  return await navigator.locks.request(`${connection.storageName}-tap-${tap.id}`, async () => {
    let taps = await store.listTaps(tap.uid);
    const storedTap = taps.find(({ id }) => id === tap.id);
    if (storedTap?.status !== "waiting" || storedTap.failures !== tap.failures) return false;
    // If the tap arrived before an earlier undo, the server would record it as a duplicate.
    for (const undo of findEarlierUndos(tap, taps)) {
      await deliverTap(connection, store, undo, expiryMs);
      taps = await store.listTaps(tap.uid);
    }
    const { clock } = connection;
    // The corrected time is stored before it is sent, so that every attempt has the same `tappedAt`.
    const changes =
      storedTap.uncorrected && clock.isSynchronized
        ? { at: storedTap.at + clock.state, uncorrected: false, retryAt: 0 }
        : await sendTap(connection, storedTap, findEarlierUndos(tap, taps), expiryMs);
    await store.updateTap(tap, changes);
    return true;
  });
}

/** Returns the pending undos of the same task that were enqueued before `tap`. */
function findEarlierUndos(tap: QueuedTap, taps: QueuedTap[]): QueuedTap[] {
  if (tap.action === "undoCheck") return [];
  return taps.filter(
    ({ action, status, taskId, order }) =>
      action === "undoCheck" && status === "waiting" && taskId === tap.taskId && order < tap.order,
  );
}

/** Resolves to the changes to apply to the stored record. */
async function sendTap(
  connection: Connection,
  tap: QueuedTap,
  earlierUndos: QueuedTap[],
  expiryMs: number,
): Promise<Partial<QueuedTap>> {
  const { action, taskId, tapId, uid, suffix = "" } = tap;
  if (action === "checkTask" && connection.now() - tap.at >= expiryMs) {
    return createResultChanges({ status: "dropped", reason: "too_old" });
  }
  // Only a network failure blocks a tap behind an undo. A server error for that undo could last indefinitely.
  if (earlierUndos.some(({ reason }) => reason === "unreachable" || reason === "timeout"))
    return createRetryChanges(tap, "unreachable");
  try {
    const { clock } = connection;
    if (mustVerifyClock(connection, tap)) {
      // Any result updates the clock offset, and `dibs.Claims` serves no cheaper call.
      await connection.send(`getHistory${suffix}`, { taskId, from: FUTURE_DATE, to: FUTURE_DATE }, { uid });
      return clock.isVerified ? {} : createRetryChanges(tap, "failed");
    }
    const clockShift = clock.state - (tap.clockOffset ?? clock.state);
    if (Math.abs(clockShift) > MAX_CLOCK_SHIFT_MS)
      return createResultChanges({ status: "dropped", reason: "clock_changed", clockShift });

    const offline = isOfflineTap(tap, clock.now());
    const args = action === "undoCheck" ? {} : { ...tap.details, offline, tappedAt: tap.at };
    const result = await connection.send<Result<"checkTask">>(
      action + suffix,
      { ...args, taskId, tapId },
      { uid },
    );
    const { status, revision } = result;
    if (status === "undone") return createResultChanges({ status, revision });
    const { check } = result;
    // The tap lost to a check that a pending undo will remove.
    if (earlierUndos.some((undo) => undo.tapId === check.tapId)) return createRetryChanges(tap, "failed");
    // The tap became overdue in transit, so the next attempt asks the server to keep it.
    if (!containsTap(check, tapId) && !offline && isOfflineTap(tap, clock.now())) return {};
    return createResultChanges({ status, check, revision });
  } catch (error) {
    const { permanent, reason, message } = toDibsError(error);
    return permanent
      ? createResultChanges({ status: "dropped", reason, message })
      : createRetryChanges(tap, reason, message);
  }
}

function createResultChanges(result: Partial<QueuedTap>): Partial<QueuedTap> {
  return { reason: undefined, message: undefined, settledAt: Date.now(), ...result };
}

function createRetryChanges(
  tap: QueuedTap,
  reason: QueuedTap["reason"],
  message?: string,
): Partial<QueuedTap> {
  const failures = tap.failures + 1;
  return { reason, message, failures, retryAt: Date.now() + getBackoffMs(failures) };
}

/** True if the device's clock may have been changed since the offset was measured. */
function mustVerifyClock(connection: Connection, tap: QueuedTap): boolean {
  if (tap.uncorrected) return true;
  if (tap.clockOffset === undefined || connection.clock.isVerified) return false;
  return !!(tap.details.periodKey ?? isOfflineTap(tap, connection.now()));
}
