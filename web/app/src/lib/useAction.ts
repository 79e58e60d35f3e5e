import { useState } from "react";

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  busy: boolean;
  error: unknown;
}

/** Wraps an asynchronous user action, and exposes its `busy` and `error` state. */
export function useAction<Args extends unknown[]>(
  callback: (...args: Args) => Promise<unknown>,
): Action<Args> {
  const [state, setState] = useState<{ busy: boolean; error: unknown }>({ busy: false, error: undefined });
  const run = (...args: Args) => {
    setState({ busy: true, error: undefined });
    callback(...args).then(
      () => setState({ busy: false, error: undefined }),
      (error: unknown) => setState({ busy: false, error }),
    );
  };
  return { ...state, run };
}
