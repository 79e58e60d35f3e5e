import { MAX_DOSES_PER_DAY } from "@dibs/client";
import { getLongWeekdayName, MONTHS_PER_YEAR } from "@/entities/task/describe";
import { SCHEDULE_MESSAGES } from "@/entities/task/messages";
import { getWeekdayName } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { WEEKDAYS } from "@/lib/time";
import type { FormState } from "@/lib/useFormState";
import { Input, Select, Toggle } from "@/ui/Field";
import { RadioGroup, CheckboxGroup } from "@/ui/OptionGroup";
import { Disclosure } from "./Disclosure";
import { hasSlots, type TaskFormValues } from "./formValues";
import { GapFields } from "./GapFields";
import { useMessages } from "./messages";
import { REPEAT_DEFAULTS } from "./presets";
import { SlotFields } from "./SlotFields";

const MAX_INTERVAL = 366;
const DAYS_OF_MONTH = Array.from({ length: 31 }, (_, index) => index + 1);
const WEEK_OPTION_PREFIX = "week:";

interface Props {
  form: FormState<TaskFormValues>;
}

/** `isNewTask` makes the start date optional. */
export function ScheduleFields({ form, isNewTask }: Props & { isNewTask: boolean }) {
  const messages = useMessages();
  const { values, bindField, edit } = form;
  const { repeat } = values;
  const startDateInput = (
    <Input
      label={repeat === "yearly" ? messages.firstDueDate : messages.startDate}
      type="date"
      required={!isNewTask}
      {...bindField("startDate")}
    />
  );

  return (
    <>
      <RadioGroup
        label={messages.repeat}
        options={Object.entries(messages.repeats) as [typeof repeat, string][]}
        value={repeat}
        onChange={(selectedRepeat) => edit({ ...REPEAT_DEFAULTS, repeat: selectedRepeat })}
      />
      {repeat === "daily" && (
        <Toggle
          label={messages.multipleSlots}
          hint={messages.multipleSlotsHint}
          checked={hasSlots(values)}
          onChange={(enabled) => edit({ slots: enabled ? ["08:00", "20:00"] : [] })}
        />
      )}
      {hasSlots(values) && <SlotFields {...bindField("slots")} />}
      {(repeat === "weekly" || repeat === "monthly") && !values.anchor && <RepeatDayFields form={form} />}
      {repeat === "yearly" && startDateInput}
      {repeat === "as_needed" && (
        <>
          <GapFields form={form} />
          <Input
            label={messages.maxPerDay}
            type="number"
            min={1}
            max={MAX_DOSES_PER_DAY}
            {...bindField("maxPerDay")}
          />
        </>
      )}
      {repeat !== "as_needed" && !hasSlots(values) && (
        <Input label={messages.remindAt} hint={messages.remindHint} type="time" {...bindField("remindAt")} />
      )}
      <div>
        <IntervalFields form={form} />
        <Disclosure
          title={repeat === "as_needed" ? messages.datesSection : messages.gapAndDatesSection}
          initiallyOpen={!!values.endDate || (!!values.gap && repeat !== "as_needed")}
        >
          {repeat !== "as_needed" && <GapFields form={form} />}
          <div className="field-grid">
            {repeat !== "yearly" && startDateInput}
            <Input label={messages.endDate} type="date" {...bindField("endDate")} />
          </div>
        </Disclosure>
      </div>
    </>
  );
}

/** Selects the day of the week, the day of the month, or a weekday in one week of the month. */
function RepeatDayFields({ form: { values, bindField, edit } }: Props) {
  const messages = useMessages();
  const language = useLanguage();
  const weekdayOptions = WEEKDAYS.map((day): [string, string] => [
    String(day),
    getLongWeekdayName(language, day),
  ]);
  const monthlyOptions = [
    ...Object.entries(SCHEDULE_MESSAGES[language].weeksOfMonth).map(([week, ordinal]): [string, string] => [
      WEEK_OPTION_PREFIX + week,
      messages.weekOfMonth(ordinal),
    ]),
    ...DAYS_OF_MONTH.map((day): [string, string] => [String(day), messages.dayOfMonth(day)]),
  ];
  const selectOption = (option: string) =>
    edit(
      option.startsWith(WEEK_OPTION_PREFIX)
        ? { repeatDay: "", weekOfMonth: option.slice(WEEK_OPTION_PREFIX.length) }
        : { repeatDay: option, weekOfMonth: "" },
    );
  return (
    <div className="field-grid">
      <Select
        name="repeatDay"
        label={messages.repeatDay}
        options={[
          ["", messages.sameAsStart],
          ...(values.repeat === "weekly" ? weekdayOptions : monthlyOptions),
        ]}
        value={values.weekOfMonth ? WEEK_OPTION_PREFIX + values.weekOfMonth : values.repeatDay}
        onChange={selectOption}
      />
      {values.weekOfMonth && (
        <Select label={messages.weekday} options={weekdayOptions} {...bindField("weekday")} />
      )}
    </div>
  );
}

function IntervalFields({ form: { values, bindField } }: Props) {
  const messages = useMessages();
  const language = useLanguage();
  const { repeat, onDays, offDays } = values;
  if (repeat === "as_needed") return null;
  const hasCycle = !!(onDays || offDays);
  const cycleInputProps = { type: "number", min: 1, max: MAX_INTERVAL, required: hasCycle };
  return (
    <Disclosure
      title={repeat === "daily" ? messages.intervalAndDaysSection : messages.intervalSection}
      initiallyOpen={
        values.every !== "1" || !!values.anchor || hasCycle || values.weekdays.length < WEEKDAYS.length
      }
    >
      <div className="field-grid">
        <Input
          label={messages.every[repeat]}
          type="number"
          required
          min={1}
          max={repeat === "yearly" ? Math.floor(MAX_INTERVAL / MONTHS_PER_YEAR) : MAX_INTERVAL}
          {...bindField("every")}
        />
        <Select
          label={messages.anchor}
          options={[
            ["", messages.calendarAnchor],
            ["completion", messages.completionAnchor],
          ]}
          {...bindField("anchor")}
        />
      </div>
      {repeat === "daily" && (
        <>
          <CheckboxGroup
            label={messages.weekdays}
            options={WEEKDAYS.map((day) => [day, getWeekdayName(language, day)])}
            {...bindField("weekdays")}
          />
          <div className="stack compact">
            <div className="field-grid">
              <Input label={messages.onDays} {...cycleInputProps} {...bindField("onDays")} />
              <Input label={messages.offDays} {...cycleInputProps} {...bindField("offDays")} />
            </div>
            <p className="muted">{messages.cycleHint}</p>
          </div>
        </>
      )}
    </Disclosure>
  );
}
