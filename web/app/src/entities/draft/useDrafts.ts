import { type DocumentFields, storedDrafts, subscribeToDrafts, syncDocumentDrafts } from "@dibs/client";
import { useEffect, useState } from "react";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";
import { useConnectivity } from "@/services/backend/useConnectivity";

/** Returns a number that increases whenever any tab changes the list of stored drafts. */
export function useDraftChangeCount(): number {
  const [changeCount, setChangeCount] = useState(0);
  useEffect(() => subscribeToDrafts(connection, () => setChangeCount((count) => count + 1)), []);
  return changeCount;
}

export function useDrafts() {
  const { uid } = useAccount();
  const key = `${uid} ${useDraftChangeCount()}`;
  return useAsyncResult(key, () => storedDrafts<DocumentFields>(uid, connection)).value ?? [];
}

/** Returns the IDs of the documents for which this device has an unsaved draft of the account. */
export function useDraftDocIds(): Set<string> {
  const docIds = new Set(useDrafts().map(({ key }) => key));
  const { isConnected } = useConnectivity();
  // Removes the drafts that have been saved or discarded on another device.
  useAsyncResult(JSON.stringify([isConnected, ...[...docIds].sort()]), () =>
    Promise.all([...docIds].map((docId) => syncDocumentDrafts(connection, docId))),
  );
  return docIds;
}
