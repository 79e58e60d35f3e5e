import { containsInstant, type Period, type Task, type TaskAgenda } from "@dibs/client";
import { useEffect, useEffectEvent, useState } from "react";
import { useGroup } from "@/entities/group/context";
import { useAccount } from "@/services/backend/account";
import { useConnectivity } from "@/services/backend/useConnectivity";
import type { WithId } from "@/services/firestore/hooks";
import { readCache, writeCache } from "@/services/storage/cache";

export interface Agenda {
  days: Period[];
  /** `stockCount` is the task's count at the time of the fetch, on which `runsOutOn` depends. */
  tasks: Map<string, TaskAgenda & { stockCount?: number }>;
  /** The group's `timeZone` and `dayStartsAt` at the time of the fetch. */
  calendarKey: string;
}

const RETRY_DELAY_MS = 5_000;
const MAX_RETRY_DELAY_MS = 60_000;
// Avoids an IndexedDB read when the user navigates back to Today.
const memoryCache = new Map<string, Agenda>();

/**
 * Returns each task's periods, cached in IndexedDB. All are refetched daily, so that over a week is available
 * offline, and a task's are refetched when it changes. The result is undefined while loading, and null if
 * neither the cache nor the server has one.
 */
export function useAgenda(tasks: WithId<Task>[] | undefined, now: number): Agenda | null | undefined {
  const { uid, call } = useAccount();
  const { id: groupId, timeZone, dayStartsAt } = useGroup().group;
  const { isConnected } = useConnectivity();
  const cacheKey = `periods ${groupId}`;
  const [agenda, setAgenda] = useState<Agenda | null | undefined>(memoryCache.get(`${uid} ${cacheKey}`));
  const [failureCount, setFailureCount] = useState(0);
  const calendarKey = `${timeZone} ${dayStartsAt}`;
  const firstDay = agenda?.calendarKey === calendarKey ? agenda.days[0] : undefined;
  const isDayCurrent = !!firstDay && containsInstant(firstDay, now);
  const staleTasks = tasks?.filter((task) => isTaskAgendaStale(task, agenda, now)) ?? [];
  // Identifies what is stale, so that each change causes one fetch. It is empty if nothing is.
  const refetchKey = [
    ...(isDayCurrent ? [] : [calendarKey, firstDay?.key]),
    ...staleTasks.flatMap((task) => [task.id, task.agendaId, task.stock?.count]),
  ].join();
  const mustFetch = !!refetchKey && !!tasks && agenda !== undefined && isConnected;

  const fetchAgenda = useEffectEvent(async (): Promise<Agenda> => {
    const taskIds = isDayCurrent ? staleTasks.map(({ id }) => id) : undefined;
    const result = await call("getAgenda", { groupId, taskIds });
    const stockCounts = new Map(tasks?.map(({ id, stock }) => [id, stock?.count]));
    const taskAgendas = new Map(isDayCurrent ? agenda?.tasks : []);
    for (const taskAgenda of result.tasks)
      taskAgendas.set(taskAgenda.taskId, { ...taskAgenda, stockCount: stockCounts.get(taskAgenda.taskId) });
    return { days: isDayCurrent && agenda ? agenda.days : result.days, tasks: taskAgendas, calendarKey };
  });

  useEffect(() => {
    void readCache<Agenda>(uid, cacheKey).then((cachedAgenda) =>
      setAgenda((currentAgenda) => currentAgenda ?? cachedAgenda ?? null),
    );
  }, [uid, cacheKey]);
  useEffect(() => {
    if (agenda) memoryCache.set(`${uid} ${cacheKey}`, agenda);
  }, [uid, cacheKey, agenda]);
  useEffect(() => {
    if (!mustFetch) return setFailureCount(0);
    let isCurrent = true;
    const storeAgenda = (fetchedAgenda: Agenda) => {
      if (!isCurrent) return;
      setAgenda(fetchedAgenda);
      writeCache(uid, cacheKey, fetchedAgenda);
    };
    const timer = setTimeout(
      () => void fetchAgenda().then(storeAgenda, () => isCurrent && setFailureCount(failureCount + 1)),
      Math.min(failureCount * RETRY_DELAY_MS, MAX_RETRY_DELAY_MS),
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [mustFetch, refetchKey, failureCount, uid, cacheKey]);

  return agenda === null && isConnected && failureCount === 0 ? undefined : agenda;
}

function isTaskAgendaStale(task: WithId<Task>, agenda: Agenda | null | undefined, now: number): boolean {
  const taskAgenda = agenda?.tasks.get(task.id);
  return (
    taskAgenda?.agendaId !== (task.agendaId ?? "") ||
    taskAgenda.stockCount !== task.stock?.count ||
    now >= (taskAgenda.validUntil ?? Infinity)
  );
}
