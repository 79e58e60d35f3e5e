import type { PeriodRow, TapDetails } from "@dibs/client";
import { createContext, use } from "react";
import type { Card } from "./cards";

/** If it is undefined, the tap names no period. */
export type TapTarget = Pick<PeriodRow, "period" | "method"> | undefined;
export type MenuStep = "details" | "log" | "pause" | "refill";

export interface CardActions {
  /** Enqueues a tap, after confirmation if it is too soon after a dose or its period has not started. */
  requestTap: (card: Card, target: TapTarget, details?: TapDetails) => void;
  openMenu: (taskId: string, initialStep?: MenuStep) => void;
}

export const CardActionsContext = createContext<CardActions | null>(null);

export function useCardActions(): CardActions {
  const actions = use(CardActionsContext);
  if (!actions) throw new Error("useCardActions must be called inside a CardActionsProvider.");
  return actions;
}
