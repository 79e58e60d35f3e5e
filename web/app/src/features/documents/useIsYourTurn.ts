import { holderOf } from "@dibs/client";
import { useState } from "react";
import { useAccount } from "@/services/backend/account";
import type { LoadedDocument } from "./session";

/** True once the lock that the user was waiting for on this page has ended, until someone holds it again. */
export function useIsYourTurn(stored: LoadedDocument | null | undefined, now: number): boolean {
  const { uid } = useAccount();
  const [wasWaiting, setWasWaiting] = useState(false);
  const isLocked = !!stored && !!holderOf(stored, now, uid);
  const isWatching = stored?.editingWatchers?.includes(uid) ?? false;
  if (isLocked && isWatching !== wasWaiting) setWasWaiting(isWatching);
  return wasWaiting && !isLocked;
}
