import type { QueuedTap } from "@dibs/client";
import { useTaps } from "@dibs/client/react";
import type { ReactNode } from "react";
import { queue } from "./dibs";
import { useDocument } from "./use-document";

function describeTap({ status, check, message, reason }: QueuedTap): string {
  if (status === "already_done") return `${check?.byName} has already given it.`;
  if (status === "dropped") return `Not recorded: ${message ?? reason}`;
  return { waiting: "Waiting to be sent.", checked: "Recorded.", undone: "Undone." }[status];
}

/** `taskId` is the medication's path. */
export function DoseButton({ taskId }: { taskId: string }): ReactNode {
  const medication = useDocument(taskId);
  const tap = useTaps(queue).findLast((queuedTap) => queuedTap.taskId === taskId);
  return (
    <section aria-label="Medication">
      <h2>{medication && `${medication.name}: ${medication.stock} in stock`}</h2>
      <button disabled={tap?.status === "waiting"} onClick={() => queue.tap(taskId)}>
        Give a dose
      </button>
      <p role="status">{tap && describeTap(tap)}</p>
      {tap?.status === "checked" && <button onClick={() => queue.undo(tap)}>Undo</button>}
      {tap && tap.status !== "waiting" && <button onClick={() => queue.dismiss(tap)}>Dismiss</button>}
    </section>
  );
}
