import { containsInstant, findCheck, findNearbyDose, listDoses } from "@dibs/client";
import { useMemo } from "react";
import { useCheckMessages } from "@/entities/check/messages";
import { useGroup } from "@/entities/group/context";
import { describeGap } from "@/entities/task/describe";
import { useLanguage } from "@/lib/i18n/language";
import { MINUTE_MS, roundUpToMinute } from "@/lib/time";
import { connection } from "@/services/backend/clients";
import type { Card } from "./cards";
import { useMessages } from "./messages";

const getMinGapMs = ({ task, agenda }: Card): number =>
  agenda?.minGapMs ?? (task.minGapMinutes ?? 0) * MINUTE_MS;

/** Returns functions that describe why a dose may be a double dose. Each returns undefined if it is not. */
export function useDoseWarning() {
  const messages = useMessages();
  const checkMessages = useCheckMessages();
  const language = useLanguage();
  const { format } = useGroup();

  return useMemo(() => {
    const formatGap = (card: Card) => describeGap(language, Math.round(getMinGapMs(card) / MINUTE_MS));
    const formatTime = (instant: number) => format.timeOrDateTime(instant, connection.now());

    /** For a tap at the current time. */
    function getTapWarning(card: Card): string | undefined {
      const now = connection.now();
      const { checks, nextAllowedAt = 0 } = card.view;
      const dose = findNearbyDose(checks, now, getMinGapMs(card));
      if (dose) return messages.gapBody(dose.byName, format.relativeTime(dose.at, now), formatGap(card));
      if (now < nextAllowedAt) return messages.limitBody(formatTime(roundUpToMinute(nextAllowedAt)));
    }

    /** For an entry at the earlier time `at`. */
    function getLogWarning(card: Card, at: number, periodKey: string | undefined): string | undefined {
      const { agenda, view } = card;
      const periods = [...(agenda?.pastPeriods ?? []), ...(agenda?.periods ?? [])];
      const period = periods.find((period) =>
        periodKey ? period.key === periodKey : containsInstant(period, at),
      );
      const check = period && findCheck(view.checks, period);
      const [existingDose] = listDoses(check ? [check] : []);
      if (existingDose) return checkMessages.alreadyDoneBy(existingDose.byName, formatTime(existingDose.at));
      const dose = findNearbyDose(view.checks, at, getMinGapMs(card));
      return dose && messages.logGapWarning(dose.byName, formatTime(dose.at), formatGap(card));
    }

    return { getTapWarning, getLogWarning };
  }, [messages, checkMessages, language, format]);
}
