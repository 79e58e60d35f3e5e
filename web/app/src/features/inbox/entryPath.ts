import type { Format } from "@/lib/i18n/format";
import { getGroupPaths } from "@/lib/routePaths";
import type { InboxEntry } from "./types";

/** Returns the page that shows what `entry` is about. `isDeleted` refers to its task or document. */
export function getEntryPath(entry: InboxEntry, isDeleted: boolean, format: Format, now: number): string {
  const paths = getGroupPaths(entry.groupId ?? "");
  if (entry.docId) return isDeleted ? paths.trash : paths.document(entry.docId);
  if (!entry.taskId) return paths.group;
  const date = entry.date ?? format.date(entry.at);
  const isOnToday = !isDeleted && (entry.kind === "stock_low" || date === format.date(now));
  return isOnToday ? `${paths.today}?task=${entry.taskId}` : paths.taskHistory(entry.taskId, date);
}
