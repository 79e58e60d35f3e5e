import type { Act, Task } from "@dibs/client";
import { type ReactNode } from "react";
import { useGroup, useGroups } from "@/entities/group/context";
import taskQueries from "@/entities/task/queries.json";
import { getZoneFormat, type Format } from "@/lib/i18n/format";
import { useLanguage } from "@/lib/i18n/language";
import { useAccount } from "@/services/backend/account";
import { useNow } from "@/services/backend/useNow";
import { useDocument, useQuery } from "@/services/firestore/hooks";
import { getDocumentPath } from "@/services/firestore/paths";
import { getEntryPath } from "./entryPath";
import {
  type EntryStatus,
  getDocumentStatus,
  getTapStatus,
  getTaskStatus,
  isPastReminder,
} from "./entryStatus";
import type { InboxEntry } from "./types";

interface SubjectState {
  status?: EntryStatus;
  isDeleted?: boolean;
  isLoading?: boolean;
  /** True if the entry no longer asks for any action. */
  isPast?: boolean;
}

export interface Subject extends SubjectState {
  /** Undefined if the user is no longer in the entry's group. */
  path?: string;
  groupName?: string | null;
  /** Formatters for the time zone of the entry's group. */
  format: Format;
}

interface Props<State> {
  entry: InboxEntry;
  children: (state: State) => ReactNode;
}

/** Subscribes to the task or document that `entry` is about, and renders `children` with its state. */
export function EntrySubject({ entry, children }: Props<Subject>) {
  const language = useLanguage();
  const now = useNow();
  const currentGroup = useGroup().group;
  const group = useGroups().value?.find(({ id }) => id === entry.groupId);
  const { timeZone } = group ?? currentGroup;
  const format = getZoneFormat(language, timeZone);
  if (!group) {
    const status = entry.kind === "member_removed" ? undefined : ({ type: "not_member" } as const);
    return children({ status, format, groupName: entry.groupName });
  }
  const renderState = (state: SubjectState) => {
    const path = getEntryPath(entry, !!state.isDeleted, format, now);
    return children({ ...state, path, format, groupName: group.name });
  };
  if (entry.docId) return <DocumentSubject entry={entry}>{renderState}</DocumentSubject>;
  return entry.taskId ? <TaskSubject entry={entry}>{renderState}</TaskSubject> : renderState({});
}

function DocumentSubject({ entry, children }: Props<SubjectState>) {
  const { uid } = useAccount();
  const now = useNow();
  const { value, isDenied } = useDocument<{ editingWatchers?: string[] }>(
    getDocumentPath("documentSummaries", entry.docId ?? ""),
  );
  const summary = isDenied ? null : value;
  if (summary === undefined) return children({ isLoading: true });
  return children({ status: getDocumentStatus(entry, summary, uid, now), isDeleted: !summary });
}

function TaskSubject({ entry, children }: Props<SubjectState>) {
  const tasks = useQuery<Task>(taskQueries.tasks, { values: [entry.groupId ?? ""] }).value;
  if (!tasks) return children({ isLoading: true });
  const task = tasks.find(({ id }) => id === entry.taskId);
  const state = { status: getTaskStatus(entry, task), isDeleted: !task };
  if (!state.status && isPastReminder(entry, task))
    return <PastReminderSubject entry={entry}>{children}</PastReminderSubject>;
  const reportsTap = entry.tapId && (entry.kind === "task_checked" || entry.kind === "possible_double");
  if (!reportsTap) return children(state);
  return (
    <TapSubject entry={entry}>
      {({ status }) => children({ ...state, status: status ?? state.status })}
    </TapSubject>
  );
}

function PastReminderSubject({ entry, children }: Props<SubjectState>) {
  const check = useDocument<{ skipped: boolean; checkedByName: string; checkedAt: number }>(
    getDocumentPath("checks", `${entry.taskId ?? ""}_${entry.periodKey ?? ""}`),
  ).value;
  if (!check) return children({ isPast: true });
  const { skipped, checkedByName: byName, checkedAt: at } = check;
  return children({ status: { type: "closed", check: { skipped, byName, at } } });
}

function TapSubject({ entry, children }: Props<SubjectState>) {
  const act = useDocument<Act>(getDocumentPath("acts", `${entry.taskId ?? ""}_${entry.tapId ?? ""}`)).value;
  return children({ status: act ? getTapStatus(entry, act) : undefined });
}
