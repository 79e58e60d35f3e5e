import { type Check, DibsError, LATE_ARRIVAL_MS, listDoses, type QueuedTap } from "@dibs/client";
import { useTaps } from "@dibs/client/react";
import { useEffect } from "react";
import { useGroup } from "@/entities/group/context";
import { useTasks } from "@/entities/task/useTasks";
import { describeError } from "@/lib/errors/describeError";
import { useLanguage } from "@/lib/i18n/language";
import { connection, tapQueue } from "@/services/backend/clients";
import { useNow } from "@/services/backend/useNow";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import "./check.css";
import { useCheckMessages } from "./messages";
import { getMessageKind, isResultObsolete } from "./resultMessages";
import { useFormatCheckTime } from "./useFormatCheckTime";

/** Displays the results of this device's taps. No row or calendar takes its state from these messages. */
export function TapMessages() {
  const settledTaps = useTaps(tapQueue).filter(({ status }) => status !== "waiting");
  // Without a result, a screen does not need the listener on the group's tasks.
  return settledTaps.length > 0 && <MessageList taps={settledTaps} />;
}

function MessageList({ taps }: { taps: QueuedTap[] }) {
  const now = useNow(1_000);
  const deviceTime = now - connection.clock.state;
  const tasks = useTasks().value;
  const findTask = (tap: QueuedTap) => tasks?.find(({ id }) => id === tap.taskId);
  const obsoleteTap = tasks && taps.find((tap) => isResultObsolete(tap, findTask(tap), deviceTime));
  useEffect(() => {
    if (obsoleteTap) tapQueue.dismiss(obsoleteTap).catch(reportError);
  }, [obsoleteTap]);

  return (
    <div className="tap-messages">
      {taps.map((tap) => {
        const kind = getMessageKind(tap, findTask(tap), deviceTime);
        return (
          kind && (
            <div key={tap.id} data-tap-id={tap.tapId} data-kind={kind}>
              {tap.check ? (
                <LosingTapMessage tap={tap} check={tap.check} now={now} isRecorded={kind === "duplicate"} />
              ) : (
                <DroppedTapMessage tap={tap} now={now} />
              )}
            </div>
          )
        );
      })}
    </div>
  );
}

function DismissButton({ tap, label }: { tap: QueuedTap; label: string }) {
  return <Button onClick={() => void tapQueue.dismiss(tap)}>{label}</Button>;
}

function LosingTapMessage({
  tap,
  check,
  now,
  isRecorded,
}: {
  tap: QueuedTap;
  check: Check;
  now: number;
  isRecorded: boolean;
}) {
  const messages = useCheckMessages();
  const time = useFormatCheckTime(check.timeZone)(check.at, now);
  const { label = "" } = tap;
  const summary = (check.skipped ? messages.skipped : messages.alreadyDoneBy)(check.byName, time);
  if (isRecorded || tap.details.skip) {
    const title = isRecorded
      ? `${label} · ${messages.duplicateCount(listDoses([check]).length)}`
      : messages.notSkipped(label);
    return (
      <Banner
        tone={isRecorded ? "warn" : "info"}
        title={title}
        actions={<DismissButton tap={tap} label={messages.dismiss} />}
      >
        {summary}
      </Banner>
    );
  }
  const actions = (
    <>
      <Button onClick={() => void tapQueue.doneAnyway(tap)}>{messages.confirmDuplicate}</Button>
      <DismissButton tap={tap} label={messages.denyDuplicate} />
    </>
  );
  return (
    <Banner tone="info" title={messages.duplicateQuestion(label)} actions={actions}>
      {Math.abs(tap.at - check.at) < LATE_ARRIVAL_MS ? messages.raceLost(check.byName) : summary}
    </Banner>
  );
}

function DroppedTapMessage({ tap, now }: { tap: QueuedTap; now: number }) {
  const messages = useCheckMessages();
  const language = useLanguage();
  const { format } = useGroup();
  const { label = "", reason = "failed", at, clockShift = 0 } = tap;
  const title = (tap.action === "undoCheck" ? messages.notUndone : messages.notRecorded)(label);
  const explanation =
    reason === "too_old" || reason === "stale_check"
      ? messages.dropped.too_old
      : reason === "clock_changed" || reason === "not_due" || reason === "forbidden"
        ? messages.dropped[reason]
        : describeError(language, new DibsError(tap.message ?? "", reason));
  // The clock was changed either before or after the tap, so the true time is one of these two.
  const candidateTimes =
    reason === "clock_changed" ? [at + clockShift, at].filter((time) => time <= now) : [];
  const actions = (
    <>
      {candidateTimes.map((time) => (
        <Button key={time} onClick={() => void tapQueue.logDropped(tap, time)}>
          {messages.logAtTime(format.timeOrDateTime(time, now))}
        </Button>
      ))}
      {["too_old", "stale_check", "not_due"].includes(reason) && (
        <Button onClick={() => void tapQueue.logDropped(tap)}>{messages.logDroppedTap}</Button>
      )}
      <DismissButton tap={tap} label={messages.dismiss} />
    </>
  );
  return (
    <Banner
      tone="danger"
      title={clockShift ? title : `${title} · ${format.timeOrDateTime(at, now)}`}
      actions={actions}
    >
      {explanation}
    </Banner>
  );
}
