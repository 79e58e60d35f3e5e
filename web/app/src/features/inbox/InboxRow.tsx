import type { NoticeKind } from "@dibs/client";
import {
  AlarmClock,
  Check,
  Hand,
  Lock,
  LockOpen,
  type LucideIcon,
  PackageOpen,
  Trash2,
  TriangleAlert,
  Undo2,
  UserCog,
  UserMinus,
} from "lucide-react";
import { Link } from "wouter";
import type { Format } from "@/lib/i18n/format";
import { useNow } from "@/services/backend/useNow";
import type { Tone } from "@/ui/Banner";
import type { EntryStatus } from "./entryStatus";
import { EntrySubject, type Subject } from "./EntrySubject";
import "./inbox.css";
import { useMessages } from "./messages";
import type { InboxEntry } from "./types";
import { useMarkRead } from "./useMarkRead";

const KIND_STYLES: Record<NoticeKind, [LucideIcon, Tone]> = {
  lock_free: [LockOpen, "success"],
  lock_wanted: [Hand, "info"],
  lock_taken: [Lock, "warn"],
  document_deleted: [Trash2, "warn"],
  task_checked: [Check, "success"],
  task_reopened: [Undo2, "info"],
  possible_double: [TriangleAlert, "warn"],
  task_due: [AlarmClock, "info"],
  stock_low: [PackageOpen, "warn"],
  member_removed: [UserMinus, "warn"],
  role_changed: [UserCog, "info"],
};

function getMessageKey({ kind, skipped, tooClose, role }: InboxEntry) {
  if (kind === "role_changed" && role === "owner") return "made_owner";
  if (kind === "task_checked" && skipped) return "task_skipped";
  return kind === "possible_double" && tooClose ? "too_close" : kind;
}

export function InboxRow({ entry }: { entry: InboxEntry }) {
  return <EntrySubject entry={entry}>{(subject) => <RowContent entry={entry} {...subject} />}</EntrySubject>;
}

function RowContent({ entry, status, isPast, path, groupName, format }: Subject & { entry: InboxEntry }) {
  const messages = useMessages();
  const now = useNow();
  const isResolved = status?.type === "closed";
  const isUndone = status?.type === "undone";
  // An entry with no link has no click that could mark it.
  const markRead = useMarkRead(entry, isResolved || !!isPast || !path);
  const [Icon, tone] = isResolved ? KIND_STYLES.task_checked : KIND_STYLES[entry.kind];
  const body = messages.notificationBodies[getMessageKey(entry)](
    entry.byName ?? messages.unknownMember,
    format.timeOrDateTime(entry.at, now),
    Math.max(entry.stockCount ?? 0, 0),
  );
  const content = (
    <>
      <span className={`avatar notification-icon tone-${isUndone ? "neutral" : tone}`}>
        <Icon />
      </span>
      <span className="grow">
        <b>{entry.title}</b>
        <span>{isUndone ? <s>{body}</s> : body}</span>
        {status && (
          <span className="entry-status">
            <StatusText status={status} format={format} />
          </span>
        )}
        <span className="muted">
          {groupName && `${groupName} · `}
          {format.relativeTime(entry.createdAt, now)}
        </span>
      </span>
      {!entry.read && !isResolved && <span className="unread-dot" role="img" aria-label={messages.unread} />}
    </>
  );
  return (
    <li>
      {path ? (
        <Link className="list-item" to={path} onClick={markRead}>
          {content}
        </Link>
      ) : (
        <div className="list-item">{content}</div>
      )}
    </li>
  );
}

function StatusText({ status, format }: { status: EntryStatus; format: Format }) {
  const messages = useMessages();
  const now = useNow();
  if (status.type === "closed") {
    const { skipped, byName, at } = status.check;
    return (skipped ? messages.skippedBy : messages.doneBy)(byName, format.timeOrDateTime(at, now));
  }
  return status.type === "editing" ? messages.editingNow(status.name) : messages.statuses[status.type];
}
