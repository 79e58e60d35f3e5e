import { useEffect, useState } from "react";
import { useObservable } from "../shared/react.js";
import { SECOND_MS } from "../shared/timing.js";
import type { Connection } from "./connection.js";

/** The server's time, updated every `intervalMs` and whenever the page's visibility changes. */
export function useNow(connection: Connection, intervalMs = SECOND_MS): number {
  const [deviceTime, setDeviceTime] = useState(Date.now);
  useEffect(() => {
    const updateTime = (): void => setDeviceTime(Date.now());
    const timer = setInterval(updateTime, intervalMs);
    // Setting the device's clock changes the offset, and both terms of the sum must change together.
    const unsubscribe = connection.clock.subscribe(updateTime);
    document.addEventListener("visibilitychange", updateTime);
    return () => {
      clearInterval(timer);
      unsubscribe();
      document.removeEventListener("visibilitychange", updateTime);
    };
  }, [connection, intervalMs]);
  return deviceTime + useObservable(connection.clock);
}
