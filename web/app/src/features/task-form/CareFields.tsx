import { MAX_NOTE_CHARACTERS, MAX_STOCK_AMOUNT } from "@dibs/client";
import { useGroup } from "@/entities/group/context";
import { addDays } from "@/lib/time";
import type { FormState } from "@/lib/useFormState";
import { Input, Toggle } from "@/ui/Field";
import { Disclosure } from "./Disclosure";
import type { TaskFormValues } from "./formValues";
import { useMessages } from "./messages";

interface Props {
  form: FormState<TaskFormValues>;
}

/** The collapsed settings that are not part of the schedule. */
export function CareFields({ form, today }: Props & { today: string }) {
  const messages = useMessages();
  const { values, bindField } = form;
  const isAsNeeded = values.repeat === "as_needed";
  return (
    <div>
      <Disclosure title={messages.instructionsSection} initiallyOpen={!!values.instructions}>
        <Input
          label={messages.instructions}
          placeholder={messages.instructionsExample}
          maxLength={MAX_NOTE_CHARACTERS}
          autoComplete="off"
          {...bindField("instructions")}
        />
      </Disclosure>
      {!isAsNeeded && <AssigneeFields form={form} />}
      <StockFields form={form} />
      <Disclosure title={messages.pauseSection} initiallyOpen={!!values.pausedUntil}>
        <div className="field-grid">
          <Input
            label={messages.pausedFrom}
            hint={messages.pausedFromHint}
            type="date"
            {...bindField("pausedFrom")}
          />
          <Input
            label={messages.pausedUntil}
            type="date"
            required={!!values.pausedFrom}
            min={addDays(today, 1)}
            {...bindField("pausedUntil")}
          />
        </div>
      </Disclosure>
    </div>
  );
}

/** The order of selection is the order of the rotation. */
function AssigneeFields({ form: { values, edit } }: Props) {
  const messages = useMessages();
  const { members } = useGroup().group;
  const assignees = values.assignees.filter((uid) => uid in members);
  return (
    <Disclosure title={messages.assigneesSection} initiallyOpen={assignees.length > 0}>
      <p className="muted">{messages.assigneesHint}</p>
      <div>
        {Object.entries(members)
          .sort(([, a], [, b]) => a.name.localeCompare(b.name))
          .map(([uid, { name }]) => (
            <Toggle
              key={uid}
              label={name}
              checked={assignees.includes(uid)}
              onChange={(checked) =>
                edit({
                  assignees: checked ? [...assignees, uid] : assignees.filter((assignee) => assignee !== uid),
                })
              }
            />
          ))}
      </div>
      {assignees.length > 1 && <p role="status">{assignees.map((uid) => members[uid]?.name).join(" → ")}</p>}
    </Disclosure>
  );
}

function StockFields({ form: { values, edits, bindField } }: Props) {
  const messages = useMessages();
  const quantityProps = { type: "number", step: "any", min: 0, max: MAX_STOCK_AMOUNT };
  return (
    <Disclosure title={messages.stockSection} initiallyOpen={!!values.count}>
      <Input
        label={messages.stockCount}
        hint={messages.stockHint}
        required={!!(edits.warnAt || edits.perCheck)}
        {...quantityProps}
        {...bindField("count")}
      />
      <div className="field-grid">
        <Input label={messages.perCheck} {...quantityProps} {...bindField("perCheck")} />
        <Input label={messages.warnAt} {...quantityProps} {...bindField("warnAt")} />
      </div>
    </Disclosure>
  );
}
