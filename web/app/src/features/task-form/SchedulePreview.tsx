import type { Task } from "@dibs/client";
import { useGroup } from "@/entities/group/context";
import { describeGap, describePeriod, describeSchedule } from "@/entities/task/describe";
import { describeError, getErrorReason } from "@/lib/errors/describeError";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useLanguage } from "@/lib/i18n/language";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { Button } from "@/ui/Button";
import { getScheduleFormValues, type TaskFormValues } from "./formValues";
import { useMessages } from "./messages";
import { buildSchedule } from "./taskArguments";

const PERIOD_COUNT = 4;
const DEBOUNCE_MS = 200;

/** Returns the open period of `task`, unless `schedule` differs from the task's and would move it. */
function listOpenPeriods(task: Task, schedule: ReturnType<typeof buildSchedule>) {
  const storedSchedule = buildSchedule(getScheduleFormValues(task.schedule));
  return task.openPeriod && JSON.stringify(schedule) === JSON.stringify(storedSchedule)
    ? [task.openPeriod]
    : [];
}

export function SchedulePreview({ values, task }: { values: TaskFormValues; task: Task | undefined }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const language = useLanguage();
  const { call } = useAccount();
  const { timeZone, dayStartsAt } = useGroup().group;
  // Incomplete and duplicate slots are omitted, because the user may still be typing.
  const slots = [...new Set(values.slots.filter(Boolean))];
  const schedule = buildSchedule({ ...values, slots: slots.length > 1 ? slots : [] });
  const args = { schedule, timeZone, dayStartsAt, count: PERIOD_COUNT };
  const { value, error, pending, retry } = useAsyncResult(
    JSON.stringify(args),
    async () => ({ schedule, ...(await call("previewSchedule", args)) }),
    DEBOUNCE_MS,
  );
  const isAsNeeded = value?.schedule.repeat === "as_needed";
  const followsCompletion = !!value && "anchor" in value.schedule && !!value.schedule.anchor;
  // `previewSchedule` knows no checks, so it counts a completion schedule from its start date.
  const periods =
    followsCompletion && task?.recent.length ? listOpenPeriods(task, value.schedule) : value?.periods;

  return (
    <section
      className="preview stack compact"
      aria-label={messages.preview}
      aria-live="polite"
      aria-busy={pending}
    >
      <h2>{messages.preview}</h2>
      {/* The form reports the cause at its field, on submission. */}
      {getErrorReason(error) === "invalid" && <p>{messages.invalidSchedule}</p>}
      {!!error && getErrorReason(error) !== "invalid" && (
        <div className="row">
          <p>{describeError(language, error)}</p>
          <Button onClick={retry}>{commonMessages.retry}</Button>
        </div>
      )}
      {value && <p className="muted">{describeSchedule(language, value.schedule)}</p>}
      {value?.periods.length === 0 && <p>{isAsNeeded ? messages.neverDue : messages.noPeriods}</p>}
      <ol className="row">
        {periods?.map((period) => (
          <li key={period.key}>{describePeriod(language, period)}</li>
        ))}
      </ol>
      {followsCompletion && <p className="muted">{messages.completionPreview}</p>}
      {values.pausedUntil && !!periods?.length && <p className="muted">{messages.pausePreview}</p>}
      {!!value?.defaultGapMinutes && !values.gap && (
        <p className="muted">{messages.defaultGap(describeGap(language, value.defaultGapMinutes))}</p>
      )}
    </section>
  );
}
