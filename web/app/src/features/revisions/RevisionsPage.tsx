import { MAX_REVISIONS } from "@dibs/client";
import { ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";
import { Redirect } from "wouter";
import type { DocumentSummary } from "@/entities/document/types";
import { useGroup } from "@/entities/group/context";
import { useDocument } from "@/services/firestore/hooks";
import { getDocumentPath } from "@/services/firestore/paths";
import { Avatar } from "@/ui/Avatar";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Loading, Page } from "@/ui/Page";
import { useMessages } from "./messages";
import { RevisionDetails } from "./RevisionDetails";
import "./revisions.css";
import { useRevisionLoader, useRevisions } from "./useRevisions";

export default function RevisionsPage({ docId }: { docId: string }) {
  const messages = useMessages();
  const { paths } = useGroup();
  const { value: summary, isDenied } = useDocument<DocumentSummary>(
    getDocumentPath("documentSummaries", docId),
  );
  // The document's page explains a deletion.
  if (isDenied) return <Redirect to={paths.document(docId)} replace />;
  return (
    <Page
      title={messages.revisions}
      overline={summary?.title}
      back={{ to: paths.document(docId), label: messages.document }}
    >
      {summary ? <RevisionList docId={docId} currentVersion={summary.version} /> : <Loading />}
    </Page>
  );
}

function RevisionList({ docId, currentVersion }: { docId: string; currentVersion: number }) {
  const messages = useMessages();
  const { format } = useGroup();
  const { value: revisions, error, retry } = useRevisions(docId, currentVersion);
  const loadRevision = useRevisionLoader(docId);
  const [expandedVersion, setExpandedVersion] = useState<number>();
  if (!revisions) return error ? <ErrorBanner error={error} onRetry={retry} /> : <Loading />;

  return (
    <>
      <ul className="card list">
        {revisions.map(({ version, byName, at }, index) => {
          const isExpanded = version === expandedVersion;
          return (
            <li key={version}>
              <button
                type="button"
                className="list-item revision"
                aria-expanded={isExpanded}
                onClick={() => setExpandedVersion(isExpanded ? undefined : version)}
              >
                <Avatar name={byName} />
                <span className="grow">
                  <b>{messages.version(version)}</b>
                  <span className="muted">
                    {byName} · {format.fullDate(at)} {format.time(at)}
                  </span>
                </span>
                {index === 0 && <span className="badge tone-success">{messages.current}</span>}
                {isExpanded ? <ChevronUp /> : <ChevronDown />}
              </button>
              {isExpanded && (
                <RevisionDetails
                  docId={docId}
                  version={version}
                  revisions={revisions}
                  loadRevision={loadRevision}
                />
              )}
            </li>
          );
        })}
      </ul>
      <p className="muted">{messages.retention(MAX_REVISIONS)}</p>
    </>
  );
}
