import type { Task } from "@dibs/client";
import { useMemo } from "react";
import { useGroup } from "@/entities/group/context";
import { useQuery, type WithId } from "@/services/firestore/hooks";
import type { LiveResult } from "@/services/firestore/subscriptions";
import queries from "./queries.json";

/** Returns the group's tasks sorted by `createdAt`, so that their order is stable. */
export function useTasks(): LiveResult<WithId<Task>[]> {
  const result = useQuery<Task>(queries.tasks, { values: [useGroup().group.id] });
  return useMemo(
    () => ({ ...result, value: result.value?.toSorted((a, b) => a.createdAt - b.createdAt) }),
    [result],
  );
}

/** Returns the distinct subjects of `tasks`, in order of first appearance. */
export function listSubjects(tasks: Pick<Task, "subject">[]): string[] {
  return [...new Set(tasks.flatMap(({ subject }) => subject ?? []))];
}
