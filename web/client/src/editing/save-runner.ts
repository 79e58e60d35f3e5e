import type { Conflict, Saved } from "../generated.js";
import { DibsError, toDibsError } from "../shared/errors.js";
import { getBackoffMs, SECOND_MS } from "../shared/timing.js";
import { areValuesEqual, type Revision } from "./document.js";
import type { SaveRequest } from "./lock-api.js";
import type { LockController } from "./lock-controller.js";
import { waitForRetry } from "./retry.js";
import type { WorkingCopy } from "./working-copy.js";

/** A save that has had no response for this long sets `unstable`. */
const SLOW_SAVE_MS = 8 * SECOND_MS;

/** Sends an edit's saves, and applies their results to its working copy and its lock. */
export class SaveRunner<Fields extends object> {
  #skipBackoff?: () => void;
  #isCancelled = false;

  /** `onAllSaved` is called when a save leaves no unsaved change. */
  constructor(
    private readonly workingCopy: WorkingCopy<Fields>,
    private readonly lock: LockController<Fields>,
    private readonly onAllSaved: (shouldClose: boolean) => void,
  ) {}

  skipBackoff(): void {
    this.#skipBackoff?.();
  }

  /** Sends no further attempt. One that was sent may still be applied. */
  cancelRetries(): void {
    this.#isCancelled = true;
    this.skipBackoff();
  }

  async runSave(keepLock: boolean): Promise<Saved | Conflict | null> {
    const { workingCopy, lock } = this;
    const { draft, theirs, holder } = workingCopy.state;
    if (!draft) return null;
    const { fields, base } = draft;
    if (theirs?.version === base.version) {
      // The fields changed without a new version, which not every server can detect.
      const conflict: Conflict = {
        status: "conflict",
        reason: "stale_version",
        version: base.version,
        holder,
      };
      workingCopy.dispatchEvent({ type: "save_blocked", conflict });
      return conflict;
    }
    const hadLock = !!lock.heartbeat;
    const save = { saveId: crypto.randomUUID(), fields };
    const request: SaveRequest<Fields> = {
      ...save,
      lockId: lock.lockId,
      ticket: lock.heartbeat?.ticket,
      baseVersion: base.version,
      baseFields: lock.listener.toStoredValues(base.fields),
      keepLock,
      draft: { draftId: workingCopy.address.id, sequence: workingCopy.sequence },
    };
    lock.listener.recordOwnSave(save);
    lock.mayBeHeld ||= keepLock;
    workingCopy.setPendingSave(save);
    workingCopy.dispatchEvent({ type: "save_started" });
    const slowTimer = setTimeout(() => this.#markUnstable(), SLOW_SAVE_MS);
    const result = await this.#sendWithRetry(request);
    clearTimeout(slowTimer);
    if (lock.heartbeat) lock.heartbeat.ticket = undefined;

    if (result instanceof DibsError) {
      // After a transient error the save may have been applied, so it remains pending.
      if (result.permanent) workingCopy.setPendingSave(undefined);
      workingCopy.dispatchEvent({ type: "save_rejected", error: result });
      void lock.heartbeat?.renewLock();
      return null;
    }
    workingCopy.setPendingSave(undefined, { persists: result.status === "conflict" });
    if (result.status === "saved") {
      await this.#handleSaved({ fields, version: result.version }, !keepLock, !!request.keepLock);
      return result;
    }
    this.#handleConflict(result);
    // Some collections refuse a save without the lock. If the document has changed, the retry is a conflict.
    const isLockFree = result.reason === "lock_lost" && !hadLock;
    if (!workingCopy.state.draft || !(isLockFree || lock.canTakeOver(result.holder))) return result;
    await lock.acquireLock(result.holder?.since);
    return lock.heartbeat ? this.runSave(keepLock) : result;
  }

  #handleConflict(conflict: Conflict): void {
    const { workingCopy, lock } = this;
    if (conflict.reason === "stale_version" && lock.heartbeat) {
      void lock.heartbeat.renewLock();
      workingCopy.dispatchEvent({ type: "save_stale", conflict });
    } else {
      lock.clearLock();
      workingCopy.dispatchEvent({ type: "save_lost_lock", conflict });
    }
    lock.applyRevision();
  }

  /** Rebases any changes made during the save onto `savedRevision`, and makes sure that they have a lock. */
  async #handleSaved(
    savedRevision: Revision<Fields>,
    shouldClose: boolean,
    keptLock: boolean,
  ): Promise<void> {
    const { workingCopy, lock } = this;
    const { fields } = workingCopy.lastDraft ?? savedRevision;
    const isAllSaved = areValuesEqual(fields, savedRevision.fields);
    if (!keptLock) lock.clearLock();
    // Before the event, so that subscribers see no intermediate state.
    if (isAllSaved) this.onAllSaved(shouldClose);
    workingCopy.updateDraft({
      type: keptLock ? "saved_with_lock" : "saved_and_released",
      draft: { fields, base: savedRevision },
    });
    if (workingCopy.state.draft) {
      if (!keptLock) await lock.acquireLock();
      else if (!lock.heartbeat) lock.verifyLock();
      else if (!lock.listener.hasLockId(lock.lockId)) void lock.heartbeat.renewLock();
    }
    await workingCopy.lastWrite;
  }

  /** Resends the same save until it has a result or a permanent error, even after the edit has closed. */
  async #sendWithRetry(request: SaveRequest<Fields>): Promise<Saved | Conflict | DibsError> {
    const { workingCopy, lock } = this;
    for (let failureCount = 1; ; failureCount++) {
      // Releasing would notify the watchers although the user may still be typing. Closing releases instead.
      request.keepLock ||= !!lock.heartbeat && lock.listener.countWatchers(workingCopy.uid) > 0;
      const result = await lock.api.saveFields(request).catch(toDibsError);
      if (!(result instanceof DibsError) || result.permanent || result.reason === "signed_out") return result;
      this.#markUnstable();
      if (!this.#isCancelled)
        await waitForRetry(
          getBackoffMs(failureCount),
          new Promise((resolve) => (this.#skipBackoff = resolve)),
        );
      if (this.#isCancelled) return result;
    }
  }

  #markUnstable(): void {
    this.workingCopy.dispatchEvent({ type: "network_changed", unstable: true });
  }
}
