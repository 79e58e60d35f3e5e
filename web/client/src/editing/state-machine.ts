// The state machine of an edit. `reduceEditState` is pure, and is the only code that assigns `status`.
import type { Conflict, Holder } from "../generated.js";
import type { DibsError } from "../shared/errors.js";
import { areValuesEqual, isDraftDirty, type Draft, type Revision } from "./document.js";

const STATUSES = ["closed", "opening", "held", "editing", "checking", "lost"] as const;
/** The event does not apply in this status, and the whole state is left unchanged. */
const IGNORE = null;

/** The transition table: the next status, by event (row) and current status (column). */
// prettier-ignore
const TRANSITIONS: Record<EditEvent<object>["type"], TransitionRow> = {
  //                    |------ draft is null ------|  |--------- draft is set ---------|
  //                    closed     opening    held       editing     checking    lost
  acquire_started:     ["opening", "opening", "opening", "checking", "checking", "checking"],
  acquire_succeeded:   [IGNORE,    "editing", IGNORE,    "editing",  "editing",  "editing"],
  acquire_denied:      [IGNORE,    "held",    IGNORE,    "lost",     "lost",     "lost"],
  acquire_failed:      [IGNORE,    "closed",  IGNORE,    "lost",     "lost",     "lost"],
  lock_unconfirmed:    [IGNORE,    IGNORE,    IGNORE,    "checking", "checking", "checking"],
  lock_renewed:        [IGNORE,    IGNORE,    IGNORE,    "editing",  "editing",  "editing"],
  lock_lost:           [IGNORE,    IGNORE,    IGNORE,    "lost",     "lost",     "lost"],
  idle_changed:        [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", IGNORE],
  idle_released:       [IGNORE,    IGNORE,    IGNORE,    "lost",     "lost",     IGNORE],
  snapshot_locked:     ["held",    IGNORE,    "held",    "lost",     IGNORE,     "lost"],
  snapshot_unlocked:   ["closed",  IGNORE,    "closed",  "lost",     IGNORE,     "lost"],
  revision_received:   [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  draft_changed:       [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  draft_rebased:       [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  draft_restored:      ["lost",    "lost",    "lost",    "editing",  "checking", "lost"],
  draft_write_settled: [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  save_blocked:        [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  save_started:        [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  save_rejected:       [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  save_stale:          [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  save_lost_lock:      [IGNORE,    IGNORE,    IGNORE,    "lost",     "lost",     "lost"],
  saved_with_lock:     [IGNORE,    IGNORE,    IGNORE,    "editing",  "checking", "lost"],
  saved_and_released:  [IGNORE,    IGNORE,    IGNORE,    "checking", "checking", "checking"],
  network_changed:     ["closed",  "opening", "held",    "editing",  "checking", "lost"],
  closed:              ["closed",  "closed",  "closed",  "closed",   "closed",   "closed"],
};

export type EditStatus = (typeof STATUSES)[number];
type TransitionRow = Cells<typeof STATUSES>;
type Cells<Columns> = { [Index in keyof Columns]: EditStatus | typeof IGNORE };

export type EditEvent<Fields> =
  | { type: "acquire_started" | "lock_unconfirmed" | "lock_renewed" | "idle_released" | "save_started" }
  | { type: "idle_changed"; idleReleaseAt: number | null }
  /** `revision` is the document at the version that `acquireLock` returned. */
  | { type: "acquire_succeeded"; revision: Revision<Fields> }
  | { type: "acquire_denied"; holder: Holder }
  | { type: "acquire_failed" | "save_rejected"; error: DibsError }
  | { type: "lock_lost"; holder: Holder | null; error?: DibsError; unstable?: false }
  /** A snapshot arrived while this tab had no heartbeat running. */
  | { type: "snapshot_locked" | "snapshot_unlocked"; holder: Holder | null }
  | { type: "revision_received"; revision: Revision<Fields> }
  | { type: "draft_write_settled"; diskFailed: boolean }
  /** `save_blocked`: the client found the conflict. `save_stale`: the server did, and the lock is still held. */
  | { type: "save_blocked" | "save_stale" | "save_lost_lock"; conflict: Conflict }
  | { type: "network_changed"; unstable: boolean }
  | { type: "closed"; error?: DibsError }
  | DraftEvent<Fields>;

/** The events that replace the draft. After a save, `draft.base` is the saved revision. */
export interface DraftEvent<Fields> {
  type: "draft_changed" | "draft_rebased" | "draft_restored" | "saved_with_lock" | "saved_and_released";
  draft: Draft<Fields>;
}

export interface EditState<Fields> {
  /**
   * While `draft` is null: `closed`, `opening`, or `held` by another tab or account.
   * While it is set: `editing` with the lock, `checking` whether it is still held, or `lost` without it.
   */
  readonly status: EditStatus;
  /** The lock's holder, when `status` is `held` or `lost`. */
  readonly holder: Holder | null;
  /** The editor's content. Keep the editor mounted while it is set. */
  readonly draft: Draft<Fields> | null;
  /** True if `draft.fields` differs from `draft.base.fields`. */
  readonly dirty: boolean;
  /** The newest known revision of the document, from the listener or from this tab's save. */
  readonly latestRevision: Revision<Fields> | null;
  /** `latestRevision`, if it is newer than the base of a dirty draft. Merge it, then call `rebase`. */
  readonly theirs: Revision<Fields> | null;
  /** True while a save has no result. The draft can still be changed. */
  readonly saving: boolean;
  /** The latest save's conflict, until the next `save`, `rebase` or `open`. */
  readonly conflict: Conflict | null;
  /** True if the device is offline, or the latest heartbeat or save had a transient failure. */
  readonly unstable: boolean;
  /** The error of the latest `open`, or the permanent error of a save or a heartbeat. */
  readonly error: DibsError | null;
  /** True if the latest IndexedDB write failed, so that the draft is only in memory. */
  readonly diskFailed: boolean;
  /** During the idle warning, the server time at which the lock will be released. */
  readonly idleReleaseAt: number | null;
  /** True if `status` is `lost` because the session was idle. */
  readonly releasedWhenIdle: boolean;
}

export const INITIAL_STATE: EditState<never> = {
  status: "closed",
  holder: null,
  draft: null,
  dirty: false,
  latestRevision: null,
  theirs: null,
  saving: false,
  conflict: null,
  unstable: false,
  error: null,
  diskFailed: false,
  idleReleaseAt: null,
  releasedWhenIdle: false,
};

/** Returns the state after `event`, or `state` itself if the transition table ignores the event. */
export function reduceEditState<Fields extends object>(
  state: EditState<Fields>,
  event: EditEvent<Fields>,
): EditState<Fields> {
  const status = TRANSITIONS[event.type][STATUSES.indexOf(state.status)];
  if (!status) return state;
  const nextState = { ...state, ...getChanges(state, event), status };
  const { draft, latestRevision, saving } = nextState;
  // During a save, a newer revision may be the result of that save.
  const isBehind = draft && latestRevision && !saving && isNewerRevision(latestRevision, draft.base);
  const dirty = isDraftDirty(draft);
  if (status === "lost") nextState.idleReleaseAt = null;
  else nextState.releasedWhenIdle = false;
  // A draft with nothing that the newer revision lacks needs no merge.
  if (isBehind && (!dirty || areValuesEqual(draft.fields, latestRevision.fields))) {
    const nextDraft = { fields: latestRevision.fields, base: latestRevision };
    return { ...nextState, draft: nextDraft, dirty: false, theirs: null };
  }
  return { ...nextState, dirty, theirs: isBehind ? latestRevision : null };
}

const SAVE_SETTLED = { saving: false, unstable: false };

/** Returns the changes to every field that is neither `status` nor derived. */
function getChanges<Fields>(
  state: EditState<Fields>,
  event: EditEvent<Fields>,
): Partial<Omit<EditState<Fields>, "status" | "dirty" | "theirs">> {
  switch (event.type) {
    case "acquire_started":
      return { error: null, conflict: null };
    case "acquire_succeeded": {
      const { revision } = event;
      const draft = state.dirty ? state.draft : { fields: revision.fields, base: revision };
      return { holder: null, unstable: false, draft, latestRevision: revision };
    }
    case "acquire_denied":
      return { holder: event.holder, unstable: false };
    case "acquire_failed":
      return { holder: null, error: event.error, unstable: !event.error.permanent };
    case "lock_unconfirmed":
      return { holder: null };
    case "lock_renewed":
      return { unstable: false };
    case "lock_lost":
      return {
        holder: event.holder,
        error: event.error ?? state.error,
        unstable: event.unstable ?? state.unstable,
      };
    case "idle_changed":
      return { idleReleaseAt: event.idleReleaseAt };
    case "idle_released":
      return { holder: null, releasedWhenIdle: true };
    case "snapshot_locked":
    case "snapshot_unlocked":
      return { holder: event.holder };
    case "revision_received":
      return { latestRevision: event.revision };
    case "draft_changed":
    case "draft_restored":
      return { draft: event.draft };
    case "draft_rebased":
      return { draft: event.draft, conflict: null };
    case "draft_write_settled":
      return { diskFailed: event.diskFailed };
    case "save_blocked":
      return { conflict: event.conflict };
    case "save_started":
      return { saving: true, conflict: null, error: null };
    case "save_rejected":
      return { ...SAVE_SETTLED, error: event.error };
    case "save_stale":
      return { ...SAVE_SETTLED, conflict: event.conflict };
    case "save_lost_lock":
      return { ...SAVE_SETTLED, conflict: event.conflict, holder: event.conflict.holder };
    case "saved_with_lock":
    case "saved_and_released": {
      const { draft } = event;
      const isSuperseded = (state.latestRevision?.version ?? 0) > (draft.base.version ?? 0);
      return { ...SAVE_SETTLED, draft, latestRevision: isSuperseded ? state.latestRevision : draft.base };
    }
    case "network_changed":
      return { unstable: event.unstable };
    case "closed":
      return { ...INITIAL_STATE, error: event.error ?? null };
  }
}

function isNewerRevision(revision: Revision<object>, base: Revision<object>): boolean {
  // A server write or a direct write can change the fields without incrementing the version.
  return base.version === null || base.version === revision.version
    ? !areValuesEqual(revision.fields, base.fields)
    : (revision.version ?? 0) > base.version;
}
