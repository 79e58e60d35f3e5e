import type { RevisionSummary } from "@dibs/client";
import { useState } from "react";
import { DocumentContent } from "@/entities/document/DocumentContent";
import { prepareNavigation } from "@/entities/document/prepareNavigation";
import { runInWorker } from "@/entities/document/runInWorker";
import { useGroup } from "@/entities/group/context";
import { LocalizedError } from "@/lib/errors/describeError";
import { useAction } from "@/lib/useAction";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Select } from "@/ui/Field";
import { Loading } from "@/ui/Page";
import { ChangeList } from "./ChangeList";
import { useMessages } from "./messages";
import type { LoadRevision } from "./useRevisions";

/** The value of the selection that shows the text and compares nothing. */
const WHOLE_TEXT = "text";

interface Props {
  docId: string;
  version: number;
  /** Newest first. */
  revisions: RevisionSummary[];
  loadRevision: LoadRevision;
}

export function RevisionDetails({ docId, version, revisions, loadRevision }: Props) {
  const messages = useMessages();
  const { call } = useAccount();
  const { paths } = useGroup();
  const latestVersion = revisions[0]?.version ?? version;
  const otherVersions = revisions.map((revision) => revision.version).filter((other) => other !== version);
  const [selection, setSelection] = useState(
    String(otherVersions.find((other) => other < version) ?? WHOLE_TEXT),
  );

  const { value, error, pending, retry } = useAsyncResult(selection, async () => {
    if (selection === WHOLE_TEXT) return { text: await loadRevision(version) };
    const [before, after] = await Promise.all([
      loadRevision(Math.min(version, Number(selection))),
      loadRevision(Math.max(version, Number(selection))),
    ]);
    return { changes: await runInWorker("compareDocuments", { before, after }) };
  });

  // `baseVersion` is the newest listed version, so a save that the user has not seen is never replaced.
  const revertAction = useAction(async () => {
    const navigate = prepareNavigation();
    const { title, content } = await loadRevision(version);
    const ids = { lockId: crypto.randomUUID(), saveId: crypto.randomUUID() };
    const result = await call("saveDocument", { docId, ...ids, baseVersion: latestVersion, title, content });
    if (result.status === "conflict") {
      const { holder } = result;
      if (!holder) throw new LocalizedError(messages.newerVersion);
      throw new LocalizedError(holder.isYou ? messages.lockedBySelf : messages.lockedByOther(holder.name));
    }
    navigate(paths.document(docId));
  });

  return (
    <div className="revision-details stack">
      {version !== latestVersion && (
        <Button variant="primary" busy={revertAction.busy} onClick={() => revertAction.run()}>
          {messages.revert}
        </Button>
      )}
      <ErrorBanner error={revertAction.error} />
      <Select
        label={messages.show}
        value={selection}
        onChange={setSelection}
        options={[
          [WHOLE_TEXT, messages.wholeText],
          ...otherVersions.map((other): [string, string] => [
            String(other),
            messages.changesBetween(Math.min(version, other), Math.max(version, other)),
          ]),
        ]}
      />
      {pending ? (
        <Loading />
      ) : (
        <>
          <ErrorBanner error={error} onRetry={retry} />
          {value?.text && (
            <>
              <h2>{value.text.title}</h2>
              <DocumentContent content={value.text.content} />
            </>
          )}
          {value?.changes && <ChangeList {...value.changes} />}
        </>
      )}
    </div>
  );
}
