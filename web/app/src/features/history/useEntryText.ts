import type { Dose, HistoryEntry } from "@dibs/client";
import { useCheckMessages } from "@/entities/check/messages";
import { useGroup } from "@/entities/group/context";
import { describeDates } from "@/entities/task/describe";
import { getZoneFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { useMessages } from "./messages";

export type EntryTap = Omit<Dose, "date" | "time">;

/** Returns the entry's doses, or the skip that closed it. */
export function listTaps({ doses, check, timeZone }: HistoryEntry): EntryTap[] {
  return check && doses.length === 0
    ? [{ ...check, late: false, timeZone: check.timeZone ?? timeZone }]
    : doses;
}

/** Returns the formatters that the calendar, the feed and the report share. */
export function useEntryText() {
  const messages = useMessages();
  const checkMessages = useCheckMessages();
  const language = useLanguage();
  const groupTimeZone = useGroup().group.timeZone;

  return {
    /** Formats `at` in `timeZone`. Adds the date unless it is `impliedDate`, and the zone unless it is the group's. */
    describeTime: (at: number, timeZone: string, impliedDate: string): string => {
      const format = getZoneFormat(language, timeZone);
      const time = format.date(at) === impliedDate ? format.time(at) : format.dayAndTime(at);
      return timeZone === groupTimeZone ? time : `${time} (${format.zoneName(at)})`;
    },
    /** Returns "" for a period that is one whole day. */
    describeEntryPeriod: ({ period, slot, firstDate, lastDate }: HistoryEntry): string => {
      const dates =
        lastDate === null
          ? messages.dueSince(describeDates(language, firstDate, firstDate))
          : firstDate !== lastDate && describeDates(language, firstDate, lastDate);
      return [slot ?? dates, period.extra && messages.outsideSchedule].filter(Boolean).join(" · ");
    },
    describeFlags: (tap: Pick<Dose, "byName" | "enteredByName" | "logged" | "tooClose">): string => {
      return [
        tap.enteredByName !== tap.byName && checkMessages.enteredBy(tap.enteredByName),
        tap.logged && checkMessages.logged,
        tap.tooClose && checkMessages.tooClose,
      ]
        .filter(Boolean)
        .join(" · ");
    },
  };
}
