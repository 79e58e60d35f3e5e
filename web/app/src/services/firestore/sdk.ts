/** The operations that the first screen uses and that need the Firestore SDK. `sdkLoader.ts` imports them. */
import { type DocumentSnapshot, getDocsFromServer, onSnapshot, Timestamp } from "firebase/firestore";
import { getDocumentReference } from "./database";
import type { DocumentPath } from "./paths";
import { buildQuery, type QueryDefinition, type QueryOptions } from "./queries";
import type { ListenerCallbacks } from "./subscriptions";

export { reconnectFirestore } from "./database";

export type WithId<Fields> = Fields & { id: string };

// Snapshots with `fromCache` may be empty or partial and are ignored. Metadata events report when the server
// has confirmed one.
const WITH_METADATA = { includeMetadataChanges: true };

/** Returns the snapshot's fields and `id`, with timestamps converted to epoch milliseconds. */
function convertSnapshot(snapshot: DocumentSnapshot): object {
  const fields = Object.entries<unknown>(snapshot.data() ?? {});
  const entries = fields.map(
    ([name, value]) => [name, value instanceof Timestamp ? value.toMillis() : value] as const,
  );
  return { ...Object.fromEntries(entries), id: snapshot.id };
}

export function listenToQuery<Fields>(
  definition: QueryDefinition,
  options: QueryOptions,
  { onValue, onInterruption, onError }: ListenerCallbacks<WithId<Fields>[]>,
): () => void {
  // Unchanged rows keep their object identity, so that memoized components do not re-render.
  const rows = new Map<string, WithId<Fields>>();
  return onSnapshot(
    buildQuery(definition, options),
    WITH_METADATA,
    (snapshot) => {
      for (const change of snapshot.docChanges()) {
        if (change.type === "removed") rows.delete(change.doc.id);
        else rows.set(change.doc.id, convertSnapshot(change.doc) as WithId<Fields>);
      }
      if (snapshot.metadata.fromCache) onInterruption();
      else onValue(snapshot.docs.flatMap((document) => rows.get(document.id) ?? []));
    },
    onError,
  );
}

export function listenToDocument<Fields>(
  path: DocumentPath,
  { onValue, onInterruption, onError }: ListenerCallbacks<WithId<Fields> | null>,
): () => void {
  return onSnapshot(
    getDocumentReference(path),
    WITH_METADATA,
    (snapshot) => {
      if (snapshot.metadata.fromCache) onInterruption();
      else onValue(snapshot.exists() ? (convertSnapshot(snapshot) as WithId<Fields>) : null);
    },
    onError,
  );
}

/** Resolves once the server has responded to the query. */
export async function probeQuery(definition: QueryDefinition, options: QueryOptions): Promise<void> {
  await getDocsFromServer(buildQuery(definition, options));
}
