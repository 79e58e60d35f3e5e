import { addDays, DAY_MS } from "@/lib/time";

/** Local dates, both inclusive. */
export interface DateRange {
  from: string;
  to: string;
}

/** True if `text` is an existing date from 1900 to 2999, formatted as `YYYY-MM-DD`. */
export function isValidDate(text: string): boolean {
  return (
    /^(19|2\d)\d\d-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text
  );
}

export const containsDate = ({ from, to }: DateRange, date: string): boolean => from <= date && date <= to;

export const countDays = ({ from, to }: DateRange): number =>
  (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;

export function listDates(range: DateRange): string[] {
  return Array.from({ length: countDays(range) }, (_, index) => addDays(range.from, index));
}

/** Returns the first date of the month that is `months` after the month of `date`. */
export function getMonthStart(date: string, months = 0): string {
  const first = new Date(`${date.slice(0, 7)}-01`);
  first.setUTCMonth(first.getUTCMonth() + months);
  return first.toISOString().slice(0, 10);
}

export function getMonthRange(date: string): DateRange {
  return { from: getMonthStart(date), to: addDays(getMonthStart(date, 1), -1) };
}

/** Returns the ISO weekday of `date`: 1 is Monday. */
export const getWeekday = (date: string): number => new Date(date).getUTCDay() || 7;
