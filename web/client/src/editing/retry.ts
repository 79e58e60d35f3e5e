import { withTimeout } from "../shared/timing.js";

/** Waits for `backoffMs`, or until the device comes online or `skipped` resolves. */
export async function waitForRetry(backoffMs: number, skipped?: Promise<void>): Promise<void> {
  const abortController = new AbortController();
  const resumed = new Promise<unknown>((resolve) => {
    addEventListener("online", resolve, { signal: abortController.signal });
    void skipped?.then(resolve);
  });
  await withTimeout(resumed, backoffMs);
  abortController.abort();
}
