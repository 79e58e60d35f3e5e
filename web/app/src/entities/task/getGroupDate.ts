import { type Format } from "@/lib/i18n/format";
import { addDays } from "@/lib/time";

/** Returns the date of the group's day that contains `instant`. A day starts at the local time `dayStartsAt`. */
export function getGroupDate(format: Format, dayStartsAt: string, instant: number): string {
  return addDays(format.date(instant), format.time(instant) < dayStartsAt ? -1 : 0);
}
