import { useObservable } from "../shared/react.js";
import type { TapQueue } from "./queue.js";
import type { QueuedTap } from "./tap-store.js";

/** The signed-in account's pending taps and retained results. */
export function useTaps(queue: TapQueue): readonly QueuedTap[] {
  return useObservable(queue);
}
