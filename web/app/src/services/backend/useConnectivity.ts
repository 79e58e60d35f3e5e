import { useSyncExternalStore } from "react";

/**
 * - `connecting`: the page has just opened or resumed, and the server has not responded yet.
 * - `connected`: the server responded to the latest probe.
 * - `disconnected`: the latest probe failed, or had no response for 10 s.
 */
export type ConnectivityStatus = "connecting" | "connected" | "disconnected";

const listeners = new Set<() => void>();
let currentStatus: ConnectivityStatus = "connecting";

export const getConnectivityStatus = (): ConnectivityStatus => currentStatus;

/** Only `services/firestore/connectivityMonitor.ts` calls this. */
export function setConnectivityStatus(status: ConnectivityStatus): void {
  currentStatus = status;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** `isConnected` is also true while `connecting`, so that a screen loads before it reports a failure. */
export function useConnectivity(): { status: ConnectivityStatus; isConnected: boolean } {
  const status = useSyncExternalStore(subscribe, getConnectivityStatus);
  return { status, isConnected: status !== "disconnected" };
}
