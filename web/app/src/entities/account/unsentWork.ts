import { type DocumentFields, type QueuedTap, storedDrafts } from "@dibs/client";
import { connection, tapQueue } from "@/services/backend/clients";

/** A `dropped` tap was never recorded either, and waits for the user to log it. */
export const isUnrecordedTap = ({ status }: QueuedTap): boolean =>
  status === "waiting" || status === "dropped";

export const listDrafts = (uid: string) => storedDrafts<DocumentFields>(uid, connection);

export async function hasUnsentWork(uid: string): Promise<boolean> {
  return tapQueue.state.some(isUnrecordedTap) || (await listDrafts(uid)).length > 0;
}
