import { useNow as useServerTime } from "@dibs/client/react";
import { connection } from "./clients";

/** Returns the server time, updated every `intervalMs`. */
export function useNow(intervalMs = 15_000): number {
  return useServerTime(connection, intervalMs);
}
