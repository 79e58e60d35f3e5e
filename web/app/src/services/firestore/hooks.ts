import type { DocumentPath } from "./paths";
import type { QueryDefinition, QueryOptions } from "./queries";
import type { WithId } from "./sdk";
import { listenAfterSdkLoad } from "./sdkLoader";
import { type LiveResult, useSubscription } from "./subscriptions";

export type { WithId };

export function useQuery<Fields>(
  definition: QueryDefinition,
  options: QueryOptions,
): LiveResult<WithId<Fields>[]> {
  return useSubscription(`${definition.cacheKey} ${JSON.stringify(options)}`, (callbacks) =>
    listenAfterSdkLoad((sdk) => sdk.listenToQuery<Fields>(definition, options, callbacks)),
  );
}

/** The value is null if there is no such document. */
export function useDocument<Fields>(path: DocumentPath): LiveResult<WithId<Fields> | null> {
  return useSubscription(path, (callbacks) =>
    listenAfterSdkLoad((sdk) => sdk.listenToDocument<Fields>(path, callbacks)),
  );
}
