import { getErrorField, LocalizedError } from "@/lib/errors/describeError";
import type { TaskFormValues } from "./formValues";
import type { useMessages } from "./messages";

/** If the server rejected `values` as contradictory, returns an error for the field that resolves the conflict. */
export function localizeTaskError(
  error: unknown,
  values: TaskFormValues,
  { conflicts }: ReturnType<typeof useMessages>,
): unknown {
  const field = getErrorField(error) ?? "";
  if (/^schedule\.(anchor|every|slots|weekdays|cycle)$/.test(field)) {
    if (values.anchor) return new LocalizedError(conflicts.anchor, "anchor");
    if (Number(values.every) !== 1) return new LocalizedError(conflicts.every, "every");
    if (field === "schedule.weekdays") return new LocalizedError(conflicts.cycle, "onDays");
  }
  if (field === "minGapMinutes" && values.repeat === "as_needed")
    return new LocalizedError(conflicts.gap, "gap");
  if (field === "pausedFrom" || field === "pausedUntil")
    return new LocalizedError(conflicts.pause, "pausedUntil");
  if (field.startsWith("stock.")) return new LocalizedError(conflicts.quantity, field);
  return error;
}
