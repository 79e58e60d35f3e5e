import {
  MAX_DRAFTS_PER_REQUEST,
  type DocumentText,
  type DraftVersion,
  type ServerDraft,
} from "../generated.js";
import { toDibsError, type DibsError } from "../shared/errors.js";
import type { Connection } from "../transport/connection.js";
import {
  createCheckpoint,
  listTombstones,
  putCheckpoint,
  removeDraft,
  storedDrafts,
  type DraftKey,
} from "./draft-store.js";
import type { DraftServer, DraftUpload } from "./options.js";

/** The server's copies of an account's drafts of one of Dibs's own documents. */
export class DocumentDraftServer implements DraftServer<DocumentText> {
  constructor(
    private readonly connection: Connection,
    private readonly docId: string,
  ) {}

  async uploadDraft(draft: DraftUpload<DocumentText>, keepalive = false): Promise<boolean> {
    const { connection, docId } = this;
    const { uid, fields, base } = draft;
    const args = { docId, ...toVersion(draft), ...fields, baseVersion: base.version ?? 0 };
    if (keepalive) return connection.sendKeepalive("saveDraft", args, uid).then(() => false);
    return connection.call("saveDraft", args, { uid }).then(
      () => true,
      (error: DibsError) => error.permanent,
    );
  }

  async syncDrafts(uid: string): Promise<void> {
    // One at a time across tabs, so that a late response cannot bring back a draft that was removed.
    await navigator.locks
      .request(`${this.connection.storageName}.syncDrafts.${uid}.${this.docId}`, () => this.#runSync(uid))
      // Both sides keep what they have, and the next sync repeats the work.
      .catch(() => undefined);
  }

  async #runSync(uid: string): Promise<void> {
    const { connection, docId } = this;
    const { storageName } = connection;
    const drafts = await storedDrafts<DocumentText>(uid, { storageName, key: docId });
    const tombstones = (await listTombstones(storageName, uid, docId)).slice(0, MAX_DRAFTS_PER_REQUEST / 2);
    const known = [...tombstones, ...drafts.filter(({ isSynced }) => isSynced)].slice(
      0,
      MAX_DRAFTS_PER_REQUEST,
    );
    const result = await connection.call("listDrafts", { docId, drafts: known.map(toVersion) }, { uid });
    const isOpen = ({ id }: DraftKey): boolean => !result.closedDraftIds.includes(id);
    const removeWithoutTombstone = (draft: DraftKey): Promise<void> =>
      removeDraft({ ...draft, storageName, isSynced: false });

    for (const draft of known) if (!isOpen(draft)) await removeWithoutTombstone(draft);
    for (const draft of result.drafts) await this.#storeDraft(uid, draft);
    // A draft is uploaded before the one that it continues is closed, so that the server always has the text.
    for (const draft of drafts)
      if (result.missingDraftIds.includes(draft.id) && !(await this.uploadDraft(draft))) return;
    const unsentTombstones = tombstones.filter(isOpen);
    if (unsentTombstones.length === 0) return;
    await connection.call("discardDrafts", { docId, drafts: unsentTombstones.map(toVersion) }, { uid });
    await Promise.all(unsentTombstones.map(removeWithoutTombstone));
  }

  async #storeDraft(uid: string, draft: ServerDraft): Promise<void> {
    const { connection, docId } = this;
    const { draftId, sequence, changedAt, baseVersion: version } = draft;
    const baseText = await connection
      .call("getRevision", { docId, version }, { uid })
      .catch((error: unknown) => {
        if (toDibsError(error).reason !== "invalid") throw error;
        // The base is no longer kept. With an empty one, a merge asks about every difference.
        return { title: "", content: "" };
      });
    const record = createCheckpoint(
      { uid, key: docId, id: draftId, isSynced: true },
      { fields: pickText(draft), base: { fields: pickText(baseText), version }, sequence, changedAt },
    );
    await putCheckpoint(connection.storageName, record, true);
  }
}

function toVersion({ id, sequence }: { id: string; sequence: number }): DraftVersion {
  return { draftId: id, sequence };
}

function pickText({ title, content }: DocumentText): DocumentText {
  return { title, content };
}
