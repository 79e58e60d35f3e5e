/** Predicts the server's decision for each unanswered tap. Tests compare it with vectors from the Python rules. */
import { LATE_ARRIVAL_MS, type AlsoBy } from "../generated.js";
import { DAY_MS } from "../shared/timing.js";
import { isOfflineTap, type QueuedTap } from "./tap-store.js";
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
  type TaskPeriods,
  type TaskState,
} from "./task-state.js";

export interface TaskViewInput {
  /** The task's ID or, with `dibs.Claims` on a nested collection, its path. */
  taskId: string;
  /** The latest snapshot. Pass `{}` if the state document of `dibs.Claims` does not exist yet. */
  task: TaskState;
  agenda?: TaskPeriods;
  /** The queue's `state`. Taps of other tasks are ignored. */
  taps: readonly QueuedTap[];
  /** `connection.now()`. */
  now: number;
  /** The key of the current local day. With it, each of that day's slots has a row. */
  today?: string;
  /** Returns the display name of a uid, for unanswered taps. The default returns "". */
  getName?: (uid: string) => string;
}

/** True while `tap` is unanswered, or its result is newer than the snapshot `task`. */
export function isAheadOfSnapshot(tap: QueuedTap, task: TaskState): boolean {
  return tap.status === "waiting" || (tap.revision ?? 0) > (task.revision ?? 0);
}

/** Returns the task's checks as they will be once the snapshot reflects every tap in `taps`. */
export function getOptimisticChecks(input: TaskViewInput): OptimisticCheck[] {
  const taps = input.taps.filter((tap) => tap.taskId === input.taskId && isAheadOfSnapshot(tap, input.task));
  const getRevision = (tap: QueuedTap): number => tap.revision ?? Number.MAX_SAFE_INTEGER;
  let checks: OptimisticCheck[] = [...(input.task.recent ?? [])];
  for (const tap of taps.sort((a, b) => getRevision(a) - getRevision(b))) {
    const { check: result } = tap;
    if (tap.action === "undoCheck" || tap.status === "undone")
      checks = checks.flatMap((check) => removeTap(check, tap.tapId));
    else if (result) checks = [result, ...checks.filter(({ period }) => period?.key !== result.period.key)];
    else if (!checks.some((check) => containsTap(check, tap.tapId))) checks = applyTap(checks, tap, input);
  }
  return checks;
}

/** Returns the earliest time of an as-needed task's next dose, or 0 if there is no dose. */
export function getNextAllowedAt(doses: AlsoBy[], { task, agenda }: TaskViewInput): number {
  const [latestDose] = doses;
  const limitingDose = doses[(task.schedule?.maxPerDay ?? 0) - 1];
  return Math.max(
    latestDose ? latestDose.at + (agenda?.minGapMs ?? 0) : 0,
    limitingDose ? limitingDose.at + DAY_MS : 0,
  );
}

/** Returns the latest dose that is less than `minGapMs` from `at`, which makes a tap at `at` `tooClose`. */
export function findNearbyDose(
  checks: readonly OptimisticCheck[],
  at: number,
  minGapMs = 0,
): AlsoBy | undefined {
  return listDoses(checks).find((dose) => Math.abs(at - dose.at) < minGapMs);
}

function removeTap(check: OptimisticCheck, tapId: string): OptimisticCheck[] {
  const alsoBy = check.alsoBy.filter((tap) => tap.tapId !== tapId);
  if (check.tapId !== tapId) return [{ ...check, alsoBy }];
  const [successor, ...others] = alsoBy;
  return successor ? [{ ...createCheck(successor), period: check.period, alsoBy: others }] : [];
}

function createCheck(tap: AlsoBy): OptimisticCheck {
  const entry = { enteredBy: tap.by ?? "", enteredByName: tap.byName };
  return { ...tap, ...entry, note: null, skipped: false, logged: false, tooClose: false, alsoBy: [] };
}

function applyTap(checks: OptimisticCheck[], tap: QueuedTap, input: TaskViewInput): OptimisticCheck[] {
  const { tapId, uid, at, details } = tap;
  const { task, agenda, now, getName = () => "" } = input;
  const { period, existingCheck } =
    task.schedule?.repeat === "as_needed"
      ? { period: undefined, existingCheck: findBlockingCheck(checks, at, input) }
      : resolvePeriod(checks, tap, input);
  const isNotDue =
    period && (isPausedAt(period, at) || !isAdjacentPeriod(listPeriods(task, agenda), period, at));
  if (isNotDue && tap.action === "checkTask") return checks;

  const by = details.forName ? null : (details.forUid ?? uid);
  const dose = { tapId, at, by, byName: by ? getName(by) : (details.forName ?? "") };
  if (existingCheck && (details.skip || listDoses([existingCheck]).length > 0)) {
    const isKept = details.doneAnyway || (isOfflineTap(tap, now) ?? now - at > LATE_ARRIVAL_MS);
    if (details.skip || !isKept) return checks;
    const alsoBy = [...existingCheck.alsoBy, dose].sort((a, b) => a.at - b.at);
    return checks.map((check) => (check === existingCheck ? { ...check, alsoBy } : check));
  }
  const newCheck = {
    ...createCheck(dose),
    period,
    enteredBy: uid,
    enteredByName: getName(uid),
    note: details.note ?? null,
    skipped: !!details.skip,
    logged: tap.action === "logCheck",
    tooClose: !details.skip && !!findNearbyDose(checks, at, agenda?.minGapMs),
  };
  // A dose replaces a skip.
  return [newCheck, ...checks.filter((check) => check !== existingCheck)];
}

function resolvePeriod(
  checks: OptimisticCheck[],
  { at, details: { periodKey } }: QueuedTap,
  { task, agenda }: TaskViewInput,
): { period?: TaskPeriod; existingCheck?: OptimisticCheck } {
  const periods = listPeriods(task, agenda);
  const period = periods.find((period) =>
    periodKey ? period.key === periodKey : containsInstant(period, at),
  );
  if (period) return { period, existingCheck: findCheck(checks, period) };
  // A completion-anchored task lists only its open period. Its earlier periods are those of its checks.
  const existingCheck = checks.find(
    ({ period }) => period && (periodKey ? period.key === periodKey : task.openPeriod && at >= period.start),
  );
  return {
    period: existingCheck?.period ?? task.recent?.find(({ period }) => period.key === periodKey)?.period,
    existingCheck,
  };
}

/** Returns the check to which an as-needed tap at `at` loses, if there is one. */
function findBlockingCheck(
  checks: OptimisticCheck[],
  at: number,
  input: TaskViewInput,
): OptimisticCheck | undefined {
  const earlierDoses = listDoses(checks).filter((dose) => dose.at <= at);
  const blockingDose =
    at < getNextAllowedAt(earlierDoses, input)
      ? earlierDoses[0]
      : findNearbyDose(checks, at, input.agenda?.minGapMs);
  return blockingDose && checks.find((check) => containsTap(check, blockingDose.tapId));
}
