export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const DAY_MS = 24 * 60 * MINUTE_MS;
export const MAX_BACKOFF_MS = MINUTE_MS;

/** Exponential backoff with jitter: 50 to 100% of 1, 2, 4... seconds, capped at `MAX_BACKOFF_MS`. */
export function getBackoffMs(failureCount: number): number {
  return Math.min(MAX_BACKOFF_MS, SECOND_MS * 2 ** (failureCount - 1)) * (0.5 + Math.random() / 2);
}

/** Settles as `promise` does, or resolves to `undefined` after `timeoutMs`. */
export function withTimeout<T>(promise: Promise<T>, timeoutMs: number): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), timeoutMs);
    void promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
