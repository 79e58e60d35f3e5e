import type { Task } from "@dibs/client";
import { useGroup } from "@/entities/group/context";
import { useTasks } from "@/entities/task/useTasks";
import { useQuery, type WithId } from "@/services/firestore/hooks";
import queries from "./queries.json";

/** A document of `deletedTasks`. */
interface DeletedTask extends Pick<Task, "title" | "subject"> {
  deletedAt: number;
}

export type ListedTask = WithId<Task> | WithId<DeletedTask>;

/** Returns the group's tasks followed by its deleted tasks, or undefined while the former are loading. */
export function useAllTasks(): ListedTask[] | undefined {
  const activeTasks = useTasks().value;
  const deletedTasks = useQuery<DeletedTask>(queries.deletedTasks, { values: [useGroup().group.id] }).value;
  return activeTasks && [...activeTasks, ...(deletedTasks ?? [])];
}
