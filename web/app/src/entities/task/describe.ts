/** Formats schedules, periods and gaps as localized text. */
import type { Schedule } from "@dibs/client";
import { getDateFormat, getWeekdayName } from "@/lib/i18n/format";
import type { Language } from "@/lib/i18n/language";
import { addDays, DAY_MS } from "@/lib/time";
import { SCHEDULE_MESSAGES } from "./messages";

export const MONTHS_PER_YEAR = 12;

const UNIT_BY_REPEAT = { daily: "day", weekly: "week", monthly: "month" } as const;

export function describeSchedule(language: Language, schedule: Omit<Schedule, "startDate">): string {
  const messages = SCHEDULE_MESSAGES[language];
  const { repeat, every, weekdays, cycle, weekOfMonth, weekday } = schedule;
  if (repeat === "as_needed") return messages.asNeeded(schedule.maxPerDay);
  const isYearly = repeat === "monthly" && every % MONTHS_PER_YEAR === 0;
  const [count, unit] = isYearly
    ? [every / MONTHS_PER_YEAR, "year" as const]
    : [every, UNIT_BY_REPEAT[repeat]];
  const duration = count.toLocaleString(language, { style: "unit", unit, unitDisplay: "long" });
  if (schedule.anchor === "completion") return messages.afterCompletion(duration);
  const interval = count === 1 ? messages.everyUnit[unit] : messages.everyDuration(duration);
  if (weekOfMonth && weekday)
    return messages.onWeekOfMonth(
      interval,
      messages.weeksOfMonth[weekOfMonth] ?? "",
      getLongWeekdayName(language, weekday),
    );
  const dayRestrictions = [
    cycle && messages.cycle(cycle.onDays, cycle.offDays),
    weekdays?.map((day) => getWeekdayName(language, day)).join(" "),
  ].filter(Boolean);
  return dayRestrictions.length > 0 ? dayRestrictions.join(" · ") : interval;
}

/** `weekday` is the ISO weekday: 1 is Monday. */
export function getLongWeekdayName(language: Language, weekday: number): string {
  return new Date(2024, 0, weekday).toLocaleDateString(language, { weekday: "long" });
}

interface PeriodBounds {
  key: string;
  start: number;
  /** Null for a period that stays open until it is done. */
  end: number | null;
}

/** Returns the first and last local dates of a period, derived from its key and duration. */
export function getPeriodDates({ key, start, end }: PeriodBounds): {
  first: string;
  last: string;
  slot?: string;
} {
  const first = key.slice(0, 10);
  if (key[10] === "T") return { first, last: first, slot: `${key.slice(11, 13)}:${key.slice(13, 15)}` };
  return { first, last: addDays(first, Math.max(0, Math.round(((end ?? start) - start) / DAY_MS) - 1)) };
}

export function describePeriod(language: Language, period: PeriodBounds): string {
  const { first, last, slot } = getPeriodDates(period);
  return describeDates(language, first, last, slot);
}

export function describeDates(language: Language, first: string, last: string, slot?: string | null): string {
  const { day, fullDate } = getDateFormat(language);
  // Without their years, the ends of a yearly period would read as adjacent days.
  const formatDay = last > addDays(first, 180) ? fullDate : day;
  const [firstDay, lastDay] = [formatDay(Date.parse(first)), formatDay(Date.parse(last))];
  if (slot) return `${firstDay} ${slot}`;
  return first === last ? firstDay : `${firstDay} – ${lastDay}`;
}

export const MINUTES_PER_GAP_UNIT = { day: 1440, hour: 60, minute: 1 };
export type GapUnit = keyof typeof MINUTES_PER_GAP_UNIT;

export function splitGap(minutes: number): [amount: number, unit: GapUnit] {
  const unit =
    minutes % MINUTES_PER_GAP_UNIT.day === 0
      ? "day"
      : minutes % MINUTES_PER_GAP_UNIT.hour === 0
        ? "hour"
        : "minute";
  return [minutes / MINUTES_PER_GAP_UNIT[unit], unit];
}

export function describeGap(language: Language, minutes: number): string {
  const [amount, unit] = splitGap(minutes);
  return amount.toLocaleString(language, { style: "unit", unit, unitDisplay: "long" });
}
