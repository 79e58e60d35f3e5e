/** Keeps what this device stores synchronised with the account: drops lost groups, and protects unsent work. */
import { subscribeToDrafts } from "@dibs/client";
import { useEffect } from "react";
import { getDeletionState } from "@/entities/account/deleteAccount";
import { eraseSearchCache } from "@/entities/document/textCache";
import { useGroups } from "@/entities/group/context";
import { useAccount } from "@/services/backend/account";
import { auth, connection, tapQueue } from "@/services/backend/clients";
import { allowCaching, evictFromCache } from "@/services/storage/cache";

/** Renders nothing. It is a component so that a change to a group re-renders only this. */
export function DeviceDataManager(): null {
  useLostGroupEviction();
  useEffect(() => watchUnsentWork(), []);
  return null;
}

/** The list of known groups is stored, so that a group that was lost while the app was closed is evicted too. */
function useLostGroupEviction(): void {
  const { uid } = useAccount();
  const { value: groups, isFresh } = useGroups();
  const confirmedIds = isFresh ? groups?.map(({ id }) => id).join() : undefined;
  useEffect(() => {
    if (confirmedIds === undefined) return;
    const storageKey = `dibs.groupIds:${uid}`;
    const groupIds = new Set(confirmedIds.split(","));
    const knownIds = new Set(localStorage.getItem(storageKey)?.split(",").filter(Boolean));
    const lostIds = [...knownIds].filter((id) => !groupIds.has(id));
    for (const groupId of groupIds) allowCaching(groupId);
    Promise.all(lostIds.flatMap((id) => [evictFromCache(uid, id), eraseSearchCache(uid, id)]))
      .then(() => connection.uid === uid && localStorage.setItem(storageKey, confirmedIds))
      .catch(console.warn);
    if (lostIds.length > 0 && confirmedIds === "") return scheduleAccountCheck();
  }, [uid, confirmedIds]);
}

/**
 * Losing every group may mean that the account was deleted on another device. Reloading a deleted user signs
 * them out, which otherwise takes until their ID token expires. The server deletes the user after the groups.
 */
function scheduleAccountCheck(): () => void {
  const reloadUser = () => getDeletionState() === "none" && auth.currentUser?.reload().catch(console.warn);
  const timers = [2_000, 15_000].map((delayMs) => setTimeout(() => void reloadUser(), delayMs));
  return () => timers.forEach(clearTimeout);
}

/**
 * Asks the browser not to evict this site's storage, once it holds work that the server may lack. It does not
 * ask earlier, because Firefox shows a prompt.
 */
function watchUnsentWork(): () => void {
  const requestPersistence = () => {
    stopWatching();
    navigator.storage.persist().catch(console.warn);
  };
  const unsubscribers = [
    subscribeToDrafts(connection, requestPersistence),
    tapQueue.subscribe((taps) => taps.some(({ failures }) => failures > 0) && requestPersistence()),
  ];
  const stopWatching = () => unsubscribers.forEach((unsubscribe) => unsubscribe());
  return stopWatching;
}
