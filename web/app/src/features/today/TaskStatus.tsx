import { containsTap, type QueuedTap } from "@dibs/client";
import { describeWaitingTap, useCheckMessages } from "@/entities/check/messages";
import { useFormatCheckTime } from "@/entities/check/useFormatCheckTime";
import { useGroup } from "@/entities/group/context";
import { describePeriod } from "@/entities/task/describe";
import { getDateFormat } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { type Card, isAsNeeded } from "./cards";
import { useMessages } from "./messages";
import { ResumeButton } from "./PauseDialog";

export function PendingBadge({ tap }: { tap: QueuedTap | undefined }) {
  const messages = useCheckMessages();
  return tap && <p className="badge tone-info pending-badge">{describeWaitingTap(messages, tap)}</p>;
}

/** Shows the latest dose, unless one of the card's rows does. */
export function LastDose({ card: { view, now } }: { card: Card }) {
  const messages = useMessages();
  const { lastDose } = view;
  const check = lastDose && view.checks.find((candidate) => containsTap(candidate, lastDose.tapId));
  const formatTime = useFormatCheckTime(check?.timeZone);
  if (!lastDose || view.rows.some((row) => row.check === check)) return null;
  return <p className="muted">{messages.lastCompletion(lastDose.byName, formatTime(lastDose.at, now))}</p>;
}

/** Shows a current or planned pause, and when the task is next due if no row is open. */
export function ScheduleStatus({ card }: { card: Card }) {
  const messages = useMessages();
  const language = useLanguage();
  const { format } = useGroup();
  const { task, agenda, view, phase, now } = card;
  const { nextPeriod } = view;
  const formatDate = (date: string) => getDateFormat(language).day(Date.parse(date));
  const { pausedUntil } = task;
  if (phase === "ended") return <p className="muted">{messages.ended}</p>;
  if (phase === "not_started" && agenda && isAsNeeded(task))
    return <p className="muted">{messages.startsOn(format.day(agenda.activeFrom))}</p>;

  const isPausePlanned = !!agenda?.pause && now < agenda.pause.start;
  const isNextPeriodHidden =
    !view.rows.some(({ period }) => period === nextPeriod) && view.rows.every(({ check }) => check);
  return (
    <>
      {nextPeriod && isNextPeriodHidden && phase !== "paused" && (
        <p className="muted next-period">
          {messages.nextPeriod(
            nextPeriod.slot
              ? describePeriod(language, nextPeriod)
              : formatDate(nextPeriod.date ?? nextPeriod.key),
          )}
        </p>
      )}
      {pausedUntil && agenda?.pause && (phase === "paused" || isPausePlanned) && (
        <div className="row justify-between">
          <p className="muted">
            {isPausePlanned
              ? messages.plannedPause(format.day(agenda.pause.start), formatDate(pausedUntil))
              : messages.paused(formatDate(pausedUntil))}
          </p>
          {!isPausePlanned && <ResumeButton taskIds={[task.id]} label={messages.resume} />}
        </div>
      )}
    </>
  );
}
