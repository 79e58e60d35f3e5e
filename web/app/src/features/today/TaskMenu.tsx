import type { TapDetails } from "@dibs/client";
import {
  CalendarDays,
  FastForward,
  History,
  type LucideIcon,
  MessageSquare,
  PackagePlus,
  Pause,
  Pencil,
  SkipForward,
} from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { LogCheckDialog, TapDetailsDialog } from "@/entities/check/TapDetailsDialog";
import { useGroup } from "@/entities/group/context";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { useLanguage } from "@/lib/i18n/language";
import { DAY_MS, HOUR_MS } from "@/lib/time";
import { connection } from "@/services/backend/clients";
import { Dialog } from "@/ui/Dialog";
import { RadioGroup } from "@/ui/OptionGroup";
import { type MenuStep, type TapTarget, useCardActions } from "./actionsContext";
import { type Card, hasUnscheduledButton, isAsNeeded } from "./cards";
import { getPeriodLabel } from "./labels";
import { useMessages } from "./messages";
import { PauseDialog } from "./PauseDialog";
import { RefillDialog } from "./StockStatus";
import { useDoseWarning } from "./useDoseWarning";

interface Props {
  card: Card;
  initialStep?: MenuStep;
  onClose: () => void;
}

export function TaskMenu({ card, initialStep, onClose }: Props) {
  const messages = useMessages();
  const language = useLanguage();
  const { paths } = useGroup();
  const { getLogWarning } = useDoseWarning();
  const { requestTap } = useCardActions();
  const { task, view } = card;
  const title = getTaskLabel(task);
  const openRows = view.rows.filter(({ check }) => !check);
  const [step, setStep] = useState(initialStep);
  // The selection is kept if someone else checks that period, so that the tap cannot move to another.
  const [selectedRow, setSelectedRow] = useState(
    openRows.find(({ status }) => status !== "missed") ?? openRows[0],
  );
  const periodOptions = openRows.map(({ period }): [string, string] => [
    period.key,
    getPeriodLabel(language, period, card),
  ]);
  const canTap = !!selectedRow || hasUnscheduledButton(card);
  const earlyPeriod = !selectedRow && card.phase === "active" && task.schedule.anchor && view.nextPeriod;
  const submitTap = (details: TapDetails, target: TapTarget = selectedRow) => {
    onClose();
    requestTap(card, target, details);
  };

  if (step === "details") return <TapDetailsDialog title={title} onSubmit={submitTap} onClose={onClose} />;
  if (step === "pause") return <PauseDialog card={card} onClose={onClose} />;
  if (step === "refill") return <RefillDialog task={task} onClose={onClose} />;
  if (step === "log")
    return (
      <LogCheckDialog
        taskId={task.id}
        title={title}
        defaultTime={connection.now() - (isAsNeeded(task) ? HOUR_MS : DAY_MS)}
        periodOptions={view.rows.length > 1 ? periodOptions : []}
        getWarning={(at, periodKey) => getLogWarning(card, at, periodKey)}
        onClose={onClose}
      />
    );
  const renderItem = (Icon: LucideIcon, label: string, onClick: () => void) => (
    <li>
      <button type="button" className="list-item" onClick={onClick}>
        <Icon />
        {label}
      </button>
    </li>
  );
  return (
    <Dialog title={title} onClose={onClose}>
      {selectedRow && view.rows.length > 1 && (
        <RadioGroup
          label={messages.periodChoice}
          options={periodOptions}
          value={selectedRow.period.key}
          onChange={(key) => setSelectedRow(openRows.find(({ period }) => period.key === key))}
        />
      )}
      {(canTap || earlyPeriod) && (
        <ul className="card list">
          {canTap && renderItem(MessageSquare, messages.tapWithDetails, () => setStep("details"))}
          {canTap &&
            !isAsNeeded(task) &&
            renderItem(SkipForward, messages.skip, () => submitTap({ skip: true }))}
          {earlyPeriod &&
            renderItem(FastForward, messages.tapEarly, () =>
              submitTap({}, { period: earlyPeriod, method: "tap" }),
            )}
        </ul>
      )}
      <ul className="card list">
        {renderItem(History, messages.logEarlierTime, () => setStep("log"))}
        {task.stock && renderItem(PackagePlus, messages.refill, () => setStep("refill"))}
        {renderItem(Pause, messages.pause, () => setStep("pause"))}
        {renderItem(CalendarDays, messages.history, () => navigate(paths.taskHistory(task.id)))}
        {renderItem(Pencil, messages.edit, () => navigate(paths.editTask(task.id)))}
      </ul>
    </Dialog>
  );
}
