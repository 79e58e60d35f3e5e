// Generated from the Python source by `python -m tools.generate`. Durations are in milliseconds.

export const DEFAULT_SETTINGS: NotificationSettings = {"quietHours": {"from": "22:00", "to": "07:00"}, "timeZone": null, "mutedKinds": [], "language": "en", "devices": {}};
export const LATE_ARRIVAL_MS = 120000;
export const LOCK_TTL_MS = 1800000;
export const MAX_CONTENT_BYTES = 800000;
export const MAX_DOSES_PER_DAY = 24;
export const MAX_DRAFTS_PER_REQUEST = 20;
export const MAX_GAP_MINUTES = 527040;
export const MAX_HISTORY_DAYS = 366;
export const MAX_MEMBERS = 200;
export const MAX_NAME_CHARACTERS = 200;
export const MAX_NOTE_CHARACTERS = 1000;
export const MAX_REVISIONS = 100;
export const MAX_SIGN_IN_AGE_MS = 300000;
export const MAX_STOCK_AMOUNT = 1000000;
export const MAX_TAP_AGE_MS = 86400000;
export const MAX_TASKS = 200;
export const RENEW_INTERVAL_MS = 300000;
export const TRASH_RETENTION_MS = 2592000000;

export type ConflictReason = "locked" | "stale_version" | "lock_lost";
export type Repeat = "daily" | "weekly" | "monthly" | "as_needed";
export type PeriodState = "done" | "doubled" | "skipped" | "missed" | "paused" | "open" | "overdue";
export type Role = "owner" | "member";
export type NoticeKind =
  | "document_deleted"
  | "task_checked"
  | "task_reopened"
  | "possible_double"
  | "task_due"
  | "stock_low"
  | "lock_free"
  | "lock_wanted"
  | "lock_taken"
  | "member_removed"
  | "role_changed";
export type Language = "en" | "ko";
export type ActKind = "check" | "also" | "undo";
export type Reason =
  "invalid" | "forbidden" | "quota_exceeded" | "not_due" | "stale_check" | "recent_sign_in_required";

/**
 * Every operation. Each result also has `serverTime`.
 */
