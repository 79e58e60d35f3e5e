// The stored form of drafts. A draft is a checkpoint in `drafts`, plus the splices in `keystrokes`.
import type { DBSchema, IDBPTransaction } from "idb";
import { DEFAULT_STORAGE_NAME } from "../shared/storage-name.js";
import { createPrefixRange, openDatabase, RECORD_FORMAT } from "../storage/database.js";
import type { Draft, PendingSave } from "./document.js";
import { publishDraftChange, queryDraftsInUse } from "./draft-channel.js";
import { applySplices, type Splices } from "./splice.js";

export interface DraftKey {
  uid: string;
  /** Identifies the document: `docId`, or `suffix/docId` if the session has a `suffix`. */
  key: string;
  /** Unique to each `DraftWriter`, so that two tabs never overwrite each other's draft. */
  id: string;
}

export interface DraftAddress extends DraftKey {
  /** The database that contains the draft. The default is `dibs`. */
  storageName?: string;
  /** Increases with each change to the draft. */
  sequence?: number;
  /** True if the server may have a copy. */
  isSynced?: boolean;
}

export interface DraftContent<Fields> extends Draft<Fields> {
  sequence: number;
  /** The server time of the last change. */
  changedAt: number;
  pendingSave?: PendingSave<Fields>;
}

export interface StoredDraft<Fields> extends DraftContent<Fields>, DraftAddress {
  sequence: number;
  /** True if an open tab is editing or saving it. */
  isInUse: boolean;
}

interface DraftRecord extends DraftKey {
  format: number;
  /** Identifies a checkpoint. Splices apply only to the checkpoint with the same `stamp`. */
  stamp: string;
  changedAt: number;
  /** Absent from the records of release 0.1.0, for which `changedAt` serves. */
  sequence?: number;
}

export type CheckpointRecord = DraftRecord & DraftContent<object> & { isSynced?: boolean };
/** With `isTombstone`, it stands for a removed draft that the server has yet to be told about. */
type SpliceRecord = DraftRecord & { splices: Splices; isTombstone?: true };

interface DraftSchema extends DBSchema {
  drafts: { key: string[]; value: CheckpointRecord };
  keystrokes: { key: string[]; value: SpliceRecord };
}

const STORE_NAMES = ["drafts", "keystrokes"] as const;
type DraftTransaction = IDBPTransaction<DraftSchema, typeof STORE_NAMES, "readwrite">;

/**
 * Lists the drafts of `uid`, newest first. Pass the `Connection` as the second argument if it has a
 * `storageName`. `key` limits the list to one document.
 */
export async function storedDrafts<Fields>(
  uid: string,
  { storageName = DEFAULT_STORAGE_NAME, key }: { storageName?: string; key?: string } = {},
): Promise<StoredDraft<Fields>[]> {
  const range = key === undefined ? createPrefixRange(uid) : createPrefixRange(uid, key);
  const transaction = (await openDatabase<DraftSchema>(storageName)).transaction(STORE_NAMES);
  const [checkpoints, spliceRecords, isInUse] = await Promise.all([
    transaction.objectStore("drafts").getAll(range),
    transaction.objectStore("keystrokes").getAll(range),
    queryDraftsInUse(storageName),
  ]);
  const spliceRecordsByStamp = new Map(spliceRecords.map((record) => [record.stamp, record]));
  return checkpoints
    .filter(({ format }) => format === RECORD_FORMAT)
    .map((checkpoint) => {
      const { key, id, base, pendingSave, isSynced } = checkpoint;
      const latest = spliceRecordsByStamp.get(checkpoint.stamp) ?? { ...checkpoint, splices: {} };
      return {
        ...{ storageName, uid, key, id, base, pendingSave, isSynced },
        fields: applySplices(checkpoint.fields, latest.splices),
        changedAt: latest.changedAt,
        sequence: getSequence(latest),
        isInUse: isInUse(id),
      } as StoredDraft<Fields>;
    })
    .sort((a, b) => b.changedAt - a.changedAt);
}

