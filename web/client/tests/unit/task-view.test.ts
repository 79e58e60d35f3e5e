import { expect, test } from "vitest";
import { findCheck, getTaskView } from "../../src/index.js";
import { HOUR_MS } from "../durations.js";
import vectors from "../check_vectors.json" with { type: "json" };

const createTap = (fields) => ({
  taskId: "feed",
  uid: "mom",
  action: "checkTask",
  status: "waiting",
  details: {},
  ...fields,
});

test.for(vectors)("the view predicts the Python rules: $name", ({ now, task, agenda, taps, expected }) => {
  const queuedTaps = taps.map(({ operation, uid, arguments: { tapId, tappedAt, ...details } }) =>
    createTap({ action: operation, uid, tapId, at: Math.min(tappedAt ?? now, now), details }),
  );
  const { checks, rows } = getTaskView({ taskId: "feed", task, agenda, taps: queuedTaps, now });
  const periods = [...agenda.pastPeriods, ...agenda.periods, task.openPeriod];
  for (const [key, expectedCheck] of Object.entries(expected.checksByPeriodKey)) {
    const check = findCheck(
      checks,
      periods.find((period) => period.key === key),
    );
    const summary = check && {
      tapId: check.tapId,
      skipped: check.skipped,
      alsoBy: check.alsoBy.map(({ tapId }) => tapId),
    };
    expect(summary ?? null, key).toEqual(expectedCheck);
  }
  expect(rows.filter(({ status }) => status === "late").map(({ period }) => period.key)).toEqual(
    expected.latePeriodKeys,
  );
});

/** Meals at 07:00 and 19:00. Time 0 is midnight of "day0". */
const MEAL_PERIODS = [7, 19, 31, 43].map((hour) => ({
  key: `meal${hour}`,
  date: `day${Math.floor(hour / 24)}`,
  start: (hour - 6) * HOUR_MS,
  dueAt: hour * HOUR_MS,
  end: (hour + 6) * HOUR_MS,
  lateAt: (hour + 6) * HOUR_MS,
  lateUntil: (hour + 12) * HOUR_MS,
  required: true,
}));
const BREAKFAST_CHECK = { tapId: "first", at: 7 * HOUR_MS, period: MEAL_PERIODS[0], alsoBy: [] };

function listStatuses(hour, task = {}, taps = []) {
  const today = `day${Math.floor(hour / 24)}`;
  const { rows } = getTaskView({
    taskId: "feed",
    task,
    agenda: { periods: MEAL_PERIODS },
    taps,
    now: hour * HOUR_MS,
    today,
  });
  return rows.map(({ period, status }) => `${period.key} ${status}`);
}

test("a period that ended unchecked is late until the next is due", () => {
  expect(listStatuses(8)).toEqual(["meal7 due", "meal19 upcoming"]);
  expect(listStatuses(13)).toEqual(["meal7 late", "meal19 upcoming"]);
  expect(listStatuses(19)).toEqual(["meal7 missed", "meal19 due"]);
  expect(listStatuses(26)).toEqual(["meal19 late", "meal31 upcoming", "meal43 upcoming"]);
  expect(listStatuses(31)).toEqual(["meal31 due", "meal43 upcoming"]);
});

test("a late tap closes the period that it names, and keeps that row", () => {
  const tap = createTap({ tapId: "late", at: 26 * HOUR_MS, details: { periodKey: "meal19" } });
  expect(listStatuses(26, {}, [tap])).toEqual(["meal19 done", "meal31 upcoming", "meal43 upcoming"]);
});

test.for(["checked", "already_done"])(
  "the result %s applies only until the snapshot reaches its revision",
  (status) => {
    const taps = [createTap({ tapId: "first", status, check: BREAKFAST_CHECK, revision: 5 })];
    expect(listStatuses(8, { recent: [], revision: 4 }, taps)[0]).toBe("meal7 done");
    expect(listStatuses(8, { recent: [], revision: 6 }, taps)[0]).toBe("meal7 due");
  },
);

test("a result stored by release 0.1.0, which has no revision, never applies", () => {
  const taps = [createTap({ tapId: "second", status: "already_done", check: BREAKFAST_CHECK })];
  expect(listStatuses(8, {}, taps)[0]).toBe("meal7 due");
});

test("a waiting tap that the snapshot already contains is not counted twice", () => {
  const taps = [createTap({ tapId: "first", at: 7 * HOUR_MS, details: { offline: true } })];
  expect(listStatuses(8, { recent: [BREAKFAST_CHECK] }, taps)[0]).toBe("meal7 done");
});

test("a claim needs only plain periods, and ignores the taps of other documents", () => {
  const input = {
    taskId: "clinics/a/medications/b",
    task: {},
    agenda: { periods: [{ key: "k", start: 0, end: 9 }] },
    now: 5,
  };
  const getStatus = (taskId) =>
    getTaskView({ ...input, taps: [createTap({ taskId, at: 5 })] }).rows[0].status;
  expect([getStatus(input.taskId), getStatus("clinics/a/medications/c")]).toEqual(["done", "due"]);
});
