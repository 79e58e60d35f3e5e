import type { DocumentFields } from "@dibs/client";
import { useEffect, useEffectEvent, useState } from "react";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Loading } from "@/ui/Page";
import { ConflictChoices } from "./ConflictChoices";
import type { Versions } from "./merge/anchors";
import { isConflict, type MergeConflict, type MergeRegion, type Resolution } from "./merge/regions";
import { listConflicts, type MergeResult, resolveMerge } from "./merge/resolveMerge";
import "./merge-dialog.css";
import { useMessages } from "./messages";
import { runInWorker } from "./runInWorker";

/** Conflicts are rendered in pages, because two long edits can have thousands. */
const PAGE_SIZE = 20;

interface Props extends Versions<DocumentFields> {
  onApply: (fields: DocumentFields) => void;
  onClose: () => void;
}

/**
 * Merges the versions of its first render in a worker. It calls `onApply` at once if nothing conflicts, and
 * otherwise after the user has resolved every conflict. It is modal, so `mine` cannot change meanwhile.
 */
export function MergeDialog({ base, mine, theirs, onApply, onClose }: Props) {
  const messages = useMessages();
  const [versions] = useState({ base, mine, theirs });
  const {
    value: merge,
    error,
    retry,
  } = useAsyncResult("merge", () => runInWorker("mergeDocument", versions));
  const hasConflicts = !!merge && listConflicts(merge).length > 0;
  const applyMerge = (resolutions: Map<MergeConflict, Resolution>) =>
    merge && onApply(resolveMerge(merge, resolutions, versions.theirs.content));
  const applyCleanMerge = useEffectEvent(() => applyMerge(new Map()));
  useEffect(() => {
    if (merge && !hasConflicts) applyCleanMerge();
  }, [merge, hasConflicts]);

  return (
    <Dialog title={hasConflicts ? messages.mergeTitle : messages.merging} onClose={onClose}>
      {hasConflicts ? <ConflictForm merge={merge} onSubmit={applyMerge} /> : !error && <Loading />}
      <ErrorBanner error={error} onRetry={retry} />
    </Dialog>
  );
}

/** No choice is preselected, because every default would drop or double somebody's text. */
function ConflictForm(props: {
  merge: MergeResult;
  onSubmit: (resolutions: Map<MergeConflict, Resolution>) => void;
}) {
  const { merge, onSubmit } = props;
  const messages = useMessages();
  const [resolutions, setResolutions] = useState(new Map<MergeConflict, Resolution>());
  const [pageStart, setPageStart] = useState(0);
  const conflicts = listConflicts(merge);
  const visibleConflicts = conflicts.slice(pageStart, pageStart + PAGE_SIZE);
  const isLastPage = pageStart + PAGE_SIZE >= conflicts.length;
  const getMergedText = (region: MergeRegion | undefined) => (region && !isConflict(region) ? region : "");
  const applyToRemaining = (resolution: Resolution) =>
    onSubmit(new Map(conflicts.map((conflict) => [conflict, resolutions.get(conflict) ?? resolution])));

  return (
    <form
      key={pageStart}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (isLastPage) return onSubmit(resolutions);
        event.currentTarget.closest("dialog")?.scrollTo(0, 0);
        setPageStart(pageStart + PAGE_SIZE);
      }}
    >
      <p className="muted">{messages.mergeBody}</p>
      {visibleConflicts.map((conflict, offset) => {
        const regionIndex = merge.content.indexOf(conflict);
        return (
          <ConflictChoices
            key={offset}
            label={
              regionIndex < 0
                ? messages.title
                : messages.conflictLabel(pageStart + offset + 1, conflicts.length)
            }
            conflict={conflict}
            textBefore={getMergedText(merge.content[regionIndex - 1])}
            textAfter={regionIndex < 0 ? "" : getMergedText(merge.content[regionIndex + 1])}
            resolution={resolutions.get(conflict)}
            onChange={(resolution) => setResolutions(new Map(resolutions).set(conflict, resolution))}
          />
        );
      })}
      <Button
        type="submit"
        variant="primary"
        busy={!visibleConflicts.every((conflict) => resolutions.has(conflict))}
      >
        {isLastPage ? messages.applyMerge : messages.nextConflicts}
      </Button>
      {conflicts.length > PAGE_SIZE && (
        <div className="row">
          <Button onClick={() => applyToRemaining("mine")}>{messages.resolveRemaining.mine}</Button>
          <Button onClick={() => applyToRemaining("theirs")}>{messages.resolveRemaining.theirs}</Button>
        </div>
      )}
    </form>
  );
}
