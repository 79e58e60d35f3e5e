import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/time";
import type { Language } from "./language";

export type Format = ReturnType<typeof createFormat>;

function createFormat(language: Language, timeZone: string) {
  const createFormatter = (options: Intl.DateTimeFormatOptions, locale: string = language) => {
    let cachedFormatter: Intl.DateTimeFormat | undefined;
    return (instant: number) =>
      (cachedFormatter ??= new Intl.DateTimeFormat(locale, { timeZone, ...options })).format(instant);
  };
  const time = createFormatter({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" }, "en-GB");
  const day = createFormatter({ month: "short", day: "numeric", weekday: "short" });
  // The sv-SE short date format is ISO 8601.
  const date = createFormatter({ dateStyle: "short" }, "sv-SE");
  const dayAndTime = (instant: number) => `${day(instant)} ${time(instant)}`;
  const localDateTime = (instant: number) => `${date(instant)}T${time(instant)}`;
  const getOffsetMs = (instant: number) => Date.parse(`${localDateTime(instant)}Z`) - instant;
  let zoneNameFormatter: Intl.DateTimeFormat | undefined;
  const relative = new Intl.RelativeTimeFormat(language);

  return {
    time,
    day,
    date,
    dayAndTime,
    /** Formats an instant as the value of a `datetime-local` input. */
    localDateTime,
    parseLocalDateTime(localText: string): number {
      const asUtc = Date.parse(`${localText}Z`);
      return asUtc - getOffsetMs(asUtc - getOffsetMs(asUtc));
    },
    longDay: createFormatter({ month: "long", day: "numeric", weekday: "long" }),
    fullDate: createFormatter({ dateStyle: "medium" }),
    month: createFormatter({ year: "numeric", month: "long" }),
    weekday: createFormatter({ weekday: "short" }),
    zoneName: (instant: number) =>
      (zoneNameFormatter ??= new Intl.DateTimeFormat(language, { timeZone, timeZoneName: "shortGeneric" }))
        .formatToParts(instant)
        .find(({ type }) => type === "timeZoneName")?.value ?? timeZone,
    /** Omits the date if `instant` and `now` have the same local date. */
    timeOrDateTime: (instant: number, now: number) =>
      date(instant) === date(now) ? time(instant) : dayAndTime(instant),
    relativeTime(instant: number, now: number): string {
      const elapsed = now - instant;
      if (elapsed < MINUTE_MS) return language === "ko" ? "방금" : "just now";
      if (elapsed < HOUR_MS) return relative.format(-Math.floor(elapsed / MINUTE_MS), "minute");
      if (elapsed < DAY_MS) return relative.format(-Math.floor(elapsed / HOUR_MS), "hour");
      return relative.format(-Math.floor(elapsed / DAY_MS), "day");
    },
  };
}

const formatCache = new Map<string, Format>();

/** Returns formatters for `language` and `timeZone`, memoized because an Intl formatter is slow to construct. */
export function getZoneFormat(language: Language, timeZone: string): Format {
  const key = `${language} ${timeZone}`;
  const format = formatCache.get(key) ?? createFormat(language, timeZone);
  formatCache.set(key, format);
  return format;
}

/** Returns UTC formatters, for calendar dates parsed as `Date.parse("2027-01-04")`. */
export function getDateFormat(language: Language): Format {
  return getZoneFormat(language, "UTC");
}

/** `weekday` is the ISO weekday: 1 is Monday. */
export function getWeekdayName(language: Language, weekday: number): string {
  return getDateFormat(language).weekday(Date.UTC(2024, 0, weekday));
}
