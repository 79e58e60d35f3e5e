import { useSyncExternalStore } from "react";
import type { Observable } from "./observable.js";

export function useObservable<State>(observable: Observable<State>): State {
  const getSnapshot = (): State => observable.state;
  return useSyncExternalStore(observable.subscribe, getSnapshot, getSnapshot);
}
