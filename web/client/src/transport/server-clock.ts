import { Observable } from "../shared/observable.js";
import { MINUTE_MS } from "../shared/timing.js";

/** The wall clock minus the monotonic clock. It changes when the device's clock is set, or the device sleeps. */
const getClockSkew = (): number => Date.now() - performance.now();

/** Estimates the server's time. `state` is the offset in milliseconds: server time minus device time. */
export class ServerClock extends Observable<number> {
  /** True once this device has received a `serverTime`. Until then, `now()` is the device's time. */
  isSynchronized: boolean;
  readonly #storageKey: string;
  #verifiedSkew = NaN;

  constructor(storageName: string) {
    const storageKey = `${storageName}.clockOffset`;
    const storedOffset = tryLocalStorage((storage) => storage.getItem(storageKey));
    super(Number(storedOffset) || 0);
    this.isSynchronized = !!storedOffset;
    this.#storageKey = storageKey;
  }

  /** True if this page has received a `serverTime`, and the device's clock has not jumped since. */
  get isVerified(): boolean {
    return Math.abs(getClockSkew() - this.#verifiedSkew) < MINUTE_MS;
  }

  now(): number {
    return Date.now() + this.state;
  }

  /**
   * The server read `serverTime` between the device times `sentAt` and `receivedAt`, which bounds the
   * offset. The offset is clamped to those bounds, so a slow response cannot degrade an accurate one.
   */
  updateOffset(serverTime: number, sentAt: number, receivedAt: number): void {
    const offset = Math.max(serverTime - receivedAt, Math.min(this.state, serverTime - sentAt));
    if (!Number.isInteger(offset)) return;
    // If the clock jumped during the call, the bounds are too wide to verify the offset.
    if (receivedAt - sentAt < MINUTE_MS) this.#verifiedSkew = getClockSkew();
    if (this.isSynchronized && offset === this.state) return;
    this.isSynchronized = true;
    tryLocalStorage((storage) => storage.setItem(this.#storageKey, String(offset)));
    this.publish(offset);
  }
}

/** Blocked or full storage must not fail a call, because the next response gives the offset again. */
function tryLocalStorage<T>(callback: (storage: Storage) => T): T | undefined {
  try {
    return callback(localStorage);
  } catch {
    return undefined;
  }
}
