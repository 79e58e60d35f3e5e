import { WEEKDAYS } from "@/lib/time";
import type { TaskFormValues } from "./formValues";

/** The values of the schedule fields after another repeat is selected. */
export const REPEAT_DEFAULTS = {
  every: "1",
  repeatDay: "",
  weekOfMonth: "",
} satisfies Partial<TaskFormValues>;

const DEFAULTS = {
  ...REPEAT_DEFAULTS,
  anchor: "",
  weekdays: WEEKDAYS,
  slots: [],
  onDays: "",
  offDays: "",
  remindAt: "",
  urgent: false,
};

export const PRESETS = {
  meals: { ...DEFAULTS, repeat: "daily", slots: ["07:00", "19:00"] },
  medicine: { ...DEFAULTS, repeat: "daily", remindAt: "08:00", urgent: true },
  preventive: { ...DEFAULTS, repeat: "monthly", anchor: "completion", remindAt: "09:00" },
  // The gap and the daily maximum come from the prescription, so they have no default.
  asNeeded: { ...DEFAULTS, repeat: "as_needed" },
  chore: { ...DEFAULTS, repeat: "weekly" },
} satisfies Record<string, Partial<TaskFormValues>>;

export type PresetName = keyof typeof PRESETS;
