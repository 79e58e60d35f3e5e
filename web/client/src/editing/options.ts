import type { DocumentData, Draft } from "./document.js";
import type { DraftKey } from "./draft-store.js";

/** The subset of Firestore's `DocumentSnapshot` that the client uses. */
export interface Snapshot {
  data(): DocumentData | undefined;
  readonly metadata: { readonly hasPendingWrites: boolean };
}

/** `(next, error) => onSnapshot(reference, next, error)` */
export type Listen = (next: (snapshot: Snapshot) => void, error: (error: Error) => void) => () => void;

export interface EditOptions<Fields> {
  /** The document's ID, or its full path in a nested collection. */
  docId: string;
  listen: Listen;
  /** The edited fields, each with its default value for a document that lacks it. */
  fields: Fields;
  /**
   * The name of a callable that passes the fields to `Locks.save`, or a direct write under `savesUnderLock()`:
   * `(fields) => updateDoc(reference, { ...fields, editingAt: serverTimestamp() })`.
   * `baseFields` has the stored values that the draft is based on, with null for a missing field.
   */
  save:
    string | ((fields: Fields & { editingSavedWith: string }, baseFields: DocumentData) => Promise<unknown>);
  /** The `version_field` passed to `dibs.Locks`. The default is `version`. */
  versionField?: string;
  /** The `suffix` passed to `dibs.Locks`. */
  suffix?: string;
  /** With false, the session keeps its lock however long it gets no `change`. The default is true. */
  releasesWhenIdle?: boolean;
}

export type DraftUpload<Fields> = Draft<Fields> & DraftKey & { sequence: number };

/** Stores drafts on the server, so that they can be continued on another device. */
export interface DraftServer<Fields> {
  /** Resolves to false if a retry may succeed. Never rejects. */
  uploadDraft(draft: DraftUpload<Fields>, keepalive?: boolean): Promise<boolean>;
  /** Makes this device's stored drafts and the server's agree. Never rejects. */
  syncDrafts(uid: string): Promise<void>;
}

export interface SessionOptions<Fields> extends EditOptions<Fields> {
  /** Set only by `editDocument`. */
  draftServer?: DraftServer<Fields>;
}
