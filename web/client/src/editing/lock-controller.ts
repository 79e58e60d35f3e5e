import { LOCK_TTL_MS, type Holder } from "../generated.js";
import { DibsError, toDibsError } from "../shared/errors.js";
import { SECOND_MS } from "../shared/timing.js";
import type { Connection } from "../transport/connection.js";
import { DocumentListener } from "./document-listener.js";
import { areValuesEqual, holderOf, type Revision } from "./document.js";
import { Heartbeat } from "./heartbeat.js";
import { LockApi } from "./lock-api.js";
import type { SessionOptions } from "./options.js";
import type { EditEvent } from "./state-machine.js";
import type { WorkingCopy } from "./working-copy.js";

const MAX_ACQUIRE_ATTEMPTS = 3;
/** How long the lock of a failed acquire, which the server may have granted, is kept for a retry. */
const UNCONFIRMED_LOCK_TIMEOUT_MS = 10 * SECOND_MS;

/** Acquires the lock for a working copy, and translates responses and snapshots into its events. */
export class LockController<Fields extends object> {
  /** The ID of the most recently requested lock. */
  lockId = crypto.randomUUID();
  /** True if the server may hold `lockId`, whether or not a response has confirmed it. */
  mayBeHeld = false;
  /** Set while this tab assumes that it holds the lock. */
  heartbeat?: Heartbeat;
  /** A lock of this account that began before this server time is taken over, not waited for. */
  takeOverOwnLockBefore = 0;
  readonly api: LockApi<Fields>;
  readonly listener: DocumentListener<Fields>;
  /** A lock that this tab has released, although a snapshot may still contain it. */
  #releasedLockId?: string;
  #releaseTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly connection: Connection,
    options: SessionOptions<Fields>,
    private readonly workingCopy: WorkingCopy<Fields>,
  ) {
    this.api = new LockApi(connection, options, workingCopy.uid);
    this.listener = new DocumentListener(options, () => this.applySnapshot());
  }

  async acquireLock(takeOver?: number): Promise<void> {
    if (this.heartbeat) return;
    clearTimeout(this.#releaseTimer);
    this.workingCopy.dispatchEvent({ type: "acquire_started" });
    try {
      await this.#attemptAcquire(takeOver);
    } catch (error) {
      this.workingCopy.dispatchEvent({ type: "acquire_failed", error: toDibsError(error) });
      // If only the response was lost, an open editor confirms the lock. Otherwise it would block everyone.
      if (this.workingCopy.state.draft) this.applySnapshot();
      else this.#releaseTimer = setTimeout(() => this.#releaseUnconfirmedLock(), UNCONFIRMED_LOCK_TIMEOUT_MS);
    }
  }

  canTakeOver(holder: Holder | null): boolean {
    return !!holder?.isYou && holder.since < this.takeOverOwnLockBefore;
  }

  /** Asks the server whether `lockId`, which this tab had assumed lost, is still held. */
  verifyLock(): void {
    this.workingCopy.dispatchEvent({ type: "lock_unconfirmed" });
    void this.#startHeartbeat(LOCK_TTL_MS).renewLock();
  }

  releaseIdleLock(): void {
    void this.api.releaseLock(this.lockId);
    this.clearLock();
    this.#releasedLockId = this.lockId;
    // If the release is delayed, typing must not be denied because of this tab's own lock.
    this.takeOverOwnLockBefore = this.connection.now();
    this.workingCopy.dispatchEvent({ type: "idle_released" });
  }

  /** Stops the heartbeat and marks the lock as not held. It sends no request. */
  clearLock(): void {
    this.heartbeat?.stopRenewing();
    this.heartbeat = undefined;
    this.mayBeHeld = false;
  }

  /** Dispatches the events that follow from the listener's latest snapshot. */
  applySnapshot(): void {
    const { workingCopy, listener, heartbeat } = this;
    const { data } = listener;
    workingCopy.resolvePendingSave(data);
    const { status } = workingCopy.state;
    const holder = holderOf(data, this.connection.now(), workingCopy.uid);
    const isOwnLock = listener.hasLockId(this.lockId) && data?.editingBy === workingCopy.uid;

    if (heartbeat) {
      if (isOwnLock) heartbeat.seenInSnapshot = true;
      else if (heartbeat.seenInSnapshot && data) this.#handleLockEvent({ type: "lock_lost", holder });
      // The snapshot may predate the lock, or the document may be deleted, so ask the server.
      else void heartbeat.renewLock();
    }
    this.applyRevision();
    if (heartbeat || !data || (isOwnLock && this.lockId === this.#releasedLockId)) return;
    if (isOwnLock && status === "lost") this.verifyLock();
    else workingCopy.dispatchEvent({ type: holder ? "snapshot_locked" : "snapshot_unlocked", holder });
  }

  /** Dispatches the snapshot's revision, if it is newer than `latestRevision`. */
  applyRevision(): void {
    const { draft } = this.workingCopy.state;
    const revision = draft && this.listener.getRevision(draft.base.version !== null);
    if (revision && this.#isLatestRevision(revision))
      this.workingCopy.dispatchEvent({ type: "revision_received", revision });
  }

  #releaseUnconfirmedLock(): void {
    if (!this.mayBeHeld || this.heartbeat || this.workingCopy.state.draft) return;
    this.clearLock();
    void this.api.releaseLock(this.lockId);
  }

  #isLatestRevision({ version, fields }: Revision<Fields>): boolean {
    const { latestRevision, conflict } = this.workingCopy.state;
    const latestVersion = latestRevision?.version ?? -1;
    if (version !== null && version !== latestVersion) return version > latestVersion;
    if (areValuesEqual(fields, latestRevision?.fields)) return false;
    // Without a higher version, a snapshot received while this tab holds the lock may predate its own save.
    return !this.heartbeat || !!conflict || this.listener.hasExternalChange;
  }

  async #attemptAcquire(takeOver?: number, attemptNumber = 1): Promise<void> {
    const { api, workingCopy, listener } = this;
    // After a lost response, reuse the ID. A new ID would be denied because of this tab's own lock.
    if (!this.mayBeHeld) this.lockId = crypto.randomUUID();
    this.mayBeHeld = true;
    const { lockId } = this;
    const result = await api.acquireLock(lockId, takeOver);
    if (result.status === "held") {
      if (this.mayBeHeld && this.canTakeOver(result.holder) && attemptNumber < MAX_ACQUIRE_ATTEMPTS)
        return this.#attemptAcquire(result.holder.since, attemptNumber + 1);
      this.clearLock();
      return workingCopy.dispatchEvent({ type: "acquire_denied", holder: result.holder });
    }
    // The edit closed during the call, and its release may have reached the server first.
    if (!this.mayBeHeld) return api.releaseLock(lockId);

    // A repeated `lockId` whose lock has ended, or a response that outlasted the lock.
    const isExpired = result.status === "ended" || result.expiresAt <= result.serverTime;
    const revision = isExpired
      ? undefined
      : await listener.waitForVersion(result.version, lockId).catch(async (error: unknown) => {
          this.clearLock();
          await api.releaseLock(lockId);
          throw error;
        });
    if (!this.mayBeHeld) return;
    if (result.status === "ended" || revision?.version !== result.version) {
      // The lock has ended, or another save followed it. A new attempt finds out whether it is free.
      if (result.status !== "ended") await api.releaseLock(lockId);
      if (!this.mayBeHeld) return;
      this.clearLock();
      if (attemptNumber < MAX_ACQUIRE_ATTEMPTS) return this.#attemptAcquire(takeOver, attemptNumber + 1);
      throw new DibsError(
        "The lock ended, or the document changed, after each acquireLock attempt.",
        "failed",
      );
    }
    this.takeOverOwnLockBefore = 0;
    const heartbeat = this.#startHeartbeat(result.expiresAt - result.serverTime);
    heartbeat.ticket = result.ticket;
    heartbeat.seenInSnapshot = listener.hasLockId(lockId);
    workingCopy.dispatchEvent({ type: "acquire_succeeded", revision });
  }

  #startHeartbeat(ttlMs: number): Heartbeat {
    const { lockId } = this;
    this.clearLock();
    this.mayBeHeld = true;
    this.heartbeat = new Heartbeat(
      ttlMs,
      (ticket) => this.api.renewLock(lockId, ticket),
      (event) => this.#handleLockEvent(event),
    );
    return this.heartbeat;
  }

  #handleLockEvent(event: EditEvent<Fields>): void {
    if (event.type === "lock_lost") {
      // The in-flight save may have released the lock, and its result determines the next status.
      if (!event.holder && this.workingCopy.state.saving) return;
      this.clearLock();
    }
    this.workingCopy.dispatchEvent(event);
  }
}
