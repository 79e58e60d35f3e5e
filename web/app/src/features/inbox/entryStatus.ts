/**
 * An entry's own text describes a past event, so it stays true. What has become of it is derived here from
 * the current state of its task or document, and is never stored.
 */
import { type Act, type Check, holderOf, type Task } from "@dibs/client";
import type { InboxEntry } from "./types";

export type EntryStatus =
  | { type: "closed"; check: Pick<Check, "skipped" | "byName" | "at"> }
  | { type: "editing"; name: string }
  | { type: "task_deleted" | "document_deleted" }
  | { type: "free" | "waiting" | "restored" | "refilled" | "undone" | "not_double" | "not_member" };

/** The check that has since closed the period of a reminder or of an undo. */
export function findClosingCheck(entry: InboxEntry, task: Task | undefined): Check | undefined {
  if (entry.kind !== "task_due" && entry.kind !== "task_reopened") return undefined;
  // An undone tap may have been made outside the period that it named.
  const isInPeriod = entry.kind === "task_due" || !entry.periodKey;
  return task?.recent.find(
    ({ period }) =>
      period.key === entry.periodKey || (isInPeriod && period.start <= entry.at && entry.at < period.end),
  );
}

/** True for a reminder whose period is older than the checks that `task.recent` is sure to contain. */
export function isPastReminder(entry: InboxEntry, task: Task | undefined): boolean {
  return entry.kind === "task_due" && entry.at < (task?.recentFrom ?? 0);
}

export function getTaskStatus(entry: InboxEntry, task: Task | undefined): EntryStatus | undefined {
  if (!task) return { type: "task_deleted" };
  const { stock } = task;
  if (entry.kind === "stock_low" && stock && stock.count > (stock.warnAt ?? Infinity))
    return { type: "refilled" };
  const check = findClosingCheck(entry, task);
  return check && { type: "closed", check };
}

export function getTapStatus(entry: InboxEntry, act: Act): EntryStatus | undefined {
  if (act.undone) return { type: "undone" };
  const isDuplicateAlert = entry.kind === "possible_double" && !entry.tooClose;
  return isDuplicateAlert && act.promoted ? { type: "not_double" } : undefined;
}

/** `summary` is null if the document has been deleted. */
export function getDocumentStatus(
  entry: InboxEntry,
  summary: { editingWatchers?: string[] } | null,
  uid: string,
  now: number,
): EntryStatus | undefined {
  if (entry.kind === "document_deleted") return summary ? { type: "restored" } : undefined;
  if (!summary) return { type: "document_deleted" };
  const holder = holderOf(summary, now, uid);
  if (entry.kind === "lock_wanted")
    return holder?.isYou && summary.editingWatchers?.length ? { type: "waiting" } : undefined;
  if (!holder) return { type: "free" };
  return holder.isYou ? undefined : { type: "editing", name: holder.name };
}
