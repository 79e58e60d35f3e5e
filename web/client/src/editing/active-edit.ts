import type { Conflict, Saved } from "../generated.js";
import { SECOND_MS } from "../shared/timing.js";
import type { Connection } from "../transport/connection.js";
import { subscribeToDrafts } from "./draft-channel.js";
import { DraftUploader } from "./draft-uploader.js";
import { IdleTimer } from "./idle-timer.js";
import { LockController } from "./lock-controller.js";
import type { SessionOptions } from "./options.js";
import { SaveRunner } from "./save-runner.js";
import type { WorkingCopy } from "./working-copy.js";

/** The minimum time between two acquires that typing starts. */
const REACQUIRE_INTERVAL_MS = 5 * SECOND_MS;
/** How long a lock is left for the tab that continued its draft to take over. */
const HANDOVER_TIMEOUT_MS = 10 * SECOND_MS;

/** One account's edit, from opening to closing. Its acquires and saves run one at a time, in order. */
export class ActiveEdit<Fields extends object> {
  readonly lock: LockController<Fields>;
  readonly #abortController = new AbortController();
  readonly #saveRunner: SaveRunner<Fields>;
  readonly #idleTimer?: IdleTimer<Fields>;
  #lastOperation: Promise<unknown>;
  #nextReacquireAt = 0;

  /** The first operation waits for `previousOperation`, which includes the previous edit's release. */
  constructor(
    private readonly connection: Connection,
    options: SessionOptions<Fields>,
    readonly workingCopy: WorkingCopy<Fields>,
    previousOperation?: Promise<unknown>,
  ) {
    const { signal } = this.#abortController;
    this.lock = new LockController(connection, options, workingCopy);
    this.#lastOperation = Promise.resolve(previousOperation);
    // Before the uploader's listener: keepalive requests share a size limit, and the release matters more.
    addEventListener("pagehide", () => this.#handlePageHide(), { signal });
    const uploader = options.draftServer && new DraftUploader(options.draftServer, workingCopy, signal);
    this.#saveRunner = new SaveRunner(workingCopy, this.lock, (shouldClose) => {
      uploader?.markSaved();
      if (shouldClose) void this.closeEdit();
    });
    if (options.releasesWhenIdle !== false)
      this.#idleTimer = new IdleTimer(connection, workingCopy, this.lock, signal);

