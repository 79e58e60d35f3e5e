import { EditSession } from "@dibs/client";
import { useEditSession } from "@dibs/client/react";
import { doc, onSnapshot } from "firebase/firestore";
import { useMemo, type ReactNode } from "react";
import { connection } from "./dibs";
import { db } from "./firebase";
import { useDocument } from "./use-document";

function createSession(path: string): EditSession<{ body: string }> {
  return new EditSession(connection, {
    docId: path,
    listen: (next, error) => onSnapshot(doc(db, path), next, error),
    fields: { body: "" },
    save: "saveProtocol",
  });
}

async function startEditing(session: EditSession<{ body: string }>): Promise<void> {
  const hasDraft = session.state.draft !== null;
  if (!(await session.open()) || hasDraft) return;
  const [storedDraft] = await session.drafts();
  if (storedDraft) await session.restore(storedDraft);
}

export function ProtocolEditor({ path }: { path: string }): ReactNode {
  const protocol = useDocument(path);
  const session = useMemo(() => createSession(path), [path]);
  const { status, draft, holder, theirs, conflict, error } = useEditSession(session);
  return (
    <section aria-label="Protocol">
      <h2>{protocol?.title}</h2>
      <blockquote>{protocol?.body}</blockquote>
      <p role="status">{holder ? `${holder.name} is editing.` : error?.message}</p>
      {status !== "editing" && <button onClick={() => startEditing(session)}>Edit</button>}
      {holder && <button onClick={() => session.open({ takeOver: holder.since })}>Take over</button>}
      {draft && (
        <>
          <textarea
            aria-label="Text"
            value={draft.fields.body}
            onChange={(event) => session.change({ body: event.target.value })}
          />
          <button onClick={() => session.save()}>Save</button>
          <button onClick={() => session.cancel()}>Cancel</button>
          {conflict && <p role="alert">Not saved.</p>}
          {theirs && (
            <button onClick={() => session.rebase(draft.fields, theirs)}>I have merged the newer text</button>
          )}
        </>
      )}
    </section>
  );
}
