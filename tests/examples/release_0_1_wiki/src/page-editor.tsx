import { EditSession, type Connection } from "@dibs/client";
import { useEditSession } from "@dibs/client/react";
import { doc, onSnapshot, serverTimestamp, updateDoc } from "firebase/firestore";
import type { DocumentReference, Firestore } from "firebase/firestore";
import { useMemo, type ReactNode } from "react";

function editPage(connection: Connection, page: DocumentReference): EditSession<{ body: string }> {
  return new EditSession(connection, {
    docId: page.path,
    suffix: "Page",
    listen: (next, error) => onSnapshot(page, next, error),
    fields: { body: "" },
    save: (fields) => updateDoc(page, { ...fields, editingAt: serverTimestamp() }),
  });
}

interface Props {
  connection: Connection;
  db: Firestore;
  path: string;
}

export function PageEditor({ connection, db, path }: Props): ReactNode {
  const session = useMemo(() => editPage(connection, doc(db, path)), [connection, db, path]);
  const { status, draft, holder, theirs, conflict, error } = useEditSession(session);
  return (
    <>
      <p role="status">{holder ? `${holder.name} is editing.` : error?.message}</p>
      {status !== "editing" && <button onClick={() => session.open()}>Edit</button>}
      {holder && <button onClick={() => session.open({ takeOver: holder.since })}>Take over</button>}
      {draft && (
        <>
          <textarea
            value={draft.fields.body}
            onChange={(event) => session.change({ body: event.target.value })}
          />
          <button onClick={() => session.save()}>Save</button>
          {conflict && <p role="alert">Not saved.</p>}
          {theirs && <blockquote>{theirs.fields.body}</blockquote>}
          {theirs && <button onClick={() => session.rebase(draft.fields, theirs)}>I have merged that</button>}
        </>
      )}
    </>
  );
}
