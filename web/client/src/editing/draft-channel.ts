// Coordinates the tabs that share stored drafts: which drafts are in use, and when the list changes.
import type { DraftVersion } from "../generated.js";

/** Calls `listener` whenever any tab adds, removes or closes a stored draft. Returns the unsubscribe function. */
export function subscribeToDrafts(
  { storageName }: { storageName: string },
  listener: (removedDraft: DraftVersion | null) => void,
): () => void {
  const channel = openChannel(storageName);
  channel.onmessage = ({ data }) => listener(data as DraftVersion | null);
  return () => channel.close();
}

export function publishDraftChange(storageName: string, removedDraft: DraftVersion | null = null): void {
  const channel = openChannel(storageName);
  channel.postMessage(removedDraft);
  channel.close();
}

/** Marks a draft as in use until the returned function is called or the tab ends, by holding a Web Lock. */
export function markDraftInUse(storageName: string, draftId: string): () => void {
  const { promise, resolve } = Promise.withResolvers<void>();
  void navigator.locks
    .request(getLockName(storageName, draftId), () => promise)
    .then(() => publishDraftChange(storageName));
  return resolve;
}

/** Returns a function that tells whether a draft was in use at the time of this call. */
export async function queryDraftsInUse(storageName: string): Promise<(draftId: string) => boolean> {
  const { held = [] } = await navigator.locks.query();
  return (draftId) => held.some(({ name }) => name === getLockName(storageName, draftId));
}

function openChannel(storageName: string): BroadcastChannel {
  return new BroadcastChannel(`${storageName}.drafts`);
}

function getLockName(storageName: string, draftId: string): string {
  return `${storageName}.draft.${draftId}`;
}
