import { containsInstant, listDoses, type PeriodRow } from "@dibs/client";
import { Check, Hand, SkipForward } from "lucide-react";
import { CheckDetails, CheckSummary } from "@/entities/check/CheckDetails";
import { useGroup } from "@/entities/group/context";
import { getPeriodDates } from "@/entities/task/describe";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { useLanguage } from "@/lib/i18n/language";
import { useAccount } from "@/services/backend/account";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { useCardActions } from "./actionsContext";
import type { Card } from "./cards";
import { getPeriodLabel } from "./labels";
import { useMessages } from "./messages";
import { LastDose, PendingBadge } from "./TaskStatus";

const TONE_BY_STATUS: Partial<Record<PeriodRow["status"], string>> = {
  done: "tone-success",
  doubled: "tone-warn",
  skipped: "tone-neutral",
};

export const getRowTone = (row: PeriodRow): string => TONE_BY_STATUS[row.status] ?? "";

interface Props {
  card: Card;
  row: PeriodRow;
}

/** One period of a task: its status, its button, and the details of its check. */
export function PeriodRowView({ card, row }: Props) {
  const { requestTap } = useCardActions();
  const messages = useMessages();
  const language = useLanguage();
  const { uid } = useAccount();
  const { task, view, now } = card;
  const { period, status, check } = row;
  const isOnlyRow = view.rows.length === 1;
  const taskLabel = getTaskLabel(task);
  const periodLabel = getPeriodLabel(language, period, card);
  const isRunning = containsInstant(period, now);
  const isSecondary = status === "missed" || (status === "upcoming" && !isOnlyRow);
  const canRecordDuplicate = check && !row.waitingTap && !listDoses([check]).some(({ by }) => by === uid);
  const duplicateLabel = status === "skipped" ? messages.recordAfterSkip : messages.recordDuplicate;

  return (
    <div className={`period-row ${getRowTone(row)}`} data-period={period.key} data-state={status}>
      <div className="period-text" role="status">
        {!isOnlyRow && <b>{periodLabel}</b>}
        {check ? (
          <CheckSummary check={check} now={now} emphasizeAlreadyDone />
        ) : (
          <OpenStatus card={card} row={row} />
        )}
        {!check && isOnlyRow && <LastDose card={card} />}
        <PendingBadge tap={row.waitingTap} />
      </div>
      {/* After a check the button stays rendered but inert, so that a second click cannot hit Undo. */}
      <button
        type="button"
        className={`tap-button ${check ? "round-icon" : isSecondary ? "secondary" : ""}`}
        data-race={isRunning || undefined}
        aria-label={messages.tapLabel(isRunning ? taskLabel : `${taskLabel}, ${periodLabel}`)}
        aria-disabled={!!check}
        onClick={() => check || requestTap(card, row)}
      >
        {!check ? messages.tap : status === "skipped" ? <SkipForward /> : <Check strokeWidth={3} />}
      </button>
      {check && (
        <CheckDetails taskId={task.id} title={taskLabel} check={check} now={now}>
          {canRecordDuplicate && (
            <ConfirmButton
              variant="subtle"
              title={taskLabel}
              body={status === "skipped" ? messages.recordAfterSkipBody : messages.recordDuplicateBody}
              confirmLabel={duplicateLabel}
              onConfirm={() => requestTap(card, row, status === "skipped" ? {} : { doneAnyway: true })}
            >
              <Hand />
              {duplicateLabel}
            </ConfirmButton>
          )}
        </CheckDetails>
      )}
    </div>
  );
}

function OpenStatus({ card, row: { period, status } }: Props) {
  const messages = useMessages();
  const { uid } = useAccount();
  const { format } = useGroup();
  const assigneeName = card.members[period.assignee ?? ""]?.name;
  const isOverdue = period.end === null;
  const hasOwnTime = !!getPeriodDates(period).slot;
  return (
    <p className="row open-status">
      {status === "late" && (
        <span className="badge tone-danger">
          {isOverdue ? messages.overdueSince(format.day(period.start)) : messages.late}
        </span>
      )}
      {status === "missed" && <span className="badge tone-danger">{messages.missed}</span>}
      {(status === "due" || status === "upcoming") && (
        <span className="muted">
          {status === "upcoming" && hasOwnTime ? messages.notDueYet : messages.notDone}
        </span>
      )}
      {assigneeName && (
        <span className={`badge ${period.assignee === uid ? "tone-info" : "tone-neutral"}`}>
          {period.assignee === uid ? messages.ownTurn : messages.turnOf(assigneeName)}
        </span>
      )}
    </p>
  );
}
