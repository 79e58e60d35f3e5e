import type { TapDetails } from "@dibs/client";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { createTapOptions } from "@/entities/check/tapOptions";
import { getTaskLabel } from "@/entities/task/getTaskLabel";
import { describeError } from "@/lib/errors/describeError";
import { useLanguage } from "@/lib/i18n/language";
import { connection, tapQueue } from "@/services/backend/clients";
import { ConfirmationContext, type ConfirmationProps, ConfirmDialog } from "@/ui/ConfirmDialog";
import { type CardActions, CardActionsContext, type MenuStep, type TapTarget } from "./actionsContext";
import type { Card } from "./cards";
import { getPeriodLabel } from "./labels";
import { useMessages } from "./messages";
import { TaskMenu } from "./TaskMenu";
import { useDoseWarning } from "./useDoseWarning";

/** Owns the cards' dialogs, which must stay open when their card moves to another section. */
export function CardActionsProvider({ cards, children }: { cards: Card[]; children: ReactNode }) {
  const messages = useMessages();
  const language = useLanguage();
  const { getTapWarning } = useDoseWarning();
  const [menu, setMenu] = useState<{ taskId: string; initialStep?: MenuStep }>();
  const [confirmation, setConfirmation] = useState<ConfirmationProps>();
  const writingRowKeys = useRef(new Set<string>());

  const actions = useMemo<CardActions>(() => {
    async function enqueueTap({ task }: Card, target: TapTarget, details: TapDetails): Promise<void> {
      // Ignore a second click that arrives before the first tap is stored and the card re-renders.
      const rowKey = `${task.id} ${target?.period.key}`;
      if (writingRowKeys.current.has(rowKey)) return;
      writingRowKeys.current.add(rowKey);
      const options = createTapOptions(getTaskLabel(task), { ...details, periodKey: target?.period.key });
      const storedTap =
        target?.method === "log"
          ? tapQueue.log(task.id, connection.now(), options)
          : tapQueue.tap(task.id, options);
      await storedTap.finally(() => writingRowKeys.current.delete(rowKey));
    }

    return {
      openMenu: (taskId, initialStep) => setMenu({ taskId, initialStep }),
      requestTap(card, target, details = {}) {
        const requestConfirmation = (title: string, body: string, extraDetails?: TapDetails) =>
          setConfirmation({
            title,
            body,
            confirmLabel: messages.gapConfirm,
            onConfirm: () => enqueueTap(card, target, { ...details, ...extraDetails }),
          });
        const skipsConfirmation = details.skip || details.doneAnyway;
        const warning = !skipsConfirmation && getTapWarning(card);
        if (warning) return requestConfirmation(messages.gapTitle, warning, { doneAnyway: true });
        if (!skipsConfirmation && target && connection.now() < target.period.start)
          return requestConfirmation(
            messages.earlyTitle,
            messages.earlyBody(getPeriodLabel(language, target.period, card)),
          );
        enqueueTap(card, target, details).catch((error: unknown) =>
          setConfirmation({
            title: messages.notStored(getTaskLabel(card.task)),
            body: describeError(language, error),
            confirmLabel: messages.retryTap,
            onConfirm: () => enqueueTap(card, target, details),
          }),
        );
      },
    };
  }, [messages, language, getTapWarning]);
  // Confirming one dialog can open another.
  const closeConfirmation = () =>
    setConfirmation((current) => (current === confirmation ? undefined : current));
  const menuCard = menu && cards.find(({ task }) => task.id === menu.taskId);

  return (
    <CardActionsContext value={actions}>
      <ConfirmationContext value={setConfirmation}>{children}</ConfirmationContext>
      {menuCard && (
        <TaskMenu card={menuCard} initialStep={menu.initialStep} onClose={() => setMenu(undefined)} />
      )}
      {confirmation && <ConfirmDialog {...confirmation} onClose={closeConfirmation} />}
    </CardActionsContext>
  );
}
