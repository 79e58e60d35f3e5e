import { isPermanentError } from "@/lib/errors/isPermanentError";
import type { Account } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";
import { signOutAndErase } from "./signOut";

let deletionState: "none" | "pending" | "deleted" = "none";

/** `deleted` lasts until the next sign-in, so that the sign-in screen can confirm the deletion. */
export const getDeletionState = () => deletionState;

export async function deleteAccount({ uid, call }: Account): Promise<void> {
  deletionState = "pending";
  try {
    await call("deleteAccount", {});
  } catch (error) {
    // After any other error the account may be deleted, and only a repeat of the call can tell.
    if (isPermanentError(error)) deletionState = "none";
    throw error;
  }
  deletionState = "deleted";
  const unsubscribe = connection.subscribe((nextUid) => {
    if (!nextUid) return;
    deletionState = "none";
    unsubscribe();
  });
  await signOutAndErase(uid);
}
