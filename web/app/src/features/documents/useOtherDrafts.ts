import { useEffect } from "react";
import { useDraftChangeCount } from "@/entities/draft/useDrafts";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useConnectivity } from "@/services/backend/useConnectivity";
import type { DocumentDraft, LoadedDocument, SessionProps } from "./session";

/** A tab that closes releases its lock and uploads its draft at the same time. This lets the upload arrive. */
const RESYNC_DELAY_MS = 1_000;

/**
 * Returns the account's drafts of the document, from every tab and device, except the one in the editor.
 * `confirmedDocument` must come from the server: a draft that equals it is discarded. It is null if the
 * document is not accessible.
 */
export function useOtherDrafts(
  { session, state }: SessionProps,
  confirmedDocument: LoadedDocument | null | undefined,
): DocumentDraft[] {
  const { isConnected } = useConnectivity();
  const isEditing = !!state.draft;
  const documentKey = `${confirmedDocument?.version} ${confirmedDocument?.editingLockId}`;
  // An open editor syncs by itself.
  const syncKey = isEditing ? "" : `${isConnected} ${documentKey}`;
  const { value: syncedKey } = useAsyncResult(syncKey, async () => {
    if (!isEditing && isConnected && confirmedDocument) await session.syncDrafts();
    return syncKey;
  });
  const isLocked = !!confirmedDocument?.editingLockId;
  useEffect(() => {
    if (!isLocked || isEditing) return;
    return () => void setTimeout(() => void session.syncDrafts(), RESYNC_DELAY_MS);
  }, [session, isLocked, isEditing]);
  const listKey = `${syncedKey} ${useDraftChangeCount()} ${documentKey}`;
  const { value } = useAsyncResult(listKey, async () => ({
    syncedKey,
    drafts: await session.drafts(confirmedDocument ?? undefined),
  }));
  // Before the sync, a stored draft may be one that another device has saved since.
  const isLoading = isConnected && confirmedDocument === undefined && !isEditing;
  return value?.syncedKey === syncKey && !isLoading ? value.drafts : [];
}
