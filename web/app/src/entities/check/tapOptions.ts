import type { TapDetails, TapOptions } from "@dibs/client";
import { getConnectivityStatus } from "@/services/backend/useConnectivity";

/** With `offline: false`, the server does not store a losing tap, and `TapMessages` asks the user instead. */
export function createTapOptions(title: string, details: TapDetails): TapOptions {
  return { ...details, label: title, offline: getConnectivityStatus() === "disconnected" };
}
