/**
 * The Firestore SDK is half of the start-up JavaScript, and neither sign-in nor a cached screen needs it. So it
 * is a separate chunk, whose download starts with the app and blocks no rendering.
 */
import { useEffect, useState } from "react";
import type * as Sdk from "./sdk";

export const pendingSdk: Promise<typeof Sdk> = import("./sdk");

// `useSdkLoadError` reports a failure.
const ignoreLoadError = (): void => undefined;
pendingSdk.catch(ignoreLoadError);

/** Calls `listen` once the SDK has loaded. The returned function unsubscribes, or cancels that call. */
export function listenAfterSdkLoad(listen: (sdk: typeof Sdk) => () => void): () => void {
  let isCancelled = false;
  let unsubscribe: (() => void) | undefined;
  void pendingSdk.then((sdk) => {
    if (!isCancelled) unsubscribe = listen(sdk);
  }, ignoreLoadError);
  return () => {
    isCancelled = true;
    unsubscribe?.();
  };
}

/** Returns the error if the SDK failed to load. A browser may cache a failed import until the page reloads. */
export function useSdkLoadError(): Error | undefined {
  const [error, setError] = useState<Error>();
  useEffect(() => void pendingSdk.catch(setError), []);
  return error;
}
