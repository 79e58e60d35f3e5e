import { DibsError } from "@dibs/client";

/** Whether the server rejected a call, so that it had no effect and a retry would fail again. */
export const isPermanentError = (error: unknown): boolean => error instanceof DibsError && error.permanent;
