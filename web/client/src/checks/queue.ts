import { MAX_TAP_AGE_MS } from "../generated.js";
import { createSignedOutError } from "../shared/errors.js";
import { Observable } from "../shared/observable.js";
import { MAX_BACKOFF_MS, MINUTE_MS, SECOND_MS, withTimeout } from "../shared/timing.js";
import { RECORD_FORMAT } from "../storage/database.js";
import type { Connection } from "../transport/connection.js";
import { deliverTap } from "./delivery.js";
import { TapStore, type QueuedTap, type TapDetails } from "./tap-store.js";

/** How long a successful result stays in `state`, to cover the latency of the app's Firestore listener. */
const RESULT_RETENTION_MS = 10 * SECOND_MS;
/** How long a tap waits for the previous tap of the same task, to preserve their order. */
const ORDERING_TIMEOUT_MS = 2 * SECOND_MS;
/** Below the server's maximum age, so that a tap cannot exceed that age in transit. */
const DEFAULT_EXPIRY_MS = MAX_TAP_AGE_MS - 30 * MINUTE_MS;

export type TapOptions = TapDetails & Pick<QueuedTap, "label">;

export interface TapQueueOptions {
  /** The `suffix` of a `dibs.Claims`. The queue lists and sends only its own taps. */
  suffix?: string;
  /** Keeps `checked` and `undone` results until `dismiss`, instead of for 10 s. */
  retainResults?: boolean;
  /** The age at which an unsent tap is dropped. Raise it for a `max_tap_age` above 24 hours. */
  expiryMs?: number;
}

type TapRequest = Pick<
  QueuedTap,
  "action" | "taskId" | "tapId" | "at" | "uncorrected" | "clockOffset" | "details" | "label"
> & {
  uid?: string;
};

/**
 * A persistent queue that retries each tap until the server responds. `state` lists the signed-in
 * account's taps from every tab, oldest first. Each method resolves once its change is stored.
 */
export class TapQueue extends Observable<readonly QueuedTap[]> {
  readonly #connection: Connection;
  readonly #options: TapQueueOptions;
  readonly #store: TapStore;
  readonly #channel: BroadcastChannel;
  readonly #abortController = new AbortController();
  readonly #inFlightIds = new Set<string>();
  #refreshTimer?: ReturnType<typeof setTimeout>;
  #lastOrder = 0;

  constructor(connection: Connection, options: TapQueueOptions = {}) {
    super([]);
    this.#connection = connection;
    this.#options = { ...options, suffix: options.suffix || undefined };
    this.#store = new TapStore(connection.storageName, this.#options.suffix);
    this.#channel = new BroadcastChannel(`${connection.storageName}-taps`);
    this.#channel.onmessage = () => void this.#refreshQueue();
    const { signal } = this.#abortController;
    const flushQueue = (): void => void this.flush();
    const unsubscribe = connection.subscribe(() => {
      this.publish([]);
      flushQueue();
    });
    signal.addEventListener("abort", unsubscribe);
    addEventListener("online", flushQueue, { signal });
    document.addEventListener("visibilitychange", flushQueue, { signal });
    flushQueue();
  }

