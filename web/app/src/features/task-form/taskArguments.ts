/** Converts the form's values to the arguments of `createTask` and `updateTask`. */
import type { ScheduleInput, UpdateTask } from "@dibs/client";
import { MINUTES_PER_GAP_UNIT, MONTHS_PER_YEAR } from "@/entities/task/describe";
import { WEEKDAYS } from "@/lib/time";
import { getScheduleFormValues, hasSlots, type ScheduleFormValues, type TaskFormValues } from "./formValues";

type TaskChanges = Omit<UpdateTask, "taskId">;
type FieldName = keyof TaskFormValues;

/** The form fields that each argument is built from. */
const FIELDS_BY_ARGUMENT: Record<string, FieldName[] | undefined> = {
  schedule: Object.keys(getScheduleFormValues()) as FieldName[],
  minGapMinutes: ["gap", "gapUnit"],
  stock: ["count", "perCheck", "warnAt"],
};

const parseNumber = (text: string) => (text ? Number(text) : undefined);

/** Includes only the values whose fields the form displays for `values.repeat`. */
export function buildSchedule(values: ScheduleFormValues) {
  const { repeat, weekdays, slots, onDays, offDays, weekOfMonth } = values;
  const dates = { startDate: values.startDate || undefined, endDate: values.endDate || undefined };
  if (repeat === "as_needed") return { repeat, every: 1, maxPerDay: parseNumber(values.maxPerDay), ...dates };
  const anchor = values.anchor ? ("completion" as const) : undefined;
  const common = { every: Number(values.every || 1), anchor, ...dates };
  if (repeat === "yearly")
    return { ...common, repeat: "monthly" as const, every: common.every * MONTHS_PER_YEAR };
  if (repeat === "daily") {
    return {
      ...common,
      repeat,
      weekdays: weekdays.length < WEEKDAYS.length ? weekdays.toSorted() : undefined,
      slots: slots.length > 0 ? slots : undefined,
      cycle: onDays && offDays ? { onDays: Number(onDays), offDays: Number(offDays) } : undefined,
    };
  }
  if (anchor) return { ...common, repeat };
  return repeat === "monthly" && weekOfMonth
    ? { ...common, repeat, weekOfMonth: Number(weekOfMonth), weekday: Number(values.weekday) }
    : { ...common, repeat, repeatDay: parseNumber(values.repeatDay) };
}

/** Returns every setting. A setting that is empty or not displayed has the value that clears it. */
export function buildTaskSettings(
  values: TaskFormValues,
): TaskChanges & { title: string; schedule: ScheduleInput } {
  const { title, subject, instructions, urgent, gap, pausedFrom, pausedUntil, count } = values;
  const isAsNeeded = values.repeat === "as_needed";
  return {
    title,
    subject,
    instructions,
    urgent,
    pausedFrom,
    pausedUntil,
    schedule: buildSchedule(values),
    remindAt: isAsNeeded || hasSlots(values) ? "" : values.remindAt,
    assignees: isAsNeeded ? [] : values.assignees,
    minGapMinutes: gap ? Math.round(Number(gap) * MINUTES_PER_GAP_UNIT[values.gapUnit]) : "",
    stock: count
      ? {
          count: Number(count),
          perCheck: Number(values.perCheck || 1),
          warnAt: parseNumber(values.warnAt) ?? "",
        }
      : "",
  };
}

/** Returns only the settings that `edits` affects, so that concurrent changes to the others are kept. */
export function buildTaskChanges(values: TaskFormValues, edits: Partial<TaskFormValues>): TaskChanges {
  const settings = buildTaskSettings(values);
  const changes: TaskChanges = Object.fromEntries(
    Object.entries(settings).filter(([name]) =>
      (FIELDS_BY_ARGUMENT[name] ?? [name]).some((field) => field in edits),
    ),
  );
  // The server keeps an omitted `startDate` and `count`. A dose may lower `count` while the form is open.
  if (changes.schedule && !edits.startDate) changes.schedule = { ...changes.schedule, startDate: undefined };
  if (changes.stock && !edits.count) changes.stock = { ...changes.stock, count: undefined };
  if (edits.repeat === "as_needed") Object.assign(changes, { remindAt: "", assignees: [] });
  if ("pausedFrom" in edits || "pausedUntil" in edits)
    Object.assign(changes, { pausedFrom: values.pausedFrom, pausedUntil: values.pausedUntil });
  return changes;
}
