import { MAX_GAP_MINUTES } from "@dibs/client";
import { type GapUnit, MINUTES_PER_GAP_UNIT } from "@/entities/task/describe";
import type { FormState } from "@/lib/useFormState";
import { Input, Select } from "@/ui/Field";
import type { TaskFormValues } from "./formValues";
import { useMessages } from "./messages";

export function GapFields({ form: { values, bindField, edit } }: { form: FormState<TaskFormValues> }) {
  const messages = useMessages();
  return (
    <div className="stack compact">
      <div className="field-grid">
        <Input
          label={messages.gap}
          type="number"
          min={0}
          max={MAX_GAP_MINUTES / MINUTES_PER_GAP_UNIT[values.gapUnit]}
          step="any"
          {...bindField("gap")}
        />
        <Select
          label={messages.unit}
          options={Object.entries(messages.units)}
          value={values.gapUnit}
          onChange={(unit) => edit({ gapUnit: unit as GapUnit })}
        />
      </div>
      <p className="muted">{values.repeat === "as_needed" ? messages.asNeededGapHint : messages.gapHint}</p>
    </div>
  );
}
