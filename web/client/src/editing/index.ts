export { holderOf, type Draft, type Revision } from "./document.js";
export { subscribeToDrafts } from "./draft-channel.js";
export { discardDraft, storedDrafts, type StoredDraft } from "./draft-store.js";
export { editDocument, syncDocumentDrafts, type DocumentFields } from "./edit-document.js";
export type { EditOptions, Listen } from "./options.js";
export { EditSession } from "./session.js";
export type { EditState, EditStatus } from "./state-machine.js";