export interface Calls {
  /**
   * Creates an unlocked document at version 1.
   */
  createDocument: {
    args: CreateDocument;
    result: DocumentResult;
  };
  /**
   * In one commit: writes the text and its revision, releases the lock, and closes `draft`.
   */
  saveDocument: {
    args: SaveDocument;
    result: Saved | Conflict;
  };
  /**
   * Moves a document to the trash for 30 days, unless another editor holds a live lock on it.
   */
  deleteDocument: {
    args: OnLock;
    result: Deleted | Held;
  };
  /**
   * Restores a document from the trash, with its ID, version and revisions. Any member may.
   */
  restoreDocument: {
    args: OnDocumentId;
    result: DocumentResult;
  };
  /**
   * Owners only. Permanently removes a document that is in the trash.
   */
  purgeDocument: {
    args: OnDocumentId;
    result: Purged;
  };
  /**
   * The document's versions without their texts, newest first. The first is the current version.
   */
  listRevisions: {
    args: ListRevisions;
    result: RevisionPage;
  };
  /**
   * The text of a version that `listRevisions` lists. Any other `version` is `invalid`.
   */
  getRevision: {
    args: GetRevision;
    result: DocumentText;
  };
  /**
   * Stores the caller's unsaved text, unless the server's copy has already reached `sequence`.
   */
  saveDraft: {
    args: SaveDraft;
    result: Done;
  };
  /**
   * Compares `drafts`, the ones on this device, with the caller's drafts on the server.
   *
   * Returns up to two of the newest that the device lacks, the IDs of those that it should delete,
   * and the IDs of those that the server lacks.
   */
  listDrafts: {
    args: OnDrafts;
    result: DraftList;
  };
  /**
   * Erases the text of each of the caller's `drafts`, unless it has changed since that `sequence`.
   */
  discardDrafts: {
    args: OnDrafts;
    result: Done;
  };
  /**
   * Creates a task, in its group's zone and day start.
   */
  createTask: {
    args: CreateTask;
    result: TaskResult;
  };
  /**
   * Changes the given settings. A `schedule` is replaced whole, except for an omitted `startDate`.
   */
  updateTask: {
    args: UpdateTask;
    result: Done;
  };
  /**
   * Sets `pausedFrom` and `pausedUntil` of several tasks in one commit. An empty `until` resumes them.
   */
  pauseTasks: {
    args: PauseTasks;
    result: Done;
  };
  /**
   * Adds `delta`, which may be negative, to the task's stock. Returns the new count.
   */
  adjustStock: {
    args: AdjustStock;
    result: StockResult;
  };
  /**
   * Deletes a task. Its history stays.
   */
  deleteTask: {
    args: OnTask;
    result: Done;
  };
  /**
   * The first `count` periods that end after `at`, whose day stands for today.
   */
  previewSchedule: {
    args: PreviewSchedule;
    result: PreviewResult;
  };
  /**
   * The periods of each task, or of `taskIds`, from the last that ended to past the next `days` days.
   */
  getAgenda: {
    args: GetAgenda;
    result: AgendaResult;
  };
  /**
   * Records a tap. Of all the taps for one period, the first to arrive is `checked`.
   */
  checkTask: {
    args: CheckTask;
    result: Checked | Undone;
  };
  /**
   * `checkTask` for an entry of any age and any period, also outside the schedule, marked `logged`.
   */
  logCheck: {
    args: LogCheck;
    result: Checked | Undone;
  };
  /**
   * Undoes any member's tap, even one that has not arrived yet.
   */
  undoCheck: {
    args: OnTap;
    result: Undone;
  };
  /**
   * The periods that have a day from `from` to `to` (at most 366 days), up to the running one.
   *
   * They are oldest first and never overlap. `cursor` is null unless the reply would exceed 4 MB.
   */
  getHistory: {
    args: GetHistory;
    result: HistoryResult;
  };
  /**
   * One page of CSV for the days `from` to `to`, of all tasks, of `taskId` or of `subject`.
   *
   * `rows` is `acts`, each tap and undo, or `periods`, each period with its state (at most 366 days).
   */
  exportHistory: {
    args: ExportHistory;
    result: ExportResult;
  };
  /**
   * Takes a free or expired lock. With `takeOver`, displaces the live lock whose `since` equals it.
   *
   * `ended` means that a lock with this `lockId` has already ended. Acquire again with a new one.
   */
  acquireLock: {
    args: AcquireLock;
    result: Acquired | Held | Ended;
  };
  /**
   * Extends the caller's lock, even an expired one that is still stored. Never takes a free lock.
   */
  renewLock: {
    args: RenewLock;
    result: Renewed | Lost;
  };
  /**
   * Releases the caller's lock with this `lockId`, or without one, whichever lock they hold.
   */
  releaseLock: {
    args: OnLock;
    result: ReleaseResult;
  };
  /**
   * Requests one notification when the lock becomes free. `watch: false` cancels the request.
   */
  watchLock: {
    args: WatchLock;
    result: WatchResult;
  };
  /**
   * Creates a group whose first owner is the caller.
   */
  createGroup: {
    args: CreateGroup;
    result: GroupResult;
  };
  /**
   * Owners only. A new time zone or day start is applied to all of the group's tasks in one commit.
   */
  updateGroup: {
    args: UpdateGroup;
    result: Done;
  };
  /**
   * Owners only. Ends all access at once. A job then removes everything stored for the group.
   */
  deleteGroup: {
    args: InGroup;
    result: Done;
  };
  /**
   * Any member may call it. Any number of people can use the code, for 7 days.
   */
  createInvite: {
    args: CreateInvite;
    result: InviteResult;
  };
  /**
   * Owners only. Revokes all open invites.
   */
  revokeInvites: {
    args: InGroup;
    result: Done;
  };
  /**
   * Names the group that `code` would join. It is `forbidden` whenever `joinGroup` would be.
   */
  previewInvite: {
    args: WithCode;
    result: InvitePreview;
  };
  /**
   * Joins with an invite's code. A taken name gets a suffix. A member who joins again is unchanged.
   */
  joinGroup: {
    args: JoinGroup;
    result: Joined;
  };
  /**
   * Changes the caller's name in one group. Past records keep the name of their time.
   */
  updateMember: {
    args: UpdateMember;
    result: Done;
  };
  /**
   * Owners only. The last owner cannot give up the role.
   */
  setRole: {
    args: SetRole;
    result: Done;
  };
  /**
   * An owner removes any member, and a member themselves. Releases their locks and revokes invites.
   *
   * When the last member leaves, the group is deleted. With `keepGroup`, that is `invalid` instead.
   */
  removeMember: {
    args: RemoveMember;
    result: Done;
  };
  /**
   * Leaves every group, then removes the caller's records and their Firebase Auth user.
   *
   * It is `invalid` for the only owner of a group that has other members.
   */
  deleteAccount: {
    args: DeleteAccount;
    result: Done;
  };
  /**
   * Changes the given settings. They apply to pushes only: the inbox receives every notification.
   */
  updateNotificationSettings: {
    args: UpdateNotificationSettings;
    result: Done;
  };
  /**
   * Sends the caller's pushes, and no other account's, to this device. At the limit, evicts the oldest.
   *
   * `language` is that of this device's pushes. `timeZone` is used for quiet hours if neither the settings nor
   * a group give one. A repeat with the same values writes nothing.
   */
  registerDevice: {
    args: RegisterDevice;
    result: RegistrationResult;
  };
  /**
   * Stops the caller's pushes to this device. Call it before signing out.
   */
  unregisterDevice: {
    args: Registration;
    result: Done;
  };
  /**
   * Sends a push to one of the caller's devices at once, whatever the quiet hours.
   *
   * `sent` means that FCM accepted it. After `not_registered`, register the device again.
   */
  sendTestPush: {
    args: Registration;
    result: TestPushResult;
  };
  /**
   * Marks the caller's notifications with these `ids` as read, or all of them if `ids` is absent.
   */
  markNotificationsRead: {
    args: MarkNotificationsRead;
    result: Done;
  };
}
export interface CreateDocument {
  groupId: string;
  /**
   * @default null
   */
  requestId?: string | null;
  title: string;
  /**
   * @default ""
   */
  content?: string;
}
export interface DocumentResult {
  docId: string;
  version: number;
}
export interface SaveDocument {
  docId: string;
  lockId: string;
  /**
   * @default null
   */
  ticket?: string | null;
  saveId: string;
  baseVersion: number;
  /**
   * @default false
   */
  keepLock?: boolean;
  content: string;
  /**
   * @default null
   */
  title?: string | null;
  /**
   * @default null
   */
  draft?: DraftVersion | null;
}
export interface DraftVersion {
  draftId: string;
  sequence: number;
}
export interface Saved {
  status: "saved";
  version: number | null;
}
export interface Conflict {
  status: "conflict";
  reason: ConflictReason;
  version: number | null;
  holder: Holder | null;
}
export interface Holder {
  uid: string;
  name: string;
  since: number;
  expiresAt: number;
  isYou: boolean;
}
export interface OnLock {
  docId: string;
  /**
   * @default null
   */
  lockId?: string | null;
}
export interface Deleted {
  status: "deleted";
}
export interface Held {
  status: "held";
  holder: Holder;
}
export interface OnDocumentId {
  docId: string;
}
export interface Purged {
  status: "purged";
}
export interface ListRevisions {
  docId: string;
  /**
   * @default null
   */
  cursor?: string | null;
}
export interface RevisionPage {
  revisions: RevisionSummary[];
  cursor: string | null;
}
export interface RevisionSummary {
  version: number;
  title: string;
  by: string | null;
  byName: string;
  at: number;
}
export interface GetRevision {
  docId: string;
  version: number;
}
export interface DocumentText {
  title: string;
  content: string;
}
export interface SaveDraft {
  docId: string;
  draftId: string;
  sequence: number;
  title: string;
  content: string;
  baseVersion: number;
}
/**
 * A result with no fields except `serverTime`.
 */
