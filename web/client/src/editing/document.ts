import { LOCK_TTL_MS, type Holder } from "../generated.js";

/** A Firestore document's fields. */
export type DocumentData = Record<string, unknown>;

/** The edited fields at one `version`, which is null in an unversioned collection. */
export interface Revision<Fields> {
  fields: Fields;
  version: number | null;
}

/** The edited fields and the revision that they derive from, which is the base of a three-way merge. */
export interface Draft<Fields> {
  fields: Fields;
  base: Revision<Fields>;
}

/** A save that was sent, and whose result is not known. */
export interface PendingSave<Fields> {
  saveId: string;
  fields: Fields;
}

/** Returns the holder of an unexpired lock in `data`, a document or its summary, at the server time `now`. */
export function holderOf(data: object | undefined, now: number, uid: string | null): Holder | null {
  const { editingBy, editingByName, editingAt, editingSince, editingTtlMs } = (data ?? {}) as DocumentData;
  const expiresAt = toEpochMs(editingAt) + Number(editingTtlMs ?? LOCK_TTL_MS);
  if (!editingBy || now > expiresAt) return null;
  return {
    uid: editingBy as string,
    name: (editingByName ?? "") as string,
    since: toEpochMs(editingSince ?? editingAt),
    expiresAt,
    isYou: editingBy === uid,
  };
}

/** A lock field written by the host app can be a Timestamp, epoch milliseconds or absent. */
function toEpochMs(value: unknown): number {
  return Math.floor(
    typeof value === "number" ? value : ((value as { toMillis?(): number } | null)?.toMillis?.() ?? 0),
  );
}

/** Compares by value. The order of a map's keys is ignored, because Firestore does not preserve it. */
export function areValuesEqual(a: unknown, b: unknown): boolean {
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return Object.is(a, b);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    Object.keys({ ...a, ...b }).every((name) =>
      areValuesEqual((a as DocumentData)[name], (b as DocumentData)[name]),
    )
  );
}

/** The entries of the document's `editingSaves`, newest first. */
export function getRecentSaves(data: object | undefined): { saveId: string; version: number | null }[] {
  return ((data as DocumentData | undefined)?.editingSaves ?? []) as ReturnType<typeof getRecentSaves>;
}

/** If `data` shows that `save` was applied, returns the revision that it created. */
export function findSavedRevision<Fields>(
  data: object | undefined,
  save: PendingSave<Fields> | undefined,
): Revision<Fields> | undefined {
  const record = getRecentSaves(data).find(({ saveId }) => saveId === save?.saveId);
  return save && record && { fields: save.fields, version: record.version };
}

/** Returns the values in `data` of the fields that `defaults` has. */
export function pickFields<Fields extends object>(data: object, defaults: Fields): Fields {
  return mapFields(defaults, (name, defaultValue) => (data as DocumentData)[name] ?? defaultValue);
}

export function mapFields<Fields extends object>(
  fields: Fields,
  getValue: (name: keyof Fields & string, value: unknown) => unknown,
): Fields {
  const entries = Object.entries(fields) as [keyof Fields & string, unknown][];
  return Object.fromEntries(entries.map(([name, value]) => [name, getValue(name, value)])) as Fields;
}

export function isDraftDirty(draft: Draft<object> | null): boolean {
  return !!draft && !areValuesEqual(draft.fields, draft.base.fields);
}
