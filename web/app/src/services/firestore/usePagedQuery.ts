import { useState } from "react";
import { useQuery, type WithId } from "./hooks";
import type { QueryDefinition, QueryOptions } from "./queries";

const PAGE_SIZE = 30;

/**
 * Subscribes to a query whose limit grows by `PAGE_SIZE`. `loadMore` is defined while more rows may exist.
 */
export function usePagedQuery<Fields>(definition: QueryDefinition, options: QueryOptions) {
  const [page, setPage] = useState<{ limit: number; previousRows?: WithId<Fields>[] }>({ limit: PAGE_SIZE });
  const { value } = useQuery<Fields>(definition, { ...options, limit: page.limit });
  const rows = value ?? page.previousRows;
  const loadMore = () => setPage({ limit: page.limit + PAGE_SIZE, previousRows: rows });
  return { rows, loadMore: rows && (!value || value.length === page.limit) ? loadMore : undefined };
}
