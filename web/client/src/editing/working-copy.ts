import { Observable } from "../shared/observable.js";
import type { Connection } from "../transport/connection.js";
import { findSavedRevision, isDraftDirty, type Draft, type PendingSave } from "./document.js";
import type { StoredDraft } from "./draft-store.js";
import { DraftWriter } from "./draft-writer.js";
import {
  INITIAL_STATE,
  reduceEditState,
  type DraftEvent,
  type EditEvent,
  type EditState,
} from "./state-machine.js";

/** Holds the state of one `ActiveEdit`, applies events to it, and persists its draft. */
export class WorkingCopy<Fields extends object> extends Observable<EditState<Fields>> {
  /** The latest draft. Unlike `state.draft` it outlives `closed`, so that an in-flight save can rebase it. */
  lastDraft: Draft<Fields> | null = null;
  /** Increases whenever the stored draft changes. */
  sequence = 1;
  /** Resolves to false if the latest write failed. */
  lastWrite = Promise.resolve(true);
  /** The highest `sequence` that was removed from storage. */
  removedSequence = 0;
  #pendingSave?: PendingSave<Fields>;
  /** The stored draft that this one continues, and this one's `sequence` at that time. */
  #source?: { id: string; restoredSequence: number };
  #isClosed = false;
  #writer: DraftWriter;

  constructor(
    private readonly connection: Connection,
    readonly uid: string,
    key: string,
    isSynced: boolean,
  ) {
    super(INITIAL_STATE);
    this.#writer = new DraftWriter({ storageName: connection.storageName, uid, key, isSynced });
  }

  get address(): DraftWriter["address"] {
    return this.#writer.address;
  }

  /** True if another tab or device has continued or discarded every change of this draft. */
  get isSuperseded(): boolean {
    return isDraftDirty(this.lastDraft) && this.removedSequence >= this.sequence;
  }

  /** Applies `event`, persists a changed draft and publishes the new state. Ignored after `closed`. */
  dispatchEvent(event: EditEvent<Fields>): void {
    const state = reduceEditState(this.state, event);
    if (this.#isClosed || state === this.state) return;
    this.#isClosed = event.type === "closed";
    if (state.draft && state.draft !== this.state.draft) this.#setDraft(state.draft);
    this.publish(state);
  }

  /** Dispatches `event`, and persists its draft even after `closed`. */
  updateDraft(event: DraftEvent<Fields>): void {
    if (this.#isClosed) this.#setDraft(event.draft);
    else this.dispatchEvent(event);
  }

  /** A dirty draft that it replaces remains stored, unless that is an unchanged copy of the same draft. */
  restoreDraft({ id, fields, base, pendingSave }: StoredDraft<Fields>): void {
    const isUnchangedCopy = this.#source?.id === id && this.#source.restoredSequence === this.sequence;
    if (this.state.dirty && !isUnchangedCopy) {
      this.setInUse(false);
      this.#writer = new DraftWriter(this.address);
    }
    this.#pendingSave = pendingSave;
    this.dispatchEvent({ type: "draft_restored", draft: { fields, base } });
    this.#source = { id, restoredSequence: this.sequence };
  }

  /** Stores the save with the draft, so that a tab that continues it can tell whether it was applied. */
  setPendingSave(pendingSave: PendingSave<Fields> | undefined, { persists = true } = {}): void {
    this.#pendingSave = pendingSave;
    if (persists && !this.isSuperseded) this.#persistDraft();
  }

  /** Rebases a restored draft if the document's `data` shows that its pending save was applied. */
  resolvePendingSave(data: object | undefined): void {
    const { draft, saving } = this.state;
    const base = findSavedRevision(data, this.#pendingSave);
    if (!draft || saving || !base) return;
    this.#pendingSave = undefined;
    this.dispatchEvent({ type: "draft_rebased", draft: { fields: draft.fields, base } });
  }

  /** Also clears `lastDraft`, so that the result of an in-flight save cannot persist the draft again. */
  discardDraft(): void {
    this.#setDraft(null);
  }

  setInUse(isInUse: boolean): void {
    this.#writer.setInUse(isInUse);
  }

  #setDraft(draft: Draft<Fields> | null): void {
    const wasDirty = isDraftDirty(this.lastDraft);
    this.lastDraft = draft;
    if (!wasDirty && !isDraftDirty(draft)) return;
    this.sequence++;
    this.#persistDraft();
  }

  #persistDraft(): void {
    const { lastDraft, sequence } = this;
    if (!this.#isClosed) this.setInUse(true);
    const content = { sequence, changedAt: this.connection.now(), pendingSave: this.#pendingSave };
    const written =
      lastDraft && isDraftDirty(lastDraft)
        ? this.#writer.writeDraft({ ...lastDraft, ...content })
        : this.#writer.deleteDraft();
    this.lastWrite = written.then(
      () => true,
      () => false,
    );
    void this.lastWrite.then((isWritten) => {
      if (isWritten === this.state.diskFailed)
        this.dispatchEvent({ type: "draft_write_settled", diskFailed: !isWritten });
    });
  }
}
