import { useRef, useState } from "react";

export interface AutoSave<Changes> {
  /** Adds `changes` to the unsaved ones, and sends them after `delayMs` even if the component unmounts. */
  saveChanges: (changes: Changes, delayMs?: number) => void;
  status: "idle" | "saving" | "saved" | "failed";
  error: unknown;
}

/** Sends one request at a time, so that they apply in order. Failed changes are kept for the next one. */
export function useAutoSave<Changes extends object>(
  sendChanges: (changes: Partial<Changes>) => Promise<unknown>,
): AutoSave<Partial<Changes>> {
  const [state, setState] = useState<Omit<AutoSave<Changes>, "saveChanges">>({
    status: "idle",
    error: undefined,
  });
  const queue = useRef({
    unsaved: {} as Partial<Changes>,
    timerId: 0,
    lastRequest: Promise.resolve(),
  }).current;

  const sendUnsavedChanges = async () => {
    const changes = queue.unsaved;
    try {
      await sendChanges(changes);
      if (queue.unsaved !== changes) return;
      queue.unsaved = {};
      setState({ status: "saved", error: undefined });
    } catch (error) {
      setState({ status: "failed", error });
    }
  };
  const saveChanges = (changes: Partial<Changes>, delayMs = 0) => {
    queue.unsaved = { ...queue.unsaved, ...changes };
    setState({ status: "saving", error: undefined });
    clearTimeout(queue.timerId);
    queue.timerId = window.setTimeout(() => {
      queue.lastRequest = queue.lastRequest.then(sendUnsavedChanges);
    }, delayMs);
  };
  return { ...state, saveChanges };
}