export interface Done {
  [k: string]: never;
}
export interface OnDrafts {
  docId: string;
  /**
   * @maxItems 20
   */
  drafts?: DraftVersion[];
}
export interface DraftList {
  drafts: ServerDraft[];
  closedDraftIds: string[];
  missingDraftIds: string[];
}
export interface ServerDraft {
  title: string;
  content: string;
  draftId: string;
  sequence: number;
  baseVersion: number;
  changedAt: number;
}
export interface CreateTask {
  groupId: string;
  /**
   * @default null
   */
  remindAt?: string | null;
  /**
   * @default null
   */
  urgent?: boolean | null;
  /**
   * @default null
   */
  minGapMinutes?: number | "" | null;
  /**
   * @default null
   */
  pausedFrom?: string | null;
  /**
   * @default null
   */
  pausedUntil?: string | null;
  /**
   * @default null
   */
  subject?: string | null;
  /**
   * @default null
   */
  instructions?: string | null;
  /**
   * @default null
   */
  assignees?: string[] | null;
  /**
   * @default null
   */
  stock?: StockInput | "" | null;
  /**
   * @default null
   */
  requestId?: string | null;
  title: string;
  schedule: ScheduleInput;
}
export interface StockInput {
  /**
   * @default null
   */
  count?: number | null;
  /**
   * @default null
   */
  perCheck?: number | null;
  /**
   * @default null
   */
  warnAt?: number | "" | null;
}
export interface ScheduleInput {
  repeat: Repeat;
  /**
   * @default null
   */
  repeatDay?: number | null;
  /**
   * @default 1
   */
  every?: number;
  /**
   * @default null
   */
  startDate?: string | null;
  /**
   * @default null
   */
  endDate?: string | null;
  /**
   * @default null
   */
  weekdays?: number[] | null;
  /**
   * @default null
   */
  slots?: string[] | null;
  /**
   * @default null
   */
  weekOfMonth?: number | null;
  /**
   * @default null
   */
  weekday?: number | null;
  /**
   * @default null
   */
  cycle?: CycleInput | null;
  /**
   * @default null
   */
  anchor?: "completion" | null;
  /**
   * @default null
   */
  maxPerDay?: number | null;
}
export interface CycleInput {
  onDays: number;
  offDays: number;
}
export interface TaskResult {
  taskId: string;
}
export interface UpdateTask {
  taskId: string;
  /**
   * @default null
   */
  remindAt?: string | null;
  /**
   * @default null
   */
  urgent?: boolean | null;
  /**
   * @default null
   */
  minGapMinutes?: number | "" | null;
  /**
   * @default null
   */
  pausedFrom?: string | null;
  /**
   * @default null
   */
  pausedUntil?: string | null;
  /**
   * @default null
   */
  subject?: string | null;
  /**
   * @default null
   */
  instructions?: string | null;
  /**
   * @default null
   */
  assignees?: string[] | null;
  /**
   * @default null
   */
  stock?: StockInput | "" | null;
  /**
   * @default null
   */
  title?: string | null;
  /**
   * @default null
   */
  schedule?: ScheduleInput | null;
}
export interface PauseTasks {
  groupId: string;
  /**
   * @minItems 1
   * @maxItems 200
   */
  taskIds: string[];
  /**
   * @default null
   */
  from?: string | null;
  until: string;
}
export interface AdjustStock {
  taskId: string;
  /**
   * @default null
   */
  requestId?: string | null;
  delta: number;
}
export interface StockResult {
  count: number;
}
export interface OnTask {
  taskId: string;
}
export interface PreviewSchedule {
  schedule: ScheduleInput;
  timeZone: string;
  /**
   * @default "00:00"
   */
  dayStartsAt?: string;
  /**
   * @default null
   */
  at?: number | null;
  /**
   * @default 1
   */
  count?: number;
}
export interface PreviewResult {
  periods: HistoryPeriod[];
  defaultGapMinutes: number;
}
export interface HistoryPeriod {
  key: string;
  start: number;
  end: number | null;
  extra?: true;
}
export interface GetAgenda {
  groupId: string;
  /**
   * @default 8
   */
  days?: number;
  /**
   * @default null
   */
  taskIds?: string[] | null;
}
export interface AgendaResult {
  days: Period[];
  tasks: TaskAgenda[];
}
/**
 * The period that a check was recorded for.
 */
