import type { ComponentProps } from "react";
import { Select } from "./Field";

export const getDeviceTimeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** If `emptyLabel` is given, the first option has that label and an empty value. */
export function TimeZoneSelect({
  emptyLabel,
  ...props
}: Omit<ComponentProps<typeof Select>, "options"> & { emptyLabel?: string }) {
  const zones = new Set(
    [getDeviceTimeZone(), props.value, ...Intl.supportedValuesOf("timeZone")].filter(Boolean),
  );
  const options = [...zones].map((zone): [string, string] => [zone, zone.replaceAll("_", " ")]);
  return <Select {...props} options={emptyLabel ? [["", emptyLabel], ...options] : options} />;
}
