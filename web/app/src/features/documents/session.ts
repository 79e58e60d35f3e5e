import type { DocumentFields, EditSession, EditState, StoredDraft } from "@dibs/client";
import type { StoredDocument } from "@/entities/document/types";
import type { WithId } from "@/services/firestore/hooks";

export type DocumentSession = EditSession<DocumentFields>;
export type DocumentDraft = StoredDraft<DocumentFields>;
export type LoadedDocument = WithId<StoredDocument>;

export interface SessionProps {
  session: DocumentSession;
  state: EditState<DocumentFields>;
}
