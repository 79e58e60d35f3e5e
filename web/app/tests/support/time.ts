import { DAY_MS, HOUR_MS } from "../../src/lib/time.ts";

export { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/lib/time.ts";

/** Returns a fixed-offset zone whose current local hour is `hour`, so that no test crosses midnight by accident. */
export function createZoneAtHour(hour: number) {
  const offsetHours = ((hour - new Date().getUTCHours() + 36) % 24) - 12;
  const formatLocal = (instant: number) => new Date(instant + offsetHours * HOUR_MS).toISOString();
  const formatDate = (instant = Date.now()) => formatLocal(instant).slice(0, 10);
  return {
    name: `Etc/GMT${offsetHours > 0 ? "-" : "+"}${Math.abs(offsetHours)}`,
    formatDate,
    formatTime: (instant: number) => formatLocal(instant).slice(11, 16),
    getInstant: (daysAgo: number, time: string) =>
      Date.parse(`${formatDate(Date.now() - daysAgo * DAY_MS)}T${time}Z`) - offsetHours * HOUR_MS,
  };
}
