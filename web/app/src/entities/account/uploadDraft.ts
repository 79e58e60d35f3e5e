import { type DocumentFields, type StoredDraft, syncDocumentDrafts } from "@dibs/client";
import { getErrorReason } from "@/lib/errors/describeError";
import type { Account } from "@/services/backend/account";
import { connection } from "@/services/backend/clients";

/** Returns whether the server has the draft. It cannot take one for a document that is no longer accessible. */
export async function uploadDraft({ call }: Account, draft: StoredDraft<DocumentFields>): Promise<boolean> {
  const { id: draftId, key: docId, sequence } = draft;
  await syncDocumentDrafts(connection, docId);
  try {
    return (
      (await call("listDrafts", { docId, drafts: [{ draftId, sequence }] })).missingDraftIds.length === 0
    );
  } catch (error) {
    if (getErrorReason(error) === "forbidden") return false;
    throw error;
  }
}
