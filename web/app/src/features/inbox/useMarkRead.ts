import { useCallback, useEffect } from "react";
import { useAccount } from "@/services/backend/account";
import type { InboxEntry } from "./types";

/**
 * Returns a function that marks `entry` as read, and calls it once `isAutomatic` is true. On failure the entry
 * stays unread, so no error is displayed.
 */
export function useMarkRead({ id, read }: InboxEntry, isAutomatic: boolean): () => void {
  const { call } = useAccount();
  const markRead = useCallback(() => {
    if (!read) call("markNotificationsRead", { ids: [id] }).catch(console.warn);
  }, [call, id, read]);
  useEffect(() => {
    if (isAutomatic) markRead();
  }, [isAutomatic, markRead]);
  return markRead;
}