export interface Period {
  start: number;
  end: number;
  key: string;
  extra?: true;
  lateAt?: number | null;
}
/**
 * It is current while the task has the same `agendaId`, or has none and this one is empty.
 */
export interface TaskAgenda {
  taskId: string;
  agendaId: string;
  timingSince: number;
  pastPeriods: AgendaPeriod[];
  periods: AgendaPeriod[];
  validUntil: number | null;
  minGapMs: number;
  pause: Interval | null;
  resumesAt: number | null;
  activeFrom: number;
  activeUntil: number | null;
  runsOutOn: string | null;
}
/**
 * A period with all that a client needs to show it. `end` is null only for `anchor: "completion"`.
 */
export interface AgendaPeriod {
  key: string;
  start: number;
  end: number | null;
  date: string;
  slot: string | null;
  dueAt: number;
  lateAt: number;
  lateUntil: number | null;
  required: boolean;
  pause: Interval | null;
  assignee: string | null;
}
/**
 * The half-open interval `[start, end)`.
 */
export interface Interval {
  start: number;
  end: number;
}
export interface CheckTask {
  taskId: string;
  tapId: string;
  /**
   * @default null
   */
  tappedAt?: number | null;
  /**
   * @default null
   */
  periodKey?: string | null;
  /**
   * @default null
   */
  note?: string | null;
  /**
   * @default false
   */
  skip?: boolean;
  /**
   * @default false
   */
  doneAnyway?: boolean;
  /**
   * @default null
   */
  offline?: boolean | null;
  /**
   * @default null
   */
  forUid?: string | null;
  /**
   * @default null
   */
  forName?: string | null;
}
export interface Checked {
  status: "checked" | "already_done";
  check: Check;
  revision: number;
  nextAllowedAt?: number;
}
/**
 * The tap that closed a period. `timeZone` is the zone that it was made in.
 */
