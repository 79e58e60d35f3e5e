import { containsTap, isAheadOfSnapshot, type QueuedTap, type TaskState } from "@dibs/client";
import { DAY_MS, HOUR_MS } from "@/lib/time";

/** Covers the delay before a snapshot is written to the cache. */
const MIN_RETENTION_MS = 10_000;
const MESSAGE_LIFETIME_MS = HOUR_MS;

/**
 * Returns the kind of message that a tap's result needs, if any. `task` is undefined for a task of another
 * group, and `deviceTime` is `Date.now()`.
 */
export function getMessageKind(
  tap: QueuedTap,
  task: TaskState | undefined,
  deviceTime: number,
): "dropped" | "lost" | "duplicate" | undefined {
  if (tap.status === "dropped") return isRecorded(tap, task) ? undefined : "dropped";
  const { check } = tap;
  if (tap.status !== "already_done" || !check || !task || getAgeMs(tap, deviceTime) > MESSAGE_LIFETIME_MS)
    return;
  // A message about a check ends when that check is undone.
  const isSnapshotNewer = (task.revision ?? 0) > (tap.revision ?? 0);
  const currentCheck = isSnapshotNewer ? task.recent?.find(({ tapId }) => tapId === check.tapId) : check;
  if (!currentCheck || tap.revision === undefined) return;
  if (!containsTap(check, tap.tapId)) return "lost";
  // Today's row already displays a duplicate in the running period.
  const hasPeriodEnded = check.period.end <= (tap.settledAt ?? 0);
  return hasPeriodEnded && containsTap(currentCheck, tap.tapId) ? "duplicate" : undefined;
}

/** True if deleting the tap's record changes nothing that is displayed. */
export function isResultObsolete(tap: QueuedTap, task: TaskState | undefined, deviceTime: number): boolean {
  if (tap.status === "waiting" || getMessageKind(tap, task, deviceTime)) return false;
  const isReflected = !!task && !isAheadOfSnapshot(tap, task);
  return getAgeMs(tap, deviceTime) > (isReflected ? MIN_RETENTION_MS : DAY_MS);
}

function getAgeMs(tap: QueuedTap, deviceTime: number): number {
  return Math.abs(deviceTime - (tap.settledAt ?? 0));
}

/** A tap can be dropped on the device after an attempt whose response was lost. */
function isRecorded(tap: QueuedTap, task: TaskState | undefined): boolean {
  return tap.action !== "undoCheck" && !!task?.recent?.some((check) => containsTap(check, tap.tapId));
}
