import type { Task } from "@dibs/client";

/** Includes the subject, because two pets can have tasks with the same title. */
export function getTaskLabel({ subject, title }: Pick<Task, "title" | "subject">): string {
  return subject ? `${subject} · ${title}` : title;
}
