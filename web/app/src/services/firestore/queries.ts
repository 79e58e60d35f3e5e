import { getDocsFromServer, limit, orderBy, query, startAfter, where } from "firebase/firestore";
import type { OrderByDirection, Query, WhereFilterOp } from "firebase/firestore";
import { getCollectionReference } from "./database";
import type { DocumentPath } from "./paths";

/** An entry of a `queries.json` file. A backend test checks every entry against `firestore.indexes.json`. */
export interface QueryDefinition {
  /** Identifies the query's listener and cached result. Unique across the app. */
  cacheKey: string;
  collection: string;
  /** `[field, operator]` pairs. */
  where: string[][];
  /** `[field, direction]`. */
  orderBy?: string[];
}

export interface QueryOptions {
  /** One value for each entry of `where`. */
  values?: (string | boolean)[];
  /** The parent document, for a subcollection. */
  parent?: DocumentPath;
  limit?: number;
}

export function buildQuery(definition: QueryDefinition, options: QueryOptions): Query {
  const filters = definition.where as [string, WhereFilterOp][];
  const ordering = definition.orderBy as [string, OrderByDirection] | undefined;
  return query(
    getCollectionReference(definition.collection, options.parent),
    ...filters.map(([field, operator], index) => where(field, operator, options.values?.[index])),
    ...(ordering ? [orderBy(...ordering)] : []),
    ...(options.limit ? [limit(options.limit)] : []),
  );
}

/** Yields every result from the server, without caching it, in pages of `options.limit`. */
export async function* fetchAllDocuments<Fields>(
  definition: QueryDefinition,
  options: QueryOptions & { limit: number },
): AsyncGenerator<Fields & { id: string }> {
  const baseQuery = buildQuery(definition, options);
  let pageQuery = baseQuery;
  for (;;) {
    const { docs } = await getDocsFromServer(pageQuery);
    for (const snapshot of docs) yield { ...(snapshot.data() as Fields), id: snapshot.id };
    if (docs.length < options.limit) return;
    pageQuery = query(baseQuery, startAfter(docs.at(-1)));
  }
}
