import { useEffect, useEffectEvent, useState } from "react";

export interface AsyncResult<Value> {
  /** The latest result. While `pending` is true, it belongs to a previous `key`. */
  value?: Value;
  error?: unknown;
  pending: boolean;
  retry: () => void;
}

/** Calls `load` when `key` changes, debounced by `delayMs`, and discards results of superseded calls. */
export function useAsyncResult<Value>(
  key: string,
  load: () => Promise<Value>,
  delayMs = 0,
): AsyncResult<Value> {
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ settledKey?: string; value?: Value; error?: unknown }>({});
  const requestKey = `${attempt} ${key}`;
  const loadLatest = useEffectEvent(load);
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(() => {
      loadLatest().then(
        (value) => isCurrent && setState({ settledKey: requestKey, value }),
        (error: unknown) => isCurrent && setState({ settledKey: requestKey, error }),
      );
    }, delayMs);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [requestKey, delayMs]);
  return {
    value: state.value,
    error: state.error,
    pending: state.settledKey !== requestKey,
    retry: () => setAttempt(attempt + 1),
  };
}