    const unsubscribeFunctions = [
      connection.subscribe((uid) => {
        if (uid !== workingCopy.uid) void this.closeEdit({ keepalive: true });
      }),
      subscribeToDrafts(connection, (removedDraft) => {
        if (removedDraft?.draftId !== workingCopy.address.id) return;
        workingCopy.removedSequence = Math.max(workingCopy.removedSequence, removedDraft.sequence);
        this.#closeIfSuperseded();
      }),
    ];
    for (const unsubscribe of unsubscribeFunctions) signal.addEventListener("abort", unsubscribe);
    addEventListener("online", () => void this.retryNow(), { signal });
    addEventListener(
      "offline",
      () => workingCopy.dispatchEvent({ type: "network_changed", unstable: true }),
      { signal },
    );
  }

  get isClosed(): boolean {
    return this.#abortController.signal.aborted;
  }

  /** Resolves when every operation enqueued so far has settled. */
  get lastOperation(): Promise<unknown> {
    return this.#lastOperation;
  }

  async acquireLock(takeOver?: number): Promise<void> {
    await this.#enqueueOperation(() => this.lock.acquireLock(takeOver));
  }

  async saveDraft(keepLock: boolean): Promise<Saved | Conflict | null> {
    this.#idleTimer?.recordActivity();
    const result = await this.#enqueueOperation(() => this.#saveRunner.runSave(keepLock));
    this.#closeIfSuperseded();
    return result;
  }

  /** Restarts the idle timeout, and acquires a lost lock again if nobody holds it. */
  recordActivity(): void {
    this.#idleTimer?.recordActivity();
    const { status, holder, error } = this.workingCopy.state;
    const isFree = !holder || holder.expiresAt < this.connection.now();
    if (status !== "lost" || !isFree || error?.reason === "forbidden") return;
    if (!navigator.onLine || Date.now() < this.#nextReacquireAt) return;
    this.#nextReacquireAt = Date.now() + REACQUIRE_INTERVAL_MS;
    void this.acquireLock();
  }

  /** Restarts a failed listener, retries a pending save or a failed acquire, and renews the lock. */
  async retryNow(): Promise<void> {
    const { workingCopy, lock } = this;
    const { saving, status, error } = workingCopy.state;
    lock.listener.startListening();
    this.#saveRunner.skipBackoff();
    if (lock.heartbeat) await lock.heartbeat.renewLock();
    else if (saving) return;
    else if (status === "lost" && error && !error.permanent) await this.acquireLock();
    else workingCopy.dispatchEvent({ type: "network_changed", unstable: !navigator.onLine });
  }

  async cancelEdit(): Promise<void> {
    this.#saveRunner.cancelRetries();
    this.workingCopy.discardDraft();
    await Promise.all([this.closeEdit(), this.workingCopy.lastWrite]);
  }

  /** Pass `keepalive` when the page is unloading or the account has changed, so that no token can be awaited. */
  closeEdit({ keepalive = false } = {}): Promise<unknown> {
    if (this.isClosed) return this.#lastOperation;
    const { workingCopy, lock } = this;
    const { lockId, mayBeHeld } = lock;
    const finishEdit = (): unknown => {
      workingCopy.setInUse(false);
      return mayBeHeld && lock.api.releaseLock(lockId, { keepalive });
    };
    // The release must not reach the server before an in-flight save.
    this.#lastOperation =
      workingCopy.state.saving && !keepalive
        ? this.#lastOperation.then(finishEdit)
        : Promise.resolve(finishEdit());
    this.#abortController.abort();
    lock.clearLock();
    lock.listener.stopListening();
    workingCopy.dispatchEvent({ type: "closed" });
    return this.#lastOperation;
  }

  #closeIfSuperseded(): void {
    const { workingCopy, lock } = this;
    if (!workingCopy.isSuperseded || workingCopy.state.saving) return;
    // An immediate release would tell the watchers that the edit has finished.
    const { lockId, mayBeHeld } = lock;
    if (mayBeHeld) setTimeout(() => void lock.api.releaseLock(lockId), HANDOVER_TIMEOUT_MS);
    lock.clearLock();
    void this.closeEdit();
  }

  #handlePageHide(): void {
    const { workingCopy, lock } = this;
    if (!workingCopy.state.draft) return void this.closeEdit({ keepalive: true });
    const onPageShow = (listener: () => void): void =>
      addEventListener("pageshow", listener, { signal: this.#abortController.signal, once: true });
    // A Web Lock would keep the page out of the back/forward cache.
    workingCopy.setInUse(false);
    onPageShow(() => workingCopy.setInUse(true));
    if (!lock.mayBeHeld) return;
    const { lockId } = lock;
    void lock.api.releaseLock(lockId, { keepalive: true });
    lock.clearLock();
    workingCopy.dispatchEvent({ type: "lock_unconfirmed" });
    // After a restore from the back/forward cache, repeat the release: if it was lost, the old lock would
    // deny the new one.
    onPageShow(() => {
      void this.#enqueueOperation(() => lock.api.releaseLock(lockId));
      void this.acquireLock();
    });
  }

  /** Resolves to null, without running `operation`, if the edit closes first. */
  #enqueueOperation<T>(operation: () => Promise<T>): Promise<T | null> {
    const result = this.#lastOperation.then(() => (this.isClosed ? null : operation()));
    this.#lastOperation = result.catch(() => undefined);
    return result;
  }
}
