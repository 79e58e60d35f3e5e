/** The task form's values, and their initial state for a stored task. */
import type { Repeat, Schedule, Task } from "@dibs/client";
import { type GapUnit, MONTHS_PER_YEAR, splitGap } from "@/entities/task/describe";
import { WEEKDAYS } from "@/lib/time";

/** Numbers are kept as typed, and "" means that a value is not set. */
export interface ScheduleFormValues {
  /** `yearly` is stored as a monthly schedule whose `every` is a multiple of 12. */
  repeat: Repeat | "yearly";
  every: string;
  anchor: string;
  repeatDay: string;
  weekOfMonth: string;
  weekday: string;
  weekdays: number[];
  slots: string[];
  onDays: string;
  offDays: string;
  maxPerDay: string;
  startDate: string;
  endDate: string;
}

export interface TaskFormValues extends ScheduleFormValues {
  title: string;
  subject: string;
  instructions: string;
  remindAt: string;
  urgent: boolean;
  gap: string;
  gapUnit: GapUnit;
  pausedFrom: string;
  pausedUntil: string;
  assignees: string[];
  count: string;
  perCheck: string;
  warnAt: string;
}

const formatNumber = (value: number | null | undefined) => String(value ?? "");

function isYearly({ repeat, every, repeatDay, weekOfMonth, startDate }: Schedule): boolean {
  const isOnStartDay = !weekOfMonth && (!repeatDay || repeatDay === Number(startDate.slice(8)));
  return repeat === "monthly" && every % MONTHS_PER_YEAR === 0 && isOnStartDay;
}

export function getScheduleFormValues(schedule?: Schedule): ScheduleFormValues {
  return {
    repeat: schedule?.repeat ?? "daily",
    every: String(schedule?.every ?? 1),
    ...(schedule &&
      isYearly(schedule) && { repeat: "yearly", every: String(schedule.every / MONTHS_PER_YEAR) }),
    anchor: schedule?.anchor ?? "",
    repeatDay: formatNumber(schedule?.repeatDay),
    weekOfMonth: formatNumber(schedule?.weekOfMonth),
    weekday: String(schedule?.weekday ?? 1),
    weekdays: schedule?.weekdays ?? WEEKDAYS,
    slots: schedule?.slots ?? [],
    onDays: formatNumber(schedule?.cycle?.onDays),
    offDays: formatNumber(schedule?.cycle?.offDays),
    maxPerDay: formatNumber(schedule?.maxPerDay),
    startDate: schedule?.startDate ?? "",
    endDate: schedule?.endDate ?? "",
  };
}

/** A pause that has ended by the local date `today` is omitted. */
export function getFormValues(task: Task | undefined, today: string): TaskFormValues {
  const [gap, gapUnit] = task?.minGapMinutes
    ? splitGap(task.minGapMinutes)
    : [task?.minGapMinutes, "hour" as const];
  const pause = task?.pausedUntil && task.pausedUntil > today ? task : undefined;
  const stock = task?.stock;
  return {
    ...getScheduleFormValues(task?.schedule),
    title: task?.title ?? "",
    subject: task?.subject ?? "",
    instructions: task?.instructions ?? "",
    remindAt: task?.remindAt ?? "",
    urgent: task?.urgent ?? false,
    gap: formatNumber(gap),
    gapUnit,
    pausedFrom: pause?.pausedFrom ?? "",
    pausedUntil: pause?.pausedUntil ?? "",
    assignees: task?.assignees ?? [],
    count: formatNumber(stock && Math.max(0, stock.count)),
    perCheck: String(stock?.perCheck ?? 1),
    warnAt: formatNumber(stock?.warnAt),
  };
}

export const hasSlots = ({ repeat, slots }: ScheduleFormValues): boolean =>
  repeat === "daily" && slots.length > 0;
