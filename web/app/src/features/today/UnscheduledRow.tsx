import { containsTap, listDoses } from "@dibs/client";
import { CheckDetails, CheckSummary } from "@/entities/check/CheckDetails";
import { useGroup } from "@/entities/group/context";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { DAY_MS, roundUpToMinute } from "@/lib/time";
import { useCardActions } from "./actionsContext";
import { type Card, isAsNeeded } from "./cards";
import { useMessages } from "./messages";
import { LastDose, PendingBadge } from "./TaskStatus";

/** The row of an as-needed task, or of a task whose periods this device does not have. */
export function UnscheduledRow({ card }: { card: Card }) {
  const { requestTap } = useCardActions();
  const messages = useMessages();
  const { format } = useGroup();
  const { task, view, now } = card;
  const { nextAllowedAt } = view;
  const { maxPerDay } = task.schedule;
  const recentDoses = listDoses(view.checks).filter(({ at }) => at > now - DAY_MS);
  const [latestDose] = recentDoses;
  const latestCheck = latestDose && view.checks.find((check) => containsTap(check, latestDose.tapId));

  return (
    <div className="period-row">
      <div className="period-text" role="status">
        {latestCheck ? <CheckSummary check={latestCheck} now={now} /> : <LastDose card={card} />}
        {isAsNeeded(task) && (
          <p className="row open-status">
            <span className={`badge ${nextAllowedAt ? "tone-warn" : "tone-success"}`}>
              {nextAllowedAt
                ? messages.allowedFrom(format.timeOrDateTime(roundUpToMinute(nextAllowedAt), now))
                : messages.allowedNow}
            </span>
            {maxPerDay && latestDose && (
              <span className="muted">{messages.dailyCount(recentDoses.length, maxPerDay)}</span>
            )}
          </p>
        )}
        <PendingBadge tap={view.waitingTaps.at(-1)} />
      </div>
      <button
        type="button"
        className={`tap-button ${nextAllowedAt ? "secondary" : ""}`}
        aria-label={messages.tapLabel(getTaskLabel(task))}
        onClick={() => requestTap(card, undefined)}
      >
        {messages.tap}
      </button>
      {latestCheck && (
        <CheckDetails taskId={task.id} title={getTaskLabel(task)} check={latestCheck} now={now} />
      )}
    </div>
  );
}
