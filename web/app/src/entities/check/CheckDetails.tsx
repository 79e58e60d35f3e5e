import { type AlsoBy, listDoses, type OptimisticCheck } from "@dibs/client";
import { TriangleAlert, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { tapQueue } from "@/services/backend/clients";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { ErrorBanner } from "@/ui/ErrorBanner";
import "./check.css";
import { useCheckMessages } from "./messages";
import { useFormatCheckTime } from "./useFormatCheckTime";

/**
 * Shows who completed a check and when. `emphasizeAlreadyDone` selects "already did it" for another member's
 * check.
 */
export function CheckSummary({
  check,
  now,
  emphasizeAlreadyDone = false,
}: {
  check: OptimisticCheck;
  now: number;
  emphasizeAlreadyDone?: boolean;
}) {
  const messages = useCheckMessages();
  const { uid } = useAccount();
  const time = useFormatCheckTime(check.timeZone)(check.at, now);
  const describeOther =
    emphasizeAlreadyDone && check.enteredBy !== uid ? messages.alreadyDoneBy : messages.doneBy;
  const done = check.by === uid ? messages.doneBySelf(time) : describeOther(check.byName, time);
  return <p className="check-summary">{check.skipped ? messages.skipped(check.byName, time) : done}</p>;
}

interface Props {
  taskId: string;
  title: string;
  check: OptimisticCheck;
  now: number;
  /** Hides the undo buttons. Used for deleted tasks. */
  readOnly?: boolean;
  children?: ReactNode;
}

/** Shows a check's note, flags and duplicate taps, with an undo button for each tap. */
export function CheckDetails({ taskId, title, check, now, readOnly, children }: Props) {
  const messages = useCheckMessages();
  const { uid } = useAccount();
  const formatTime = useFormatCheckTime(check.timeZone);
  const completionCount = listDoses([check]).length;
  const isForOtherPerson = check.enteredByName !== check.byName;
  const annotations = [
    isForOtherPerson && messages.enteredBy(check.enteredByName),
    check.logged && messages.logged,
  ].filter(Boolean);
  const renderUndoButton = (tap: AlsoBy, isOwnTap: boolean) =>
    !readOnly && (
      <UndoButton
        taskId={taskId}
        title={title}
        tap={tap}
        isOwnTap={isOwnTap}
        showName={tap === check && check.alsoBy.length > 0}
      />
    );

  return (
    <div className="check-details">
      {check.note && <q>{check.note}</q>}
      {annotations.length > 0 && <p className="muted">{annotations.join(" · ")}</p>}
      {check.tooClose && (
        <p className="warning">
          <TriangleAlert />
          {messages.tooClose}
        </p>
      )}
      {check.alsoBy.length > 0 && (
        <div className="duplicate-taps">
          <p className="warning" role="alert">
            <TriangleAlert />
            {completionCount > 1 ? messages.duplicateCount(completionCount) : messages.doneAfterSkip}
          </p>
          {check.alsoBy.map((tap) => (
            <div className="row justify-between" key={tap.tapId}>
              {messages.duplicateBy(tap.byName, formatTime(tap.at, now))}
              {renderUndoButton(tap, tap.by === uid)}
            </div>
          ))}
        </div>
      )}
      <div className="row actions">
        {children}
        {renderUndoButton(check, check.enteredBy === uid)}
      </div>
    </div>
  );
}

interface UndoButtonProps extends Pick<Props, "taskId" | "title"> {
  tap: Pick<AlsoBy, "tapId" | "byName">;
  isOwnTap: boolean;
  /** Includes the performer's name in the label, for checks with several taps. */
  showName: boolean;
}

/** Undoes the user's own tap immediately, and another member's tap after confirmation. */
export function UndoButton({ taskId, title, tap, isOwnTap, showName }: UndoButtonProps) {
  const messages = useCheckMessages();
  const enqueueUndo = () => tapQueue.undo({ taskId, tapId: tap.tapId, label: title });
  const undoAction = useAction(enqueueUndo);
  const label = messages.undoLabel(tap.byName);
  const buttonContent = (
    <>
      <Undo2 />
      {showName ? label : messages.undo}
    </>
  );
  if (!isOwnTap) {
    return (
      <ConfirmButton
        variant="subtle"
        label={label}
        title={messages.undoTitle(tap.byName)}
        body={messages.undoBody}
        confirmLabel={messages.undo}
        onConfirm={enqueueUndo}
      >
        {buttonContent}
      </ConfirmButton>
    );
  }
  return (
    <>
      <Button variant="subtle" aria-label={label} busy={undoAction.busy} onClick={() => undoAction.run()}>
        {buttonContent}
      </Button>
      <ErrorBanner error={undoAction.error} />
    </>
  );
}
