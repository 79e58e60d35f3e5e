import { editDocument } from "@dibs/client";
import { useEditSession } from "@dibs/client/react";
import { onSnapshot } from "firebase/firestore";
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { Link } from "wouter";
import type { StoredDocument } from "@/entities/document/types";
import { useGroup } from "@/entities/group/context";
import { connection } from "@/services/backend/clients";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { useDocument } from "@/services/firestore/hooks";
import { getDocumentReference } from "@/services/firestore/database";
import { getDocumentPath } from "@/services/firestore/paths";
import { Loading, Page } from "@/ui/Page";
import "./documents.css";
import { DraftOffers } from "./DraftOffers";
import { Editor } from "./Editor";
import { useMessages } from "./messages";
import { Reader, type ReadingPosition } from "./Reader";
import { useOtherDrafts } from "./useOtherDrafts";

export default function DocumentPage({ docId }: { docId: string }) {
  const messages = useMessages();
  const { paths } = useGroup();
  const { isConnected } = useConnectivity();
  const {
    value: stored,
    isFresh,
    isDenied = false,
  } = useDocument<StoredDocument>(getDocumentPath("documents", docId));
  const session = useMemo(
    () =>
      editDocument(connection, docId, (next, error) =>
        onSnapshot(getDocumentReference(getDocumentPath("documents", docId)), next, error),
      ),
    [docId],
  );
  const state = useEditSession(session);
  const isGone = isDenied || stored === null;
  const drafts = useOtherDrafts({ session, state }, isGone ? null : isFresh ? stored : undefined);

  const [position, setPosition] = useState<ReadingPosition>();
  const isEditing = !!state.draft;
  useLayoutEffect(() => {
    if (isEditing || position) scrollTo(0, isEditing ? 0 : (position?.scrollY ?? 0));
  }, [isEditing, position]);

  useEffect(() => {
    if (location.search !== "?edit") return;
    history.replaceState(null, "", location.pathname);
    void session.open();
  }, [session]);

  // The user has moved to another tab or device, and left nothing unsaved here.
  const hasMoved = state.status === "lost" && !!state.holder?.isYou && !state.dirty && !state.saving;
  useEffect(() => {
    if (hasMoved) void session.close();
  }, [hasMoved, session]);

  const pageProps = { session, state, drafts };
  if (state.draft)
    return (
      <Editor
        {...pageProps}
        draft={state.draft}
        stored={stored}
        isGone={isGone}
        initialIndex={position?.textIndex}
      />
    );
  if (stored) return <Reader {...pageProps} stored={stored} onEdit={setPosition} />;
  if (!isGone && isConnected) return <Loading />;
  return (
    <Page
      title={isGone ? messages.notFound : messages.documents}
      back={{ to: paths.documents, label: messages.documents }}
    >
      <p>{isGone ? messages.notFoundBody : messages.notCached}</p>
      {isGone && (
        <div className="row">
          <Link className="button" to={paths.trash}>
            {messages.openTrash}
          </Link>
        </div>
      )}
      <DraftOffers session={session} drafts={drafts} isCollapsed={false} />
    </Page>
  );
}
