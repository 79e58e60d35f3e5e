import { LOCK_TTL_MS, RENEW_INTERVAL_MS } from "../generated.js";
import { toDibsError } from "../shared/errors.js";
import { getBackoffMs, SECOND_MS } from "../shared/timing.js";
import type { Result } from "../transport/connection.js";
import type { EditEvent } from "./state-machine.js";

const TICK_INTERVAL_MS = SECOND_MS;
/** A hidden tab's timers may fire only once a minute. A longer gap means that the device was suspended. */
const SUSPEND_THRESHOLD_MS = 90 * SECOND_MS;

/** Renews one lock periodically and emits its status as events, until `stopRenewing` is called. */
export class Heartbeat {
  ticket?: string;
  /** True once a snapshot contained this lock's ID. After that, a snapshot without it means the lock was lost. */
  seenInSnapshot = false;
  readonly #abortController = new AbortController();
  #expiresAt: number;
  #renewalDueAt: number;
  #lastTickAt = Date.now();
  #failureCount = 0;
  /** Incremented to invalidate the response of an in-flight renewal. */
  #generation = 0;

  /** `ttlMs` is the time for which the lock was granted. */
  constructor(
    private ttlMs: number,
    private readonly sendRenewal: (ticket?: string) => Promise<Result<"renewLock">>,
    private readonly emitEvent: (event: EditEvent<never>) => void,
  ) {
    this.#expiresAt = Date.now() + ttlMs;
    this.#renewalDueAt = Date.now() + this.#renewalIntervalMs;
    const { signal } = this.#abortController;
    const timer = setInterval(() => this.#handleTick(), TICK_INTERVAL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("freeze", () => this.#markUnconfirmed(), { signal });
    document.addEventListener("resume", () => this.#handleTick(true), { signal });
    document.addEventListener("visibilitychange", () => this.#handleTick(!document.hidden), { signal });
  }

  /** Renews the lock now. Only the response to the latest attempt is used. Never rejects. */
  async renewLock(): Promise<void> {
    const generation = ++this.#generation;
    const sentAt = Date.now();
    this.#renewalDueAt = sentAt + this.#renewalIntervalMs;
    const result = await this.sendRenewal(this.ticket).catch(toDibsError);
    // If the device was suspended since `sentAt`, this tick invalidates the response.
    this.#handleTick();
    if (generation !== this.#generation) return;
    if (result instanceof Error) {
      this.#renewalDueAt = Date.now() + Math.min(getBackoffMs(++this.#failureCount), this.#renewalIntervalMs);
      this.emitEvent(
        result.permanent
          ? { type: "lock_lost", holder: null, error: result }
          : { type: "network_changed", unstable: true },
      );
    } else if (result.status === "lost") {
      this.emitEvent({ type: "lock_lost", holder: result.holder, unstable: false });
    } else {
      this.ticket = result.ticket;
      this.ttlMs = result.expiresAt - result.serverTime;
      this.#expiresAt = sentAt + this.ttlMs;
      this.#renewalDueAt = sentAt + this.#renewalIntervalMs;
      this.#failureCount = 0;
      this.emitEvent({ type: "lock_renewed" });
    }
  }

  stopRenewing(): void {
    this.#abortController.abort();
    this.#generation++;
  }

  /** The same fraction of any TTL as `RENEW_INTERVAL_MS` is of the default one. */
  get #renewalIntervalMs(): number {
    return (this.ttlMs * RENEW_INTERVAL_MS) / LOCK_TTL_MS;
  }

  #markUnconfirmed(): void {
    this.#generation++;
    this.emitEvent({ type: "lock_unconfirmed" });
  }

  /** Uses wall-clock time, because timers and `performance.now()` can pause while a device is suspended. */
  #handleTick(forceRenewal = false): void {
    if (this.#abortController.signal.aborted) return;
    const now = Date.now();
    const wasSuspended = Math.abs(now - this.#lastTickAt) > SUSPEND_THRESHOLD_MS;
    const hasJustExpired = this.#lastTickAt <= this.#expiresAt && this.#expiresAt < now;
    this.#lastTickAt = now;
    // Detects a takeover whose snapshot arrived before the response to `acquireLock`.
    const needsFirstCheck = !this.seenInSnapshot && this.#generation === 0;
    const isDue =
      forceRenewal || wasSuspended || hasJustExpired || needsFirstCheck || now >= this.#renewalDueAt;
    if (wasSuspended || hasJustExpired) this.#markUnconfirmed();
    if (isDue) void this.renewLock();
  }
}
