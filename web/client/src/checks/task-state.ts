/** The server data that the optimistic view reads, and the functions that relate its checks to periods. */
import type { AgendaPeriod, AlsoBy, Check, Period, Schedule } from "../generated.js";

/** A period of `getAgenda`, `getHistory` or `previewSchedule`. Only those of `getAgenda` can be late. */
export type TaskPeriod = Pick<AgendaPeriod, "key" | "start" | "end"> &
  Partial<Omit<AgendaPeriod, "lateAt">> &
  Pick<Period, "lateAt">;

/** The fields of `/tasks/{taskId}`, or of the state document of `dibs.Claims`. */
export interface TaskState {
  recent?: readonly Check[];
  revision?: number;
  openPeriod?: TaskPeriod | null;
  nextAllowedAt?: number | null;
  schedule?: Pick<Schedule, "repeat" | "anchor" | "maxPerDay">;
}

/** A `TaskAgenda`, or an object with only `periods`. */
export interface TaskPeriods {
  /** Oldest first. */
  periods: readonly TaskPeriod[];
  pastPeriods?: readonly TaskPeriod[];
  minGapMs?: number;
}

/** A server check, or the check that an unanswered tap will create. */
export type OptimisticCheck = Omit<Check, "id" | "period"> & {
  /** Undefined for an unanswered tap whose period is not known on this device. */
  period?: TaskPeriod;
};

export function containsInstant(interval: { start: number; end: number | null }, instant: number): boolean {
  return interval.start <= instant && instant < (interval.end ?? Infinity);
}

function clampToPeriod({ start, end }: TaskPeriod, instant: number): number {
  return Math.min(Math.max(instant, start), (end ?? Infinity) - 1);
}

export function isPausedAt(period: TaskPeriod, instant: number): boolean {
  return !!period.pause && containsInstant(period.pause, clampToPeriod(period, instant));
}

/** True if no whole period lies between `period` and `instant`, as `checkTask` requires. */
export function isAdjacentPeriod(periods: TaskPeriod[], period: TaskPeriod, instant: number): boolean {
  const [gapStart, gapEnd] =
    instant < period.start ? [instant + 1, period.start] : [period.end ?? Infinity, instant];
  return !periods.some(({ start, end }) => gapStart <= start && (end ?? Infinity) <= gapEnd);
}

export function listPeriods(task: TaskState, agenda: TaskPeriods | undefined): TaskPeriod[] {
  if (task.openPeriod) return [task.openPeriod];
  return [...(agenda?.pastPeriods ?? []), ...(agenda?.periods ?? [])];
}

/** Returns the check that closes `period`. Keys are not compared, because a schedule edit changes them. */
export function findCheck(
  checks: readonly OptimisticCheck[],
  period: TaskPeriod,
): OptimisticCheck | undefined {
  return checks.find(
    (check) => check.period && containsInstant(period, clampToPeriod(check.period, check.at)),
  );
}

/** Returns every time that the task was done, latest first. It includes `alsoBy`, and excludes skips. */
export function listDoses(checks: readonly Pick<Check, keyof AlsoBy | "skipped" | "alsoBy">[]): AlsoBy[] {
  return checks
    .flatMap((check) => [...(check.skipped ? [] : [check]), ...check.alsoBy])
    .sort((a, b) => b.at - a.at);
}

/** True if `tapId` is the check's own tap or is in its `alsoBy`. */
export function containsTap(check: Pick<Check, "tapId" | "alsoBy">, tapId: string): boolean {
  return [check, ...check.alsoBy].some((tap) => tap.tapId === tapId);
}
