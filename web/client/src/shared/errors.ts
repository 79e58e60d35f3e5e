import type { Reason } from "../generated.js";

/** A failed call. Losing a race is a result, not an error. */
export class DibsError extends Error {
  override readonly name = "DibsError";

  constructor(
    message: string,
    /** The server's reason if `permanent` is true. Otherwise `quota_exceeded`, or the kind of transient failure. */
    readonly reason: Reason | "unreachable" | "timeout" | "signed_out" | "failed",
    /** True if every retry would fail in the same way. */
    readonly permanent = false,
    /** The callable protocol's error code, such as `INVALID_ARGUMENT`, if a function responded. */
    readonly status?: string,
  ) {
    super(message);
  }
}

/** Treats any error that is not a `DibsError` as a network failure. */
export function toDibsError(error: unknown): DibsError {
  return error instanceof DibsError ? error : new DibsError(String(error), "unreachable");
}

export function createSignedOutError(): DibsError {
  return new DibsError("No user is signed in: auth.currentUser is null.", "signed_out");
}
