import { useEffect } from "react";
import { useObservable } from "../shared/react.js";
import type { EditSession } from "./session.js";
import type { EditState } from "./state-machine.js";

/** The state of `session`, which must be memoized. Unmounting releases the lock and keeps the draft. */
export function useEditSession<Fields extends object>(session: EditSession<Fields>): EditState<Fields> {
  useEffect(() => () => void session.close(), [session]);
  return useObservable(session);
}
