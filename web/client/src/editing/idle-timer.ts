import { MINUTE_MS, SECOND_MS } from "../shared/timing.js";
import type { Connection } from "../transport/connection.js";
import type { LockController } from "./lock-controller.js";
import type { WorkingCopy } from "./working-copy.js";

const IDLE_TIMEOUT_MS = 30 * MINUTE_MS;
const WATCHED_IDLE_TIMEOUT_MS = 5 * MINUTE_MS;
const WARNING_DURATION_MS = MINUTE_MS;

/** Releases the lock of an edit that gets no input, after a warning. The draft is kept. */
export class IdleTimer<Fields extends object> {
  #lastActiveAt = Date.now();
  #warnedAt = 0;

  constructor(
    private readonly connection: Connection,
    private readonly workingCopy: WorkingCopy<Fields>,
    private readonly lock: LockController<Fields>,
    signal: AbortSignal,
  ) {
    const timer = setInterval(() => this.#handleTick(), SECOND_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  recordActivity(): void {
    this.#lastActiveAt = Date.now();
    this.#setReleaseTime(null);
  }

  #handleTick(): void {
    const { workingCopy, lock } = this;
    const { saving, idleReleaseAt } = workingCopy.state;
    if (!lock.heartbeat || saving) return this.recordActivity();
    const timeoutMs = lock.listener.countWatchers(workingCopy.uid)
      ? WATCHED_IDLE_TIMEOUT_MS
      : IDLE_TIMEOUT_MS;
    const now = Date.now();
    if (now - this.#lastActiveAt < timeoutMs) this.#setReleaseTime(null);
    else if (idleReleaseAt === null) {
      this.#warnedAt = now;
      this.#setReleaseTime(this.connection.now() + WARNING_DURATION_MS);
    } else if (now - this.#warnedAt >= WARNING_DURATION_MS) lock.releaseIdleLock();
  }

  #setReleaseTime(idleReleaseAt: number | null): void {
    if (idleReleaseAt !== this.workingCopy.state.idleReleaseAt)
      this.workingCopy.dispatchEvent({ type: "idle_changed", idleReleaseAt });
  }
}
