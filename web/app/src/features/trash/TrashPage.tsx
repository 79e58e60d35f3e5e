import { type DeletedDocument, TRASH_RETENTION_MS } from "@dibs/client";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useGroup } from "@/entities/group/context";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { DAY_MS } from "@/lib/time";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { useNow } from "@/services/backend/useNow";
import type { WithId } from "@/services/firestore/hooks";
import { usePagedQuery } from "@/services/firestore/usePagedQuery";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ConfirmButton } from "@/ui/ConfirmDialog";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { EmptyState, Loading, Page } from "@/ui/Page";
import { useMessages } from "./messages";
import queries from "./queries.json";
import "./trash.css";

type TrashEntry = WithId<DeletedDocument>;

export default function TrashPage() {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const { group, paths } = useGroup();
  const now = useNow();
  const { rows, loadMore } = usePagedQuery<DeletedDocument>(queries.deletedDocuments, { values: [group.id] });
  const [restoredEntry, setRestoredEntry] = useState<TrashEntry>();
  // An expired entry can no longer be restored, although the purge job may not have removed it yet.
  const entries = rows?.filter(({ purgeAt }) => now < purgeAt);
  const retentionNotice = messages.retention(TRASH_RETENTION_MS / DAY_MS);

  return (
    <Page title={messages.trash} back={{ to: paths.documents, label: messages.documents }}>
      {restoredEntry && (
        <Banner
          tone="success"
          title={messages.restored(restoredEntry.title)}
          actions={
            <Link className="button" to={paths.document(restoredEntry.id)}>
              {messages.open}
            </Link>
          }
        />
      )}
      {!entries && <Loading />}
      {entries?.length === 0 && (
        <EmptyState icon={Trash2} title={messages.emptyTitle} body={retentionNotice} />
      )}
      {!!entries?.length && (
        <>
          <p className="muted">{retentionNotice}</p>
          <ul className="card list">
            {entries.map((entry) => (
              <TrashRow key={entry.id} entry={entry} now={now} onRestored={setRestoredEntry} />
            ))}
          </ul>
        </>
      )}
      {loadMore && <Button onClick={loadMore}>{commonMessages.showMore}</Button>}
    </Page>
  );
}

function TrashRow(props: { entry: TrashEntry; now: number; onRestored: (entry: TrashEntry) => void }) {
  const { entry, now, onRestored } = props;
  const messages = useMessages();
  const { call } = useAccount();
  const { format, isOwner } = useGroup();
  const restoreAction = useAction(async () => {
    await call("restoreDocument", { docId: entry.id });
    onRestored(entry);
  });
  return (
    <li>
      <div className="list-item row">
        <span className="grow trash-entry">
          <b>{entry.title}</b>
          <span className="muted">
            {messages.deletedBy(entry.deletedByName, format.relativeTime(entry.deletedAt, now))}
          </span>
          <span className="muted">{messages.keptUntil(format.day(entry.purgeAt))}</span>
        </span>
        <div className="row">
          <Button busy={restoreAction.busy} onClick={() => restoreAction.run()}>
            {messages.restore}
          </Button>
          {isOwner && (
            <ConfirmButton
              variant="danger"
              title={messages.purgeTitle(entry.title)}
              body={messages.purgeBody}
              confirmLabel={messages.purge}
              onConfirm={() => call("purgeDocument", { docId: entry.id })}
            >
              {messages.purge}
            </ConfirmButton>
          )}
        </div>
      </div>
      <ErrorBanner error={restoreAction.error} />
    </li>
  );
}
