import type { Task, TaskPeriod } from "@dibs/client";
import { describePeriod, getPeriodDates } from "@/entities/task/describe";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { getZoneFormat } from "@/lib/i18n/format";
import type { Language } from "@/lib/i18n/language";
import type { Card } from "./cards";

export const listTaskLabels = (tasks: Task[]): string => tasks.map(getTaskLabel).join(", ");

const LOCAL_TIME_LABELS = {
  en: (time: string) => `${time} local time`,
  ko: (time: string) => `현지 시각 ${time}`,
};

const START_LABELS = {
  en: (start: string) => `from ${start}`,
  ko: (start: string) => `${start}부터`,
};

/** Returns a slot of today as its time, and any other period as its dates. */
export function getPeriodLabel(language: Language, period: TaskPeriod, card: Card): string {
  const { task, today, view } = card;
  const { first, slot } = getPeriodDates(period);
  const label = slot && first === today ? slot : describePeriod(language, period);
  const format = getZoneFormat(language, task.timeZone);
  // After a move west, one date can have two periods, or the same slot in both zones.
  if (!slot) {
    const isAmbiguous = view.rows.some(
      (row) => row.period.key !== period.key && describePeriod(language, row.period) === label,
    );
    return isAmbiguous ? `${label} (${START_LABELS[language](format.dayAndTime(period.start))})` : label;
  }
  if (period.dueAt === undefined) return label;
  const localTime = format.time(period.dueAt);
  return localTime === slot ? label : `${label} (${LOCAL_TIME_LABELS[language](localTime)})`;
}
