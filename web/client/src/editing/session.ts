import type { Conflict, Saved } from "../generated.js";
import { createSignedOutError } from "../shared/errors.js";
import { Observable } from "../shared/observable.js";
import { SECOND_MS, withTimeout } from "../shared/timing.js";
import type { Connection } from "../transport/connection.js";
import { ActiveEdit } from "./active-edit.js";
import {
  areValuesEqual,
  findSavedRevision,
  isDraftDirty,
  pickFields,
  type DocumentData,
  type Revision,
} from "./document.js";
import { discardDraft, removeDraft, storedDrafts, type StoredDraft } from "./draft-store.js";
import type { SessionOptions } from "./options.js";
import { INITIAL_STATE, reduceEditState, type EditState } from "./state-machine.js";
import { WorkingCopy } from "./working-copy.js";

const SYNC_TIMEOUT_MS = 3 * SECOND_MS;
const LATE_UPLOAD_DELAYS_MS = [SECOND_MS, 3 * SECOND_MS];
/** The error allowed for in this device's estimate of the server's time. */
const CLOCK_TOLERANCE_MS = 5 * SECOND_MS;

/** Edits one document in one tab. It has no side effects until it is opened, and can be reopened. */
export class EditSession<Fields extends object> extends Observable<EditState<Fields>> {
  readonly #connection: Connection;
  readonly #options: SessionOptions<Fields>;
  readonly #documentKey: string;
  #lastEdit?: ActiveEdit<Fields>;

  constructor(connection: Connection, options: SessionOptions<Fields>) {
    super(INITIAL_STATE);
    this.#connection = connection;
    this.#options = options;
    this.#documentKey = (options.suffix ? `${options.suffix}/` : "") + options.docId;
  }

  /**
   * Acquires the lock, keeping any changed draft. `takeOver` is the `since` of the holder to displace.
   * Resolves to true if it has the lock. Otherwise `state.holder` or `state.error` gives the cause.
   */
  async open({ takeOver }: { takeOver?: number } = {}): Promise<boolean> {
    const edit = this.#getOrCreateEdit();
    // Publish `opening` synchronously, although the request may wait for the previous edit's release.
    if (!this.state.draft) edit?.workingCopy.dispatchEvent({ type: "acquire_started" });
    await edit?.acquireLock(takeOver);
    return !!edit?.lock.heartbeat;
  }

  /** Merges `changes` into the draft and persists it. Call it on every keystroke. It also does `markActive`. */
  change(changes: Partial<Fields>): void {
    if (!this.state.draft) return;
    const { base, fields } = this.state.draft;
    const draft = { base, fields: { ...fields, ...changes } };
    this.#activeEdit?.workingCopy.updateDraft({ type: "draft_changed", draft });
    this.markActive();
  }

  /** Restarts the idle timeout, and acquires a lost lock again if nobody holds it. */
  markActive(): void {
    this.#activeEdit?.recordActivity();
  }

