import { DibsError } from "../shared/errors.js";
import { SECOND_MS, withTimeout } from "../shared/timing.js";
import {
  areValuesEqual,
  getRecentSaves,
  mapFields,
  pickFields,
  type DocumentData,
  type PendingSave,
  type Revision,
} from "./document.js";
import type { EditOptions } from "./options.js";

const SNAPSHOT_TIMEOUT_MS = 20 * SECOND_MS;
/** The number of own saves whose snapshots can plausibly be outstanding at once. */
const MAX_OWN_SAVES = 5;

interface OwnSave<Fields> extends PendingSave<Fields> {
  /** The fields as stored. A save callable may change them, for example by trimming. */
  storedFields?: Fields;
}

/** Tracks a document's latest snapshot. Snapshots arrive in order, but any of them may be stale. */
export class DocumentListener<Fields extends object> {
  data?: DocumentData;
  /** True if the latest snapshot changed an edited field, and not through one of this tab's saves. */
  hasExternalChange = false;
  /** Newest first. */
  #ownSaves: OwnSave<Fields>[] = [];
  #unsubscribe?: () => void;
  #checkPendingWait?: () => void;

  constructor(
    private readonly options: EditOptions<Fields>,
    private readonly onChange: () => void,
  ) {}

  /** Subscribes unless a subscription is active. One that has failed is replaced. */
  startListening(): void {
    this.#unsubscribe ??= this.options.listen(
      (snapshot) => {
        if (snapshot.metadata.hasPendingWrites) return;
        this.#applyData(snapshot.data());
        this.#checkPendingWait?.();
        this.onChange();
      },
      () => {
        this.stopListening();
        this.onChange();
      },
    );
  }

  stopListening(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = this.data = undefined;
  }

  hasLockId(lockId: string): boolean {
    return this.data?.editingLockId === lockId;
  }

  /** The number of other accounts that are waiting for the lock. */
  countWatchers(uid: string): number {
    return ((this.data?.editingWatchers ?? []) as string[]).filter((watcher) => watcher !== uid).length;
  }

  recordOwnSave(save: PendingSave<Fields>): void {
    this.#ownSaves = [{ ...save }, ...this.#ownSaves].slice(0, MAX_OWN_SAVES);
  }

  /** A field that is as this tab's save stored it has the value that was sent, so it is not a change. */
  getRevision(isVersioned: boolean): Revision<Fields> | undefined {
    const { data } = this;
    if (!data) return undefined;
    const { fields, versionField = "version" } = this.options;
    const save = this.#findAppliedSave();
    return {
      fields: translateFields(pickFields(data, fields), save?.storedFields, save?.fields),
      version: isVersioned ? Number(data[versionField] ?? 0) : null,
    };
  }

  /** Returns the stored values that `fields` stand for: null for a missing field, and none that is not JSON. */
  toStoredValues(fields: Fields): DocumentData {
    const { data } = this;
    const save = this.#findAppliedSave();
    const values = mapFields(translateFields(fields, save?.fields, save?.storedFields), (name, value) => {
      if (!areValuesEqual(value, this.options.fields[name])) return value;
      // A default value may stand for a missing field, which only a snapshot can tell.
      return data && ((data[name] ?? null) === null ? null : value);
    });
    return Object.fromEntries(Object.entries(values).filter(([, value]) => isJsonValue(value)));
  }

  /** Waits for a snapshot at `version` or later. If `version` is null, waits for one that has `lockId`. */
  async waitForVersion(version: number | null, lockId: string): Promise<Revision<Fields>> {
    const { promise, resolve } = Promise.withResolvers<Revision<Fields>>();
    this.#checkPendingWait = () => {
      const revision = this.getRevision(version !== null);
      const isCurrent = version === null ? this.hasLockId(lockId) : (revision?.version ?? -1) >= version;
      if (revision && isCurrent) resolve(revision);
    };
    this.#checkPendingWait();
    const revision = await withTimeout(promise, SNAPSHOT_TIMEOUT_MS);
    if (revision) return revision;
    throw new DibsError(`listen delivered no current snapshot within ${SNAPSHOT_TIMEOUT_MS} ms.`, "timeout");
  }

  #applyData(data: DocumentData | undefined): void {
    const previousFields = this.getRevision(false)?.fields;
    this.data = data;
    const save = this.#findAppliedSave();
    if (data && save) save.storedFields ??= pickFields(data, this.options.fields);
    const fields = this.getRevision(false)?.fields;
    const knownFields = [previousFields, ...this.#ownSaves.map((ownSave) => ownSave.fields)];
    this.hasExternalChange = !knownFields.some((known) => areValuesEqual(known, fields));
  }

  /** This tab's save, if it is the latest one in the snapshot. */
  #findAppliedSave(): OwnSave<Fields> | undefined {
    return this.#ownSaves.find(({ saveId }) => saveId === getRecentSaves(this.data)[0]?.saveId);
  }
}

/** Replaces each value of `fields` that equals its value in `source` with its value in `target`. */
function translateFields<Fields extends object>(fields: Fields, source?: Fields, target?: Fields): Fields {
  return mapFields(fields, (name, value) =>
    source && target && areValuesEqual(value, source[name]) ? target[name] : value,
  );
}

function isJsonValue(value: unknown): boolean {
  if (typeof value !== "object") return typeof value === "number" ? isFinite(value) : value !== undefined;
  if (value === null) return true;
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && Object.values(value).every(isJsonValue);
}
