import { useNow as useServerTime } from "@dibs/client/react";
import { dibs } from "../backend";

/** The server's time, often enough for "10 minutes ago" unless told otherwise. */
export function useNow(every = 15_000): number {
  return useServerTime(dibs, every);
}