  /**
   * Saves the draft, retrying until the server responds. Then closes, unless `keepLock` is true or the
   * draft changed during the save. Resolves to null after a permanent error (see `state.error`), or if
   * `cancel` or a change of account stopped the retries. `close` does not stop them.
   */
  async save({ keepLock = false } = {}): Promise<Saved | Conflict | null> {
    return (await this.#activeEdit?.saveDraft(keepLock)) ?? null;
  }

  /** Sets the draft's fields to `merged` and its base to `theirs`. */
  rebase(merged: Fields, theirs: Revision<Fields>): void {
    if (!this.state.draft) return;
    this.#activeEdit?.workingCopy.updateDraft({
      type: "draft_rebased",
      draft: { fields: merged, base: theirs },
    });
  }

  /** Retries a pending save and renews the lock, without waiting for the backoff. */
  async reconnect(): Promise<void> {
    await this.#activeEdit?.retryNow();
  }

  /** Releases the lock and discards the draft. A save that was already sent may still be applied. */
  async cancel(): Promise<void> {
    await this.#activeEdit?.cancelEdit();
  }

  /** Releases the lock. A dirty draft remains stored. */
  async close(): Promise<void> {
    await this.#activeEdit?.closeEdit();
  }

  /**
   * Lists this account's other drafts of the document, from a crash, a reload or another tab, newest first.
   * `data` is the document's data. A draft that it shows to be saved already is discarded.
   */
  async drafts(
    data: object | undefined = this.#activeEdit?.lock.listener.data,
  ): Promise<StoredDraft<Fields>[]> {
    const { uid, storageName } = this.#connection;
    const { fields, versionField = "version" } = this.#options;
    const currentFields = data && pickFields(data, fields);
    const currentVersion = Number((data as DocumentData | undefined)?.[versionField] ?? Infinity);
    const otherDrafts: StoredDraft<Fields>[] = [];
    for (const stored of uid
      ? await storedDrafts<Fields>(uid, { storageName, key: this.#documentKey })
      : []) {
      // Skip this session's own draft while it is open, or while its deletion is pending after a save or cancel.
      const workingCopy = this.#lastEdit?.workingCopy;
      if (stored.id === workingCopy?.address.id && (this.#activeEdit || !isDraftDirty(workingCopy.lastDraft)))
        continue;
      const base = findSavedRevision(data, stored.pendingSave);
      const draft = base ? { ...stored, base, pendingSave: undefined } : stored;
      // `data` may be older than the draft's base, and the draft may then be a revert to it.
      const isSaved =
        areValuesEqual(draft.fields, currentFields) && currentVersion >= (draft.base.version ?? 0);
      if (isSaved || !isDraftDirty(draft)) await discardDraft(draft);
      else otherDrafts.push(draft);
    }
    return otherDrafts;
  }

  /**
   * For one of Dibs's own documents: fetches the account's drafts from its other devices, uploads this
   * device's, and deletes those that were saved, continued or discarded elsewhere. Never rejects. After
   * `SYNC_TIMEOUT_MS` it resolves, and continues in the background.
   */
  async syncDrafts(): Promise<void> {
    const { uid } = this.#connection;
    const synced = uid && this.#options.draftServer?.syncDrafts(uid);
    if (synced) await withTimeout(synced, SYNC_TIMEOUT_MS);
  }

  /**
   * Moves `storedDraft` into this session, with or without the lock. A dirty draft that it replaces remains
   * stored. The next `open` or `save` takes over a lock that the account holds now.
   */
  async restore(storedDraft: StoredDraft<Fields>): Promise<void> {
    const edit = storedDraft.uid === this.#connection.uid && this.#getOrCreateEdit();
    if (!edit) return;
    const { workingCopy, lock } = edit;
    // The result of an in-flight save would give the restored fields the wrong base.
    if (workingCopy.state.saving) await edit.lastOperation;
    if (edit.isClosed) return this.restore(storedDraft);
    workingCopy.restoreDraft(storedDraft);
    if (!lock.heartbeat) {
      lock.takeOverOwnLockBefore = this.#connection.now() + CLOCK_TOLERANCE_MS;
      lock.applySnapshot();
    }
    if (await workingCopy.lastWrite) await removeDraft(storedDraft);
    void this.syncDrafts();
  }

  /**
   * Continues an edit from another tab or device, with both its text and its lock. It restores the draft
   * `draftId`, or else the newest one unless this session has changes, and then does as `open` does.
   */
  async resume({ takeOver, draftId }: { takeOver?: number; draftId?: string } = {}): Promise<boolean> {
    const edit = this.#getOrCreateEdit();
    if (!edit) return false;
    const { workingCopy } = edit;
    if (!this.state.draft) workingCopy.dispatchEvent({ type: "acquire_started" });
    const drafts = await this.#listSyncedDrafts();
    if (edit.isClosed) return false;
    const draft = draftId ? drafts.find(({ id }) => id === draftId) : !this.state.dirty && drafts[0];
    const restored = draft && this.restore(draft);
    if (takeOver && (draft || !this.state.dirty))
      void this.#restoreLateUploads(edit, draft ? draft.changedAt : 0);
    const [hasLock] = await Promise.all([this.open({ takeOver }), restored]);
    return hasLock;
  }

  /** The displaced device uploads its last changes only when it notices the takeover. */
  async #restoreLateUploads(edit: ActiveEdit<Fields>, changedAt: number): Promise<void> {
    const { workingCopy } = edit;
    let { sequence } = workingCopy;
    for (const delayMs of LATE_UPLOAD_DELAYS_MS) {
      await new Promise((resolve) => setTimeout(resolve, delayMs));
      const [draft] = edit.isClosed ? [] : await this.#listSyncedDrafts();
      const isUntouched = !edit.isClosed && sequence === workingCopy.sequence && !workingCopy.state.saving;
      if (!isUntouched || !draft || draft.changedAt <= changedAt) continue;
      void this.restore(draft);
      [sequence, changedAt] = [workingCopy.sequence, draft.changedAt];
    }
  }

  async #listSyncedDrafts(): Promise<StoredDraft<Fields>[]> {
    await this.syncDrafts();
    // An edit can proceed without IndexedDB, and then reports `diskFailed`.
    return this.drafts().catch(() => []);
  }

  /** True for this session's latest lock, which a snapshot can still contain shortly after its release. */
  isOwnLock(lockId: string | null | undefined): boolean {
    return !!lockId && lockId === this.#lastEdit?.lock.lockId;
  }

  get #activeEdit(): ActiveEdit<Fields> | undefined {
    return this.#lastEdit?.isClosed ? undefined : this.#lastEdit;
  }

  /** Also starts the document's listener. If no user is signed in, publishes the error and returns undefined. */
  #getOrCreateEdit(): ActiveEdit<Fields> | undefined {
    const connection = this.#connection;
    const { uid } = connection;
    if (!uid) {
      this.publish(reduceEditState(this.state, { type: "closed", error: createSignedOutError() }));
      return undefined;
    }
    if (!this.#lastEdit || this.#lastEdit.isClosed) {
      const options = this.#options;
      const workingCopy = new WorkingCopy<Fields>(connection, uid, this.#documentKey, !!options.draftServer);
      workingCopy.subscribe((state) => this.publish(state));
      this.#lastEdit = new ActiveEdit(connection, options, workingCopy, this.#lastEdit?.lastOperation);
    }
    this.#lastEdit.lock.listener.startListening();
    return this.#lastEdit;
  }
}
