import { requestJson } from "./http.ts";

/**
 * Admin access to the Firestore emulator, for states that no operation can create. Values use the REST
 * encoding.
 */

const DOCUMENTS_ROOT = `projects/${process.env.GCLOUD_PROJECT}/databases/(default)/documents`;
const DOCUMENTS_URL = `http://${process.env.FIRESTORE_EMULATOR_HOST}/v1/${DOCUMENTS_ROOT}`;
const WRITES_PER_COMMIT = 500;

export async function readFields(path: string): Promise<object> {
  return (await requestJson(`${DOCUMENTS_URL}/${path}`, undefined, "owner")).fields;
}

/** Merges the given fields into the document at each path. */
export async function writeDocuments(documents: Record<string, object>) {
  const writes = Object.entries(documents).map(([path, fields]) => ({
    update: { name: `${DOCUMENTS_ROOT}/${path}`, fields },
    updateMask: { fieldPaths: Object.keys(fields) },
  }));
  while (writes.length > 0)
    await requestJson(`${DOCUMENTS_URL}:commit`, { writes: writes.splice(0, WRITES_PER_COMMIT) }, "owner");
}

export async function listDocumentIds(collectionPath: string): Promise<string[]> {
  const { documents = [] } = await requestJson(`${DOCUMENTS_URL}/${collectionPath}`, undefined, "owner");
  return documents.map(({ name }: { name: string }) => name.split("/").at(-1));
}
