/** The only module that builds Firestore paths. */
import { COLLECTION_PREFIX } from "@/services/backend/config";

/** A path from `getDocumentPath`. The brand prevents other modules from passing a hand-built string. */
export type DocumentPath = string & { readonly brand: unique symbol };

export function getDocumentPath(
  collectionId: string,
  documentId: string,
  parent?: DocumentPath,
): DocumentPath {
  return `${getCollectionPath(collectionId, parent)}/${documentId}` as DocumentPath;
}

export function getCollectionPath(collectionId: string, parent?: DocumentPath): string {
  return `${parent ? `${parent}/` : ""}${COLLECTION_PREFIX}${collectionId}`;
}
