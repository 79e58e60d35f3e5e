import type { DocumentText } from "../generated.js";
import type { Connection } from "../transport/connection.js";
import { DocumentDraftServer } from "./draft-server.js";
import { EditSession } from "./session.js";
import type { Listen } from "./options.js";

export type DocumentFields = DocumentText;

/** Creates a session for one of Dibs's own documents, `/documents/{docId}`. */
export function editDocument(
  connection: Connection,
  docId: string,
  listen: Listen,
): EditSession<DocumentFields> {
  return new EditSession(connection, {
    docId,
    listen,
    fields: { title: "", content: "" },
    save: "saveDocument",
    draftServer: new DocumentDraftServer(connection, docId),
  });
}

/** `EditSession.syncDrafts`, for a document that has no session. */
export async function syncDocumentDrafts(connection: Connection, docId: string): Promise<void> {
  if (connection.uid) await new DocumentDraftServer(connection, docId).syncDrafts(connection.uid);
}