export interface Check {
  tapId: string;
  by: string | null;
  byName: string;
  at: number;
  enteredBy: string;
  enteredByName: string;
  note: string | null;
  skipped: boolean;
  logged: boolean;
  tooClose: boolean;
  id: string;
  period: Period;
  alsoBy: AlsoBy[];
  timeZone?: string;
}
export interface AlsoBy {
  tapId: string;
  by: string | null;
  byName: string;
  at: number;
}
export interface Undone {
  status: "undone";
  revision: number;
}
export interface LogCheck {
  taskId: string;
  tapId: string;
  tappedAt: number;
  /**
   * @default null
   */
  periodKey?: string | null;
  /**
   * @default null
   */
  note?: string | null;
  /**
   * @default false
   */
  skip?: boolean;
  /**
   * @default false
   */
  doneAnyway?: boolean;
  /**
   * @default null
   */
  offline?: boolean | null;
  /**
   * @default null
   */
  forUid?: string | null;
  /**
   * @default null
   */
  forName?: string | null;
}
export interface OnTap {
  taskId: string;
  tapId: string;
}
export interface GetHistory {
  taskId: string;
  from: string;
  to: string;
  /**
   * @default ""
   */
  cursor?: string;
}
export interface HistoryResult {
  timeZone: string;
  entries: HistoryEntry[];
  counts: HistoryCounts;
  cursor: string | null;
  title: string;
  subject: string | null;
  instructions: string | null;
  schedule: Schedule | null;
  deleted: boolean;
}
/**
 * `date` is the one day that a calendar marks. `firstDate` and `lastDate` are the period's days.
 */
export interface HistoryEntry {
  period: HistoryPeriod;
  state: PeriodState;
  check: Check | null;
  doses: Dose[];
  date: string;
  firstDate: string;
  lastDate: string | null;
  slot: string | null;
  dueAt: number | null;
  timeZone: string;
}
/**
 * `date` and `time` are `at` in `timeZone`, the zone that the tap was made in.
 */
export interface Dose {
  tapId: string;
  by: string | null;
  byName: string;
  at: number;
  enteredByName: string;
  note: string | null;
  logged: boolean;
  tooClose: boolean;
  late: boolean;
  timeZone: string;
  date: string;
  time: string;
}
/**
 * `given` and `late` count doses, and the others periods, of the entries whose `date` is in the range.
 */
export interface HistoryCounts {
  given: number;
  late: number;
  doubled: number;
  missed: number;
  skipped: number;
}
/**
 * A schedule with its defaults filled in.
 */
