import { useSyncExternalStore } from "react";
import { useAccount } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";
import { readCache, writeCache } from "@/services/storage/cache";

export interface LiveResult<Value> {
  /** Undefined until the cache or the server provides a value. */
  value?: Value;
  /** True once the server has confirmed `value` since the listener started. */
  isFresh?: boolean;
  /** True after `permission-denied`, which the rules also return for a deleted document. */
  isDenied?: boolean;
  /** Set if `isDenied`. Restarts the listener, which is otherwise not retried while it is in use. */
  retry?: () => void;
}

export interface ListenerCallbacks<Value> {
  onValue: (value: Value) => void;
  /** Called for a snapshot that the server has not confirmed. */
  onInterruption: () => void;
  onError: (error: { code: string }) => void;
}

/** Starts a listener and returns its unsubscribe function. */
export type StartListener<Value> = (callbacks: ListenerCallbacks<Value>) => () => void;

// An unused listener stays open this long, so that navigation does not repeat its initial reads.
const IDLE_TIMEOUT_MS = 30_000;
// Serializing a long list is slow, so the cache is written after the snapshot has been painted.
const CACHE_DELAY_MS = 50;
const RETRY_DELAY_MS = 5_000;

const subscriptions = new Map<string, Subscription<unknown>>();

/** Each is called when a listener that was receiving updates stops receiving them. */
export const interruptionListeners = new Set<() => void>();

/** One Firestore listener and its cached value, shared by the components that use the same `key`. */
class Subscription<Value> {
  state: LiveResult<Value> = {};
  /** The server time at which `state.value` was last known to be current. */
  confirmedAt?: number;
  /** True from an error other than `permission-denied` until the next value. */
  hasFailed = false;
  readonly #listeners = new Set<() => void>();
  #isReceiving = false;
  #stopListener?: () => void;
  #cachedValue?: Value;
  #isCacheWriteScheduled = false;
  #idleTimer?: number;
  #retryTimer?: number;

  constructor(
    private readonly uid: string,
    private readonly key: string,
    private readonly listen: StartListener<Value>,
  ) {}

  get isInUse(): boolean {
    return this.#listeners.size > 0;
  }

  readonly getState = (): LiveResult<Value> => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    clearTimeout(this.#idleTimer);
    this.#listeners.add(listener);
    if (!this.#stopListener) {
      this.#startListener();
      void this.#loadCachedValue();
    }
    return () => {
      this.#listeners.delete(listener);
      if (this.isInUse) return;
      this.#idleTimer = window.setTimeout(() => this.close(), this.state.isDenied ? 0 : IDLE_TIMEOUT_MS);
    };
  };

  confirmValue(): void {
    if (!this.#isReceiving) return;
    this.confirmedAt = connection.now();
    if (!this.#isCacheWriteScheduled) setTimeout(this.#writeCache, CACHE_DELAY_MS);
    this.#isCacheWriteScheduled = true;
  }

  close(): void {
    clearTimeout(this.#retryTimer);
    this.#stopListener?.();
    this.#stopListener = undefined;
    if (subscriptions.get(`${this.uid} ${this.key}`) === this)
      subscriptions.delete(`${this.uid} ${this.key}`);
  }

  readonly #startListener = (): void => {
    this.#stopListener?.();
    this.#stopListener = this.listen({
      onValue: (value) => {
        this.#isReceiving = true;
        this.hasFailed = false;
        this.#publishState({ value, isFresh: true });
        this.confirmValue();
      },
      onInterruption: () => {
        if (this.#isReceiving) for (const listener of interruptionListeners) listener();
        this.#isReceiving = false;
      },
      // An error terminates the listener.
      onError: ({ code }) => {
        this.#isReceiving = false;
        this.hasFailed = code !== "permission-denied";
        if (this.hasFailed) {
          this.#retryTimer = window.setTimeout(this.#startListener, RETRY_DELAY_MS);
          for (const listener of interruptionListeners) listener();
        } else {
          this.#publishState({ isDenied: true, retry: this.#startListener });
          // An idle denial must not be served to the next subscriber: a deleted document can be restored.
          if (!this.isInUse) this.close();
          this.#writeCache();
        }
      },
    });
  };

  async #loadCachedValue(): Promise<void> {
    const [value, confirmedAt] = await Promise.all([
      readCache<Value>(this.uid, this.key),
      readCache<number>(this.uid, `${this.key} confirmedAt`),
    ]);
    if (value === undefined || this.state.isFresh || this.state.isDenied) return;
    this.confirmedAt = confirmedAt;
    this.#publishState({ value });
  }

  #publishState(state: LiveResult<Value>): void {
    this.state = state;
    for (const listener of this.#listeners) listener();
  }

  readonly #writeCache = (): void => {
    this.#isCacheWriteScheduled = false;
    if (connection.uid !== this.uid) return;
    const { value } = this.state;
    if (value === undefined || value !== this.#cachedValue) writeCache(this.uid, this.key, value);
    this.#cachedValue = value;
    writeCache(this.uid, `${this.key} confirmedAt`, value === undefined ? undefined : this.confirmedAt);
  };
}

export function closeSubscriptions(): void {
  for (const subscription of subscriptions.values()) subscription.close();
}

const listDisplayedSubscriptions = () =>
  [...subscriptions.values()].filter(({ isInUse, state }) => isInUse && state.value !== undefined);

/** Records that the Firestore stream has just responded. Throws if a displayed value's listener has failed. */
export function confirmSubscriptions(): void {
  for (const subscription of subscriptions.values()) subscription.confirmValue();
  if (listDisplayedSubscriptions().some(({ hasFailed }) => hasFailed))
    throw new Error("A Firestore listener has failed.");
}

/** Returns the earliest `confirmedAt` of the displayed values, or undefined if none has one. */
export function getLastUpdateTime(): number | undefined {
  const times = listDisplayedSubscriptions().flatMap(({ confirmedAt }) => confirmedAt ?? []);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/**
 * Shares one listener per `key` between components. Returns the cached value until the first server
 * snapshot.
 */
export function useSubscription<Value>(key: string, listen: StartListener<Value>): LiveResult<Value> {
  const { uid } = useAccount();
  const subscription = getSubscription(uid, key, listen);
  return useSyncExternalStore(subscription.subscribe, subscription.getState);
}

function getSubscription<Value>(uid: string, key: string, listen: StartListener<Value>): Subscription<Value> {
  const id = `${uid} ${key}`;
  if (!subscriptions.has(id)) subscriptions.set(id, new Subscription<unknown>(uid, key, listen));
  return subscriptions.get(id) as Subscription<Value>;
}
