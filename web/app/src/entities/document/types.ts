/** Stored fields that only the app reads. Other stored types are generated in `@dibs/client`. */

export interface DocumentSummary {
  groupId: string;
  title: string;
  version: number;
  updatedAt: number;
  updatedByName: string;
  editingLockId?: string | null;
  editingWatchers?: string[];
}

export interface StoredDocument extends DocumentSummary {
  content: string;
}

/** The history state with which `DeleteDocumentButton` opens the list, so that the list can offer Undo. */
export interface DeletionState {
  deletedDocument?: { docId: string; title: string };
}