export interface Schedule {
  repeat: Repeat;
  every: number;
  startDate: string;
  repeatDay?: number;
  endDate?: string;
  weekdays?: number[];
  slots?: string[];
  weekOfMonth?: number;
  weekday?: number;
  cycle?: Cycle;
  anchor?: "completion";
  maxPerDay?: number;
}
export interface Cycle {
  onDays: number;
  offDays: number;
}
export interface ExportHistory {
  groupId: string;
  from: string;
  to: string;
  /**
   * @default null
   */
  taskId?: string | null;
  /**
   * @default null
   */
  subject?: string | null;
  /**
   * @default "acts"
   */
  rows?: "acts" | "periods";
  /**
   * @default ""
   */
  cursor?: string;
}
export interface ExportResult {
  csv: string;
  cursor: string | null;
}
export interface AcquireLock {
  docId: string;
  /**
   * @default null
   */
  lockId?: string | null;
  /**
   * @default null
   */
  takeOver?: number | null;
}
export interface Acquired {
  status: "acquired";
  lockId: string;
  version: number | null;
  expiresAt: number;
  ticket?: string;
}
export interface Ended {
  status: "ended";
}
export interface RenewLock {
  docId: string;
  lockId: string;
  /**
   * @default null
   */
  ticket?: string | null;
}
export interface Renewed {
  status: "renewed";
  expiresAt: number;
  ticket?: string;
}
export interface Lost {
  status: "lost";
  holder: Holder | null;
}
export interface ReleaseResult {
  status: "released" | "not_held";
}
export interface WatchLock {
  docId: string;
  /**
   * @default true
   */
  watch?: boolean;
}
export interface WatchResult {
  status: "watching" | "not_watching" | "free";
}
export interface CreateGroup {
  /**
   * @default null
   */
  requestId?: string | null;
  name: string;
  timeZone: string;
  memberName: string;
  /**
   * @default "00:00"
   */
  dayStartsAt?: string;
}
export interface GroupResult {
  groupId: string;
}
export interface UpdateGroup {
  groupId: string;
  /**
   * @default null
   */
  name?: string | null;
  /**
   * @default null
   */
  timeZone?: string | null;
  /**
   * @default null
   */
  dayStartsAt?: string | null;
}
export interface InGroup {
  groupId: string;
}
export interface CreateInvite {
  groupId: string;
  /**
   * @default null
   */
  requestId?: string | null;
}
export interface InviteResult {
  code: string;
  inviteId: string;
  expiresAt: number;
}
export interface WithCode {
  code: string;
}
export interface InvitePreview {
  groupName: string;
  isMember: boolean;
}
export interface JoinGroup {
  code: string;
  memberName: string;
}
export interface Joined {
  groupId: string;
  memberName: string;
}
export interface UpdateMember {
  groupId: string;
  name: string;
}
export interface SetRole {
  groupId: string;
  uid: string;
  role: Role;
}
export interface RemoveMember {
  groupId: string;
  uid: string;
  /**
   * @default false
   */
  keepGroup?: boolean;
}
export interface DeleteAccount {
  [k: string]: never;
}
export interface UpdateNotificationSettings {
  /**
   * @default null
   */
  quietHours?: QuietHoursInput | null;
  /**
   * @default null
   */
  timeZone?: string | null;
  /**
   * @default null
   */
  mutedKinds?: NoticeKind[] | null;
  /**
   * @default null
   */
  language?: "en" | "ko" | "" | null;
}
export interface QuietHoursInput {
  from: string;
  to: string;
}
export interface RegisterDevice {
  /**
   * @default null
   */
  fid?: string | null;
  /**
   * @default null
   */
  token?: string | null;
  /**
   * @default null
   */
  timeZone?: string | null;
  /**
   * @default null
   */
  language?: Language | null;
}
export interface RegistrationResult {
  isNew: boolean;
}
export interface Registration {
  /**
   * @default null
   */
  fid?: string | null;
  /**
   * @default null
   */
  token?: string | null;
}
export interface TestPushResult {
  status: "sent" | "not_registered" | "failed";
}
export interface MarkNotificationsRead {
  /**
   * @default null
   */
  ids?: string[] | null;
}
/**
 * A recorded tap or undo: a line of the history, and the record that recognises a repeat.
 *
 * In an undo, `by` and `at` are who undid and when, and `undid` is the tap, if it had arrived.
 */
export interface Act {
  tapId: string;
  by: string | null;
  byName: string;
  at: number;
  enteredBy: string;
  enteredByName: string;
  note: string | null;
  skipped: boolean;
  logged: boolean;
  tooClose: boolean;
  kind: ActKind;
  groupId?: string;
  taskId: string;
  title?: string;
  timeZone: string;
  recordedAt: number;
  checkId: string | null;
  period: Period | null;
  undone: boolean;
  promoted: boolean;
  undid: AlsoBy | null;
  replaced?: boolean;
  hookData?: {
    [k: string]: unknown;
  };
  hookTap?: Tap;
}
/**
 * `by` is who gets the credit, or null for someone without an account.
 */
export interface Tap {
  tapId: string;
  by: string | null;
  byName: string;
  at: number;
  enteredBy: string;
  enteredByName: string;
  note: string | null;
  skipped: boolean;
  logged: boolean;
  tooClose: boolean;
}
/**
 * A change of the group's zone or day start, with the values from before it.
 */
