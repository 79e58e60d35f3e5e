import { useDeferredValue, useMemo, useState } from "react";
import { readSearchQuery, writeSearchQuery } from "@/entities/document/textCache";
import type { DocumentSummary } from "@/entities/document/types";
import { useDraftDocIds } from "@/entities/draft/useDrafts";
import { useGroup } from "@/entities/group/context";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAccount } from "@/services/backend/account";
import { useNow } from "@/services/backend/useNow";
import type { WithId } from "@/services/firestore/hooks";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { DocumentRow } from "./DocumentRow";
import { useMessages } from "./messages";
import { parseQuery, searchDocuments } from "./search/matchText";
import { useSearchIndex } from "./search/useSearchIndex";

const RESULT_PAGE_SIZE = 50;

export function SearchableList({ documents }: { documents: WithId<DocumentSummary>[] }) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { uid } = useAccount();
  const groupId = useGroup().group.id;
  const now = useNow();
  const draftDocIds = useDraftDocIds();
  const [query, setQuery] = useState(() => readSearchQuery(uid, groupId));
  const [resultLimit, setResultLimit] = useState(RESULT_PAGE_SIZE);
  const deferredQuery = useDeferredValue(query);
  const terms = useMemo(() => parseQuery(deferredQuery), [deferredQuery]);
  const isSearching = terms.length > 0;
  const { texts, isLoading, missingCount, retry } = useSearchIndex(documents, isSearching);
  const results = useMemo(
    () =>
      terms.length > 0 ? searchDocuments(documents, terms, ({ id }) => texts.get(id)?.passages) : documents,
    [documents, terms, texts],
  );
  const visibleResults = isSearching ? results.slice(0, resultLimit) : results;
  const changeQuery = (value: string) => {
    setQuery(value);
    setResultLimit(RESULT_PAGE_SIZE);
    writeSearchQuery(uid, groupId, value);
  };
  const isIncomplete = isSearching && missingCount > 0;

  return (
    <>
      <div className="stack compact" role="search">
        <input
          className="input"
          type="search"
          aria-label={messages.search}
          placeholder={messages.search}
          value={query}
          onChange={(event) => changeQuery(event.target.value)}
        />
        <p className="muted search-status" role="status" data-query={deferredQuery}>
          {isSearching &&
            (isIncomplete ? isLoading && messages.searching : messages.resultCount(results.length))}
        </p>
        {isIncomplete && isLoading && (
          <progress
            aria-label={messages.searching}
            max={documents.length}
            value={documents.length - missingCount}
          />
        )}
      </div>
      {isIncomplete && !isLoading && (
        <Banner
          tone="warn"
          title={messages.incomplete(missingCount)}
          actions={<Button onClick={retry}>{commonMessages.retry}</Button>}
        />
      )}
      {visibleResults.length > 0 && (
        <ul className="card list lazy-render">
          {visibleResults.map((summary) => (
            <DocumentRow
              key={summary.id}
              summary={summary}
              now={now}
              hasDraft={draftDocIds.has(summary.id)}
              terms={terms}
              passages={isSearching ? texts.get(summary.id)?.passages : undefined}
            />
          ))}
        </ul>
      )}
      {visibleResults.length < results.length && (
        <Button onClick={() => setResultLimit(resultLimit + RESULT_PAGE_SIZE)}>{messages.moreResults}</Button>
      )}
    </>
  );
}