  /** Enqueues a `checkTask` at the current time. */
  tap(taskId: string, options: TapOptions = {}): Promise<QueuedTap> {
    const { clock } = this.#connection;
    const { label, ...details } = options;
    if (!navigator.onLine) details.offline ??= true;
    const clockFields = clock.isSynchronized ? { clockOffset: clock.state } : { uncorrected: true };
    const tapId = crypto.randomUUID();
    return this.#enqueueTap({
      action: "checkTask",
      taskId,
      tapId,
      at: clock.now(),
      ...clockFields,
      details,
      label,
    });
  }

  /** Enqueues a `logCheck` at the server time `at`, which has no age limit. */
  log(taskId: string, at: number, { label, ...details }: TapOptions = {}): Promise<QueuedTap> {
    return this.#enqueueTap({ action: "logCheck", taskId, tapId: crypto.randomUUID(), at, details, label });
  }

  /** Enqueues an `undoCheck` of any account's tap. It replaces a queued record with the same `tapId`. */
  undo({ taskId, tapId, label }: Pick<QueuedTap, "taskId" | "tapId" | "label">): Promise<QueuedTap> {
    return this.#enqueueTap({
      action: "undoCheck",
      taskId,
      tapId,
      label,
      at: this.#connection.now(),
      details: {},
    });
  }

  /** Resends an `already_done` tap with `doneAnyway: true` and its original time. */
  doneAnyway(tap: QueuedTap): Promise<QueuedTap> {
    return this.#enqueueTap({ ...tap, details: { ...tap.details, skip: false, doneAnyway: true } });
  }

  /**
   * Resends a dropped tap as a `logCheck`. It keeps its `tapId`, in case an earlier attempt arrived. With
   * another time `at`, that time selects the period.
   */
  logDropped(tap: QueuedTap, at = tap.at): Promise<QueuedTap> {
    const isTimeChanged = at !== tap.at;
    return this.#enqueueTap({
      ...tap,
      action: tap.action === "checkTask" ? "logCheck" : tap.action,
      at,
      clockOffset: isTimeChanged || tap.reason === "clock_changed" ? undefined : tap.clockOffset,
      details: {
        ...tap.details,
        ...(tap.enqueuedAt && { offline: true }),
        ...(isTimeChanged && { periodKey: undefined }),
      },
    });
  }

  /** Deletes a result. It ignores a `waiting` tap, which only `undo` can withdraw. */
  async dismiss(tap: QueuedTap): Promise<void> {
    if (tap.status === "waiting") return;
    await this.#store.updateTap(tap, null);
    await this.#broadcastChange();
  }

  /** Starts sending every `waiting` tap, ignoring its backoff. */
  flush(): Promise<void> {
    return this.#refreshQueue({ ignoreBackoff: true });
  }

  /** Stops sending. Queued taps remain stored. */
  stop(): void {
    this.#abortController.abort();
    this.#channel.close();
    clearTimeout(this.#refreshTimer);
  }

  get #isStopped(): boolean {
    return this.#abortController.signal.aborted;
  }

  async #enqueueTap(request: TapRequest): Promise<QueuedTap> {
    const {
      action,
      taskId,
      tapId,
      at,
      uncorrected,
      clockOffset,
      details,
      label,
      uid = this.#connection.uid,
    } = request;
    if (!uid) throw createSignedOutError();
    // `order` keeps increasing even if the device's clock is set back.
    this.#lastOrder = Math.max(Date.now(), this.#lastOrder + 1, (this.state.at(-1)?.order ?? 0) + 1);
    const tap: QueuedTap = {
      ...{ action, taskId, tapId, at, uncorrected, clockOffset, details, label, uid },
      suffix: this.#options.suffix,
      enqueuedAt: this.#connection.now(),
      format: RECORD_FORMAT,
      id: crypto.randomUUID(),
      order: this.#lastOrder,
      status: "waiting",
      failures: 0,
      retryAt: 0,
    };
    await this.#store.putTap(tap);
    await this.#broadcastChange();
    return tap;
  }

  async #broadcastChange(): Promise<void> {
    if (!this.#isStopped) this.#channel.postMessage(null);
    await this.#refreshQueue();
  }

  /** Publishes the stored taps, sends those that are due, and schedules the next refresh. */
  async #refreshQueue({ ignoreBackoff = false } = {}): Promise<void> {
    const { uid } = this.#connection;
    const taps = uid ? await this.#store.listTaps(uid).catch(() => undefined) : [];
    if (uid !== this.#connection.uid || this.#isStopped) return;
    if (taps && JSON.stringify(taps) !== JSON.stringify(this.state)) this.publish(taps);

    const dueTaps: QueuedTap[] = [];
    // If the read failed, the timer retries it.
    let refreshDelayMs = taps ? Infinity : MAX_BACKOFF_MS;
    for (const tap of taps ?? []) {
      const isWaiting = tap.status === "waiting";
      const isRetained =
        this.#options.retainResults || tap.status === "dropped" || tap.status === "already_done";
      if ((!isWaiting && isRetained) || this.#inFlightIds.has(tap.id)) continue;
      const delayMs = (isWaiting ? tap.retryAt : (tap.settledAt ?? 0) + RESULT_RETENTION_MS) - Date.now();
      // A delay above `MAX_BACKOFF_MS` means that the device's clock was set back, so it counts as elapsed.
      const isDue = delayMs <= 0 || delayMs > MAX_BACKOFF_MS || (ignoreBackoff && isWaiting);
      if (!isDue) refreshDelayMs = Math.min(refreshDelayMs, delayMs);
      else if (isWaiting) dueTaps.push(tap);
      else this.dismiss(tap).catch(reportError);
    }
    clearTimeout(this.#refreshTimer);
    if (refreshDelayMs < Infinity)
      this.#refreshTimer = setTimeout(() => void this.#refreshQueue(), refreshDelayMs);
    for (const taskTaps of Map.groupBy(dueTaps, (tap) => tap.taskId).values())
      void this.#sendInOrder(taskTaps);
  }

  async #sendInOrder(taps: QueuedTap[]): Promise<void> {
    for (const tap of taps) this.#inFlightIds.add(tap.id);
    for (const tap of taps) {
      if (!this.#isStopped) await withTimeout(this.#sendTap(tap), ORDERING_TIMEOUT_MS);
    }
  }

  async #sendTap(tap: QueuedTap): Promise<void> {
    const { expiryMs = DEFAULT_EXPIRY_MS } = this.#options;
    const isChanged = await deliverTap(this.#connection, this.#store, tap, expiryMs).catch(
      async (error: unknown) => {
        // IndexedDB stored neither a result nor a `retryAt`, so back off here. Resending a tap is idempotent.
        reportError(error);
        await new Promise((resolve) => setTimeout(resolve, MAX_BACKOFF_MS));
      },
    );
    this.#inFlightIds.delete(tap.id);
    await (isChanged ? this.#broadcastChange() : this.#refreshQueue());
  }
}
