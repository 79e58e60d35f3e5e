import { getDocFromServer } from "firebase/firestore";
import { useEffect, useSyncExternalStore } from "react";
import { type CachedText, openTextCache } from "@/entities/document/textCache";
import { useGroup } from "@/entities/group/context";
import { useAccount } from "@/services/backend/account";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { getDocumentReference } from "@/services/firestore/database";
import { getDocumentPath } from "@/services/firestore/paths";
import { type DocumentVersion, SearchIndex } from "./SearchIndex";

/** The index of the group that was listed last. It outlives the page, so that search stays warm on Back. */
let current: { signal: AbortSignal; index: SearchIndex } | undefined;

async function downloadText(docId: string): Promise<CachedText> {
  const snapshot = await getDocFromServer(getDocumentReference(getDocumentPath("documents", docId)));
  const { version, content } = snapshot.data() as CachedText;
  return { version, content };
}

function getSearchIndex(uid: string, groupId: string): SearchIndex {
  const cache = openTextCache(uid, groupId);
  const { signal } = cache;
  if (current?.signal !== signal) {
    current = { signal, index: new SearchIndex(cache, downloadText) };
    signal.onabort = () => {
      if (current?.signal === signal) current = undefined;
    };
  }
  return current.index;
}

/** Loads the texts of `documents` while `isEnabled`, and again when the connection returns. */
export function useSearchIndex(documents: DocumentVersion[], isEnabled: boolean) {
  const { uid } = useAccount();
  const groupId = useGroup().group.id;
  const { isConnected } = useConnectivity();
  const index = getSearchIndex(uid, groupId);
  const { texts, failedDocIds } = useSyncExternalStore(index.subscribe, () => index.state);
  useEffect(() => {
    if (!isEnabled) return;
    index.loadTexts(documents);
    return () => index.loadTexts([]);
  }, [index, documents, isEnabled, isConnected]);

  const missingDocuments = documents.filter(({ id, version }) => (texts.get(id)?.version ?? -1) < version);
  return {
    texts,
    missingCount: missingDocuments.length,
    isLoading: missingDocuments.some(({ id }) => !failedDocIds.has(id)),
    retry: () => index.loadTexts(documents),
  };
}
