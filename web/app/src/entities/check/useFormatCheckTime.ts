import { useGroup } from "@/entities/group/context";
import { getZoneFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";

/** Formats a time in the zone in which its check was made, and names that zone if the group has left it. */
export function useFormatCheckTime(timeZone: string | undefined): (instant: number, now: number) => string {
  const { group } = useGroup();
  const format = getZoneFormat(useLanguage(), timeZone ?? group.timeZone);
  return (instant, now) =>
    timeZone && timeZone !== group.timeZone
      ? `${format.dayAndTime(instant)} (${format.zoneName(instant)})`
      : format.timeOrDateTime(instant, now);
}
