import { type Task } from "@dibs/client";
import { useEffect, useEffectEvent } from "react";
import { useGroup } from "@/entities/group/context";
import { getGroupDate } from "@/entities/task/getGroupDate";
import { isPermanentError } from "@/lib/errors/isPermanentError";
import { HOUR_MS } from "@/lib/time";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { readCache, writeCache } from "@/services/storage/cache";
import type { DateRange } from "./dates";
import { fetchHistory, type TaskHistory } from "./fetchHistory";

const RETRY_DELAY_MS = 10_000;

interface MonthHistory {
  /** The latest fetched history of the month, from the cache if necessary. */
  history?: TaskHistory;
  /** Set if the latest fetch failed, in which case `history` may be out of date. */
  error?: unknown;
  pending: boolean;
  retry: () => void;
}

/** Returns a task's history for `month`, and refetches it whenever it may have changed. */
export function useMonthHistory(
  taskId: string,
  task: Task | undefined,
  month: DateRange,
  now: number,
): MonthHistory {
  const { uid, call } = useAccount();
  const { group, format } = useGroup();
  const { isConnected } = useConnectivity();
  const cacheKey = `history ${group.id} ${taskId} ${month.from}`;
  // Every tap, undo and edit updates the task's `changeId`. A period can start at any hour.
  const refetchKey = [
    task?.changeId,
    getGroupDate(format, group.dayStartsAt, now),
    Math.floor(now / HOUR_MS),
    isConnected,
  ];
  const fetched = useAsyncResult(`${cacheKey} ${refetchKey.join()}`, async () => {
    const history = await fetchHistory(call, taskId, month);
    if (connection.uid === uid) writeCache(uid, cacheKey, history);
    return { cacheKey, history };
  });
  const { error, pending, retry } = fetched;
  // A failed fetch discards the previous result, so the cache is read again.
  const cached = useAsyncResult(`${cacheKey} ${fetched.value?.history.serverTime}`, async () => ({
    cacheKey,
    history: await readCache<TaskHistory>(uid, cacheKey),
  }));
  const history = [fetched.value, cached.value].find((value) => value?.cacheKey === cacheKey)?.history;

  const refetch = useEffectEvent(retry);
  const hasPeriodEnded = fetched.value?.history.entries.some(
    ({ period: { end } }) => end !== null && end <= now && end > (fetched.value?.history.serverTime ?? 0),
  );
  const retryDelayMs = pending
    ? undefined
    : error && !isPermanentError(error)
      ? RETRY_DELAY_MS
      : hasPeriodEnded
        ? 0
        : undefined;
  useEffect(() => {
    if (retryDelayMs === undefined) return;
    const timer = setTimeout(refetch, retryDelayMs);
    return () => clearTimeout(timer);
  }, [retryDelayMs]);

  return { history: isPermanentError(error) ? undefined : history, error, pending, retry };
}