export interface DayChange {
  id: string;
  at: number;
  timeZone: string;
  dayStartsAt: string;
}
/**
 * `/deletedDocuments/{docId}`. Its text is in the revision with the same `version`.
 */
export interface DeletedDocument {
  groupId: string;
  title: string;
  version: number;
  deletedBy: string;
  deletedByName: string;
  deletedAt: number;
  purgeAt: number;
}
export interface Device {
  kind: "fid" | "token";
  address: string;
  registeredAt: number;
  timeZone?: string | null;
  language?: Language | null;
}
/**
 * A period of a timeline.
 */
export interface DuePeriod {
  start: number;
  end: number;
  key: string;
  index: number;
  timeZone: string;
  dayStartsAt?: string;
  date: string;
  lastDate: string;
  slot: string | null;
  dueAt: number;
  required: boolean;
  pause: Interval | null;
  lateAt?: number;
  retired?: true;
  ownStart?: number;
}
/**
 * `/groups/{groupId}`
 */
export interface Group {
  name: string;
  timeZone: string;
  dayStartsAt: string;
  members: {
    [k: string]: Member;
  };
  memberUids: string[];
  invites: {
    [k: string]: number;
  };
  taskIds: string[];
  documentCount: number;
  createdAt: number;
}
export interface Member {
  name: string;
  role: Role;
}
/**
 * How a version continues the previous one.
 */
export interface Handover {
  coversFrom: number;
  periods: DuePeriod[];
  regularFrom: number;
  indexOffset: number;
  usedKeys?: string[];
}
export interface Notice {
  kind: NoticeKind;
  groupId: string | null;
  path: string;
  title: string | null;
  byName: string | null;
  at: number;
  hostGroup?: boolean;
  urgent?: boolean;
  docId?: string;
  taskId?: string;
  tapId?: string;
  skipped?: boolean;
  tooClose?: boolean;
  periodKey?: string;
  date?: string;
  notDue?: boolean;
  assignee?: string;
  stockCount?: number;
  role?: Role;
}
/**
 * `/notificationSettings/{uid}`. A missing or null field has its default value.
 */
export interface NotificationSettings {
  quietHours: QuietHours;
  timeZone: string | null;
  mutedKinds: NoticeKind[];
  language: Language;
  devices: {
    [k: string]: Device;
  };
}
export interface QuietHours {
  from: string;
  to: string;
}
/**
 * `baseFields` has the stored values on which the edit was based, with null for a missing field.
 */
export interface SaveHostFields {
  docId: string;
  lockId: string;
  /**
   * @default null
   */
  ticket?: string | null;
  saveId: string;
  /**
   * @default null
   */
  baseVersion?: number | null;
  /**
   * @default false
   */
  keepLock?: boolean;
  /**
   * @default null
   */
  baseFields?: {
    [k: string]: unknown;
  } | null;
}
export interface SaveUnderLock {
  docId: string;
  lockId: string;
  /**
   * @default null
   */
  ticket?: string | null;
  saveId: string;
  /**
   * @default null
   */
  baseVersion?: number | null;
  /**
   * @default false
   */
  keepLock?: boolean;
}
export interface Stock {
  count: number;
  perCheck: number;
  warnAt: number | null;
}
/**
 * `/tasks/{taskId}`. It has its group's zone and its latest checks, so that one read decides a tap.
 */
export interface Task {
  schedule: Schedule;
  timeZone: string;
  dayStartsAt: string;
  remindAt?: string | null;
  pausedFrom?: string | null;
  pausedUntil: string | null;
  pausedSince: number;
  timingSince: number;
  dueFrom?: number;
  handover?: Handover | null;
  createdAt: number;
  minGapMinutes: number | null;
  recent: Check[];
  recentFrom?: number;
  revision?: number;
  completedCount?: number;
  openPeriod?: AgendaPeriod | null;
  nextAllowedAt?: number | null;
  groupId: string;
  title: string;
  urgent: boolean;
  subject?: string | null;
  instructions?: string | null;
  assignees?: string[];
  rotationStart?: number;
  stock?: Stock | null;
  changeId: string;
  agendaId?: string;
  dayChanges?: DayChange[];
  nextReminderAt: number | null;
  remindedFor: string[];
  shard: number;
}
