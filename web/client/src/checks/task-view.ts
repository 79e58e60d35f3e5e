import type { AlsoBy } from "../generated.js";
import {
  getNextAllowedAt,
  getOptimisticChecks,
  isAheadOfSnapshot,
  type TaskViewInput,
} from "./optimistic.js";
import type { QueuedTap } from "./tap-store.js";
import {
  containsInstant,
  containsTap,
  findCheck,
  isAdjacentPeriod,
  isPausedAt,
  listDoses,
  listPeriods,
  type OptimisticCheck,
  type TaskPeriod,
} from "./task-state.js";

export interface PeriodRow {
  period: TaskPeriod;
  status: "upcoming" | "due" | "late" | "missed" | "done" | "doubled" | "skipped";
  check?: OptimisticCheck;
  /** The queue's method that records this period now. `checkTask` accepts only the adjacent periods. */
  method: "tap" | "log";
  /** The latest unanswered tap or undo for this period. */
  waitingTap?: QueuedTap;
}

export interface TaskView {
  /** The running period, the other slots of `today`, and each late period. Oldest first. */
  rows: PeriodRow[];
  checks: OptimisticCheck[];
  lastDose?: AlsoBy;
  /** The first period after `now` that is neither checked nor paused. */
  nextPeriod?: TaskPeriod;
  /** For an as-needed task, the time of the next allowed dose if that is after `now`. */
  nextAllowedAt?: number;
  /** The task's unanswered taps and undos. */
  waitingTaps: QueuedTap[];
}

/** Returns what to display for one task. It is a pure function of its input. */
export function getTaskView(input: TaskViewInput): TaskView {
  const { taskId, task, now } = input;
  const taps = input.taps.filter((tap) => tap.taskId === taskId && isAheadOfSnapshot(tap, task));
  const waitingTaps = taps.filter(({ status }) => status === "waiting");
  const checks = getOptimisticChecks(input);
  const doses = listDoses(checks);
  const periods = listDisplayedPeriods(checks, input);

  const rows = periods.flatMap((period): PeriodRow[] => {
    const check = findCheck(checks, period);
    const serverCheck = findCheck(task.recent ?? [], period);
    const row: PeriodRow = {
      period,
      status: getStatus(period, check, now),
      check,
      method: isAdjacentPeriod(periods, period, now) ? "tap" : "log",
      waitingTap: waitingTaps.findLast(
        ({ tapId, details }) =>
          details.periodKey === period.key ||
          [check, serverCheck].some((check) => check && containsTap(check, tapId)),
      ),
    };
    return isRowVisible(row, input) ? [row] : [];
  });

  const nextAllowedAt =
    taps.length > 0 && task.schedule?.repeat === "as_needed"
      ? getNextAllowedAt(doses, input)
      : task.nextAllowedAt;
  return {
    rows,
    checks,
    lastDose: doses[0],
    nextPeriod: periods.find((period) => {
      const dueAt = period.dueAt ?? period.start;
      return dueAt > now && !findCheck(checks, period) && !isPausedAt(period, dueAt);
    }),
    nextAllowedAt: nextAllowedAt && nextAllowedAt > now ? nextAllowedAt : undefined,
    waitingTaps,
  };
}

/** A completion-anchored task displays the period of its latest check until its open period starts. */
function listDisplayedPeriods(checks: OptimisticCheck[], { task, agenda, now }: TaskViewInput): TaskPeriod[] {
  const periods = listPeriods(task, agenda);
  const { openPeriod } = task;
  const latestPeriod = task.recent?.[0]?.period;
  if (!latestPeriod || !(openPeriod ?? task.schedule?.anchor)) return periods;
  const start = Math.min(latestPeriod.start, now);
  const isReopened = !checks.some(({ period }) => period?.key === latestPeriod.key);
  if (isReopened) return [{ ...latestPeriod, start, end: null }];
  const closedPeriod = { ...latestPeriod, start, end: openPeriod?.start ?? latestPeriod.end };
  const isCurrent = now < closedPeriod.end && !(openPeriod && findCheck(checks, openPeriod));
  return isCurrent && findCheck(checks, closedPeriod) ? [closedPeriod, ...periods] : periods;
}

function getStatus(period: TaskPeriod, check: OptimisticCheck | undefined, now: number): PeriodRow["status"] {
  if (check) return (["skipped", "done"] as const)[listDoses([check]).length] ?? "doubled";
  if (now < (period.dueAt ?? period.start)) return "upcoming";
  if (!period.required || now < (period.lateAt ?? Infinity)) return "due";
  return now < (period.lateUntil ?? Infinity) ? "late" : "missed";
}

function isRowVisible({ period, status, check }: PeriodRow, { now, today }: TaskViewInput): boolean {
  const isCurrent = containsInstant(period, now) || (!!today && period.date === today);
  if (check) {
    // A period that was done late or early stays, so that a tap does not remove its own row.
    const isInLateWindow = check.at >= (period.lateAt ?? Infinity) && now < (period.lateUntil ?? Infinity);
    return isCurrent || isInLateWindow || (now < period.start && period.end === null);
  }
  if (status === "late") return !isPausedAt(period, now);
  const hasEnded = (period.end ?? Infinity) <= now;
  return isCurrent && !isPausedAt(period, now) && (!hasEnded || status === "missed");
}
