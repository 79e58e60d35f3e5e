import { callListeners, connection, tapQueue } from "@/services/backend/clients";
import { getConnectivityStatus, setConnectivityStatus } from "@/services/backend/useConnectivity";
import queries from "./queries.json";
import { pendingSdk } from "./sdkLoader";
import { confirmSubscriptions, interruptionListeners } from "./subscriptions";

const RESPONSE_TIMEOUT_MS = 10_000;
/** A call with no response for this long starts a probe. The delay counts towards `RESPONSE_TIMEOUT_MS`. */
const SLOW_CALL_MS = 2_000;
/** The Firestore SDK does not report a stream that hangs, so a visible page probes it at this interval. */
const PROBE_INTERVAL_MS = 30_000;
const TICK_INTERVAL_MS = 1_000;
const RETRY_DELAYS_MS = [0, 1_000, 2_000, 4_000, 8_000];
const MAX_RETRY_DELAY_MS = 15_000;

/**
 * Sets the connectivity status from the server's responses to probes. A probe is a one-document query, which
 * shares its stream with every listener. Unless it is a routine probe, it also makes a call.
 */
export class ConnectivityMonitor {
  readonly #uid: string;
  readonly #abortController = new AbortController();
  #probeCount = 0;
  #failureCount = 0;
  #isProbing = false;
  #isStreamSuspect = false;
  /** The device time at which the latest probe started or ended. */
  #lastActivityAt = 0;

  constructor(uid: string) {
    this.#uid = uid;
    const { signal } = this.#abortController;
    const timer = setInterval(this.#probeIfDue, TICK_INTERVAL_MS);
    callListeners.add(this.#watchCall);
    interruptionListeners.add(this.#probeIfConnected);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      callListeners.delete(this.#watchCall);
      interruptionListeners.delete(this.#probeIfConnected);
    });
    for (const event of ["online", "offline"]) addEventListener(event, () => this.#startProbe(), { signal });
    const handleVisibilityChange = () =>
      this.#failureCount > 0 && !document.hidden ? this.#startProbe() : this.#probeIfDue();
    document.addEventListener("visibilitychange", handleVisibilityChange, { signal });
    this.#startProbe();
  }

  stop(): void {
    this.#abortController.abort();
    setConnectivityStatus("connecting");
  }

  readonly #probeIfDue = (): void => {
    if (document.hidden) return;
    // The absolute value also detects a device clock that was set back.
    const elapsedMs = Math.abs(Date.now() - this.#lastActivityAt);
    if (elapsedMs > PROBE_INTERVAL_MS + RESPONSE_TIMEOUT_MS) {
      // The page was hidden or suspended, so the latest response proves nothing.
      if (this.#failureCount === 0) setConnectivityStatus("connecting");
      this.#startProbe();
    } else if (this.#isProbing) return;
    else if (this.#failureCount === 0) {
      if (elapsedMs >= PROBE_INTERVAL_MS) this.#startProbe({ isRoutine: true });
    } else if (elapsedMs >= (RETRY_DELAYS_MS[this.#failureCount - 1] ?? MAX_RETRY_DELAY_MS))
      this.#startProbe();
  };

  readonly #probeIfConnected = (timeoutMs?: number): void => {
    if (!this.#isProbing && this.#failureCount === 0) this.#startProbe({ timeoutMs });
  };

  readonly #watchCall = (response: Promise<Response>): void => {
    const timer = setTimeout(() => this.#probeIfConnected(RESPONSE_TIMEOUT_MS - SLOW_CALL_MS), SLOW_CALL_MS);
    void response.catch(() => this.#probeIfConnected()).finally(() => clearTimeout(timer));
  };

  /** Supersedes any probe in progress. */
  #startProbe({ isRoutine = false, timeoutMs = RESPONSE_TIMEOUT_MS } = {}): void {
    const probeNumber = ++this.#probeCount;
    const settleProbe = (isSuccess: boolean) => {
      clearTimeout(timer);
      if (probeNumber === this.#probeCount && !this.#abortController.signal.aborted)
        this.#recordResult(isSuccess);
    };
    // A response after the timeout still counts, until the next probe starts.
    const timer = setTimeout(() => settleProbe(false), timeoutMs);
    this.#isProbing = true;
    this.#lastActivityAt = Date.now();
    Promise.all([this.#probeFirestore(probeNumber), isRoutine || this.#probeFunctions()]).then(
      () => settleProbe(true),
      () => settleProbe(false),
    );
  }

  /** `previewSchedule` reads no document. Like every result, its result updates the clock offset. */
  async #probeFunctions(): Promise<void> {
    const args = { schedule: { repeat: "daily" }, timeZone: "UTC" } as const;
    await connection.call("previewSchedule", args, { uid: this.#uid });
  }

  async #probeFirestore(probeNumber: number): Promise<void> {
    const { probeQuery, reconnectFirestore } = await pendingSdk;
    // Probes that timed out during the SDK's download must not all reconnect when it ends.
    if (probeNumber !== this.#probeCount || this.#abortController.signal.aborted) return;
    // A new stream replaces one that hangs, and skips the SDK's backoff of up to a minute.
    const mustReconnect = this.#isStreamSuspect && this.#failureCount > 0;
    this.#isStreamSuspect = true;
    if (mustReconnect) await reconnectFirestore();
    await probeQuery(queries.probe, { values: [this.#uid], limit: 1 });
    this.#isStreamSuspect = false;
    confirmSubscriptions();
  }

  #recordResult(isSuccess: boolean): void {
    if (isSuccess && getConnectivityStatus() === "disconnected") void tapQueue.flush();
    this.#failureCount = isSuccess ? 0 : this.#failureCount + 1;
    this.#isProbing = false;
    this.#lastActivityAt = Date.now();
    setConnectivityStatus(isSuccess ? "connected" : "disconnected");
  }
}
