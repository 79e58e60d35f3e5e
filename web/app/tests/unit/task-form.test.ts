import type { Schedule, Task } from "@dibs/client";
import { expect, test } from "vitest";
import {
  getFormValues,
  getScheduleFormValues,
  type TaskFormValues,
} from "../../src/features/task-form/formValues.ts";
import { buildSchedule, buildTaskChanges } from "../../src/features/task-form/taskArguments.ts";

test.each<Omit<Schedule, "startDate">>([
  {
    repeat: "daily",
    every: 1,
    slots: ["07:00", "19:00"],
    weekdays: [1, 3],
    cycle: { onDays: 21, offDays: 7 },
  },
  { repeat: "daily", every: 30, anchor: "completion", endDate: "2027-12-31" },
  { repeat: "weekly", every: 2, repeatDay: 7 },
  { repeat: "monthly", every: 12, weekOfMonth: -1, weekday: 6 },
  { repeat: "monthly", every: 12, repeatDay: 31 },
  { repeat: "monthly", every: 24, anchor: "completion" },
  { repeat: "as_needed", every: 1, maxPerDay: 3 },
])("%j is unchanged by a round trip through the form", (settings) => {
  const schedule = { ...settings, startDate: "2027-01-04" };
  expect(buildSchedule(getScheduleFormValues(schedule))).toEqual(schedule);
});

const TASK = {
  title: "Pill",
  schedule: { repeat: "daily", every: 1, startDate: "2027-01-04" },
  remindAt: "08:00",
  minGapMinutes: 360,
  assignees: ["mom"],
  stock: { count: 10, perCheck: 1, warnAt: 2 },
} as Task;

test.each<[Partial<TaskFormValues>, object]>([
  [{ title: "Tablet" }, { title: "Tablet" }],
  [{ perCheck: "0.5" }, { stock: { perCheck: 0.5, warnAt: 2 } }],
  [{ count: "" }, { stock: "" }],
  [{ gap: "0" }, { minGapMinutes: 0 }],
  [{ gap: "" }, { minGapMinutes: "" }],
  [{ repeat: "as_needed" }, { schedule: { repeat: "as_needed", every: 1 }, remindAt: "", assignees: [] }],
])("the edit %j sends only %j", (edits, expected) => {
  expect(buildTaskChanges({ ...getFormValues(TASK, "2027-01-07"), ...edits }, edits)).toEqual(expected);
});
