import { Ellipsis } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { describeSchedule, getPeriodDates } from "@/entities/task/describe";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { useLanguage } from "@/lib/i18n/language";
import { Button } from "@/ui/Button";
import { useCardActions } from "./actionsContext";
import { type Card, hasUnscheduledButton } from "./cards";
import { getPeriodLabel } from "./labels";
import { useMessages } from "./messages";
import { getRowTone, PeriodRowView } from "./PeriodRowView";
import { StockStatus } from "./StockStatus";
import { LastDose, ScheduleStatus } from "./TaskStatus";
import { UnscheduledRow } from "./UnscheduledRow";

interface Props {
  card: Card;
  /** True if the URL's `task` parameter names this task. */
  isLinkTarget: boolean;
}

export const TaskCard = memo(function TaskCard({ card, isLinkTarget }: Props) {
  const messages = useMessages();
  const language = useLanguage();
  const { openMenu } = useCardActions();
  const ref = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!isLinkTarget) return;
    const frame = requestAnimationFrame(() => ref.current?.focus());
    return () => cancelAnimationFrame(frame);
  }, [isLinkTarget]);

  const { task, view } = card;
  const onlyRow = view.rows.length === 1 ? view.rows[0] : undefined;
  const dates = onlyRow && !task.schedule.anchor ? getPeriodDates(onlyRow.period) : undefined;
  const needsPeriodLabel =
    dates && (dates.slot ?? (dates.first !== dates.last || dates.first !== card.today));
  const overline = [
    describeSchedule(language, task.schedule),
    onlyRow && needsPeriodLabel && getPeriodLabel(language, onlyRow.period, card),
  ];

  return (
    <li
      ref={ref}
      className={`card task ${view.rows.length > 1 ? "multi-row" : "single-row"} ${onlyRow?.check ? getRowTone(onlyRow) : ""} ${isLinkTarget ? "link-target" : ""}`}
      tabIndex={isLinkTarget ? -1 : undefined}
      aria-label={getTaskLabel(task)}
      data-task-id={task.id}
    >
      <div className="task-text">
        <p className="muted">{overline.filter(Boolean).join(" · ")}</p>
        <h3>{task.title}</h3>
        {task.instructions && <p className="instructions">{task.instructions}</p>}
      </div>
      <Button
        variant="icon"
        aria-label={messages.menuLabel(getTaskLabel(task))}
        onClick={() => openMenu(task.id)}
      >
        <Ellipsis />
      </Button>
      {view.rows.map((row) => (
        <PeriodRowView key={row.period.key} card={card} row={row} />
      ))}
      {hasUnscheduledButton(card) && <UnscheduledRow card={card} />}
      <div className="task-footer">
        {!hasUnscheduledButton(card) && view.rows.length !== 1 && <LastDose card={card} />}
        <ScheduleStatus card={card} />
        <StockStatus card={card} />
      </div>
    </li>
  );
});
