import { useTasks } from "@/entities/task/useTasks";
import { useAccount } from "@/services/backend/account";
import { useQuery } from "@/services/firestore/hooks";
import { getDocumentPath } from "@/services/firestore/paths";
import { findClosingCheck, isPastReminder } from "./entryStatus";
import queries from "./queries.json";
import type { InboxEntry } from "./types";

export const MAX_UNREAD = 20;

/**
 * Counts among the newest `MAX_UNREAD + 1` unread entries, because each costs one read at every app start. A reminder
 * of the current group that is done or long past is not counted.
 */
export function useUnreadCount(): number {
  const { uid } = useAccount();
  const tasks = useTasks().value;
  const { value: entries = [] } = useQuery<InboxEntry>(queries.unread, {
    parent: getDocumentPath("users", uid),
    values: [false],
    limit: MAX_UNREAD + 1,
  });
  const findTask = ({ taskId }: InboxEntry) => tasks?.find(({ id }) => id === taskId);
  return entries.filter(
    (entry) => !findClosingCheck(entry, findTask(entry)) && !isPastReminder(entry, findTask(entry)),
  ).length;
}