/** Deletes a listed draft, unless it has changed since it was listed or is in use. */
export async function discardDraft(address: DraftAddress): Promise<void> {
  const isInUse = await queryDraftsInUse(address.storageName ?? DEFAULT_STORAGE_NAME);
  if (!isInUse(address.id)) await removeDraft(address);
}

/** Deletes a draft or tombstone that is not past `sequence`. With `isSynced`, a tombstone replaces it. */
export async function removeDraft(address: DraftAddress): Promise<void> {
  const { storageName = DEFAULT_STORAGE_NAME, uid, key, id, sequence = Infinity, isSynced } = address;
  const transaction = await startTransaction(storageName);
  if ((await readSequence(transaction, address)) > sequence) return;
  const spliceStore = transaction.objectStore("keystrokes");
  const tombstone = { uid, key, id, format: RECORD_FORMAT, stamp: "", changedAt: 0, sequence, splices: {} };
  await Promise.all([
    transaction.objectStore("drafts").delete(toPrimaryKey(address)),
    isSynced
      ? spliceStore.put({ ...tombstone, isTombstone: true })
      : spliceStore.delete(toPrimaryKey(address)),
    transaction.done,
  ]);
  publishDraftChange(storageName, { draftId: id, sequence });
}

export async function listTombstones(
  storageName: string,
  uid: string,
  key: string,
): Promise<(DraftKey & { sequence: number })[]> {
  const database = await openDatabase<DraftSchema>(storageName);
  const records = await database.getAll("keystrokes", createPrefixRange(uid, key));
  return records
    .filter(({ isTombstone }) => isTombstone)
    .map((record) => ({ ...record, sequence: getSequence(record) }));
}

/** With `onlyIfNewer`, it does not replace a draft or tombstone that has reached the record's `sequence`. */
export async function putCheckpoint(
  storageName: string,
  record: CheckpointRecord,
  onlyIfNewer = false,
): Promise<void> {
  const transaction = await startTransaction(storageName);
  if (onlyIfNewer && (await readSequence(transaction, record)) >= record.sequence) return;
  const spliceStore = transaction.objectStore("keystrokes");
  await commitTransaction(transaction, [
    transaction.objectStore("drafts").put(record),
    spliceStore.delete(toPrimaryKey(record)),
  ]);
  publishDraftChange(storageName);
}

/** Resolves to true if the draft has a stored checkpoint. */
export async function putSplices(storageName: string, record: SpliceRecord): Promise<boolean> {
  const transaction = await startTransaction(storageName);
  const written = transaction.objectStore("keystrokes").put(record);
  const counted = transaction.objectStore("drafts").count(toPrimaryKey(record));
  await commitTransaction(transaction, [written, counted]);
  return (await counted) > 0;
}

export function createCheckpoint(address: DraftAddress, content: DraftContent<object>): CheckpointRecord {
  const { uid, key, id, isSynced } = address;
  return { uid, key, id, isSynced, format: RECORD_FORMAT, stamp: crypto.randomUUID(), ...content };
}

async function startTransaction(storageName: string): Promise<DraftTransaction> {
  return (await openDatabase<DraftSchema>(storageName)).transaction(STORE_NAMES, "readwrite");
}

/** Without an explicit commit, unloading the page before the requests complete would abort them. */
async function commitTransaction(transaction: DraftTransaction, requests: Promise<unknown>[]): Promise<void> {
  transaction.commit();
  await Promise.all([...requests, transaction.done]);
}

/** The highest `sequence` stored under `draftKey`, or 0. */
async function readSequence(transaction: DraftTransaction, draftKey: DraftKey): Promise<number> {
  const records = await Promise.all(
    STORE_NAMES.map((name) => transaction.objectStore(name).get(toPrimaryKey(draftKey))),
  );
  return Math.max(...records.map((record) => (record ? getSequence(record) : 0)));
}

function getSequence({ sequence, changedAt }: DraftRecord): number {
  return sequence ?? changedAt;
}

function toPrimaryKey({ uid, key, id }: DraftKey): string[] {
  return [uid, key, id];
}
