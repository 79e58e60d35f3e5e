import type { DBSchema } from "idb";
import type { Check, CheckTask } from "../generated.js";
import type { DibsError } from "../shared/errors.js";
import { SECOND_MS } from "../shared/timing.js";
import { createPrefixRange, openDatabase, RECORD_FORMAT } from "../storage/database.js";

/** A tap with no result for this long was made without knowledge of the result. */
const RESPONSE_TIMEOUT_MS = 10 * SECOND_MS;

export type TapDetails = Omit<CheckTask, "taskId" | "tapId" | "tappedAt">;

/** One account's latest request for one `tapId`, and its result. This is the stored record. */
export interface QueuedTap {
  format: typeof RECORD_FORMAT;
  /** Changes each time the `tapId` is enqueued, so that a late response cannot settle a newer request. */
  id: string;
  uid: string;
  action: "checkTask" | "logCheck" | "undoCheck";
  /** The queue's `suffix`, unless it is empty. */
  suffix?: string;
  taskId: string;
  tapId: string;
  /** The server time of the tap or the undo. */
  at: number;
  /** True while `at` is a device time, because the clock offset was unknown at the tap. */
  uncorrected?: boolean;
  /** The clock offset from which `at` was computed. Absent if the caller chose `at`, and in release 0.1.0. */
  clockOffset?: number;
  /** Set with the reason `clock_changed`: `at + clockShift` is the true time if the change preceded the tap. */
  clockShift?: number;
  /** The server time at which the record was enqueued. Absent in release 0.1.0. */
  enqueuedAt?: number;
  details: TapDetails;
  /** Application-defined text, such as the task's title. It is never sent. */
  label?: string;
  /** The queue's sort key. */
  order: number;
  status: "waiting" | "checked" | "already_done" | "undone" | "dropped";
  /** The number of failed attempts. */
  failures: number;
  /** The device time at which the next attempt is due. */
  retryAt: number;
  /** The device time at which `status` left `waiting`. */
  settledAt?: number;
  /** Set when `status` is `checked` or `already_done`. */
  check?: Check;
  /** The task's `revision` in the result. */
  revision?: number;
  /** Why the tap was dropped, or why the latest attempt failed. */
  reason?: DibsError["reason"] | "too_old" | "clock_changed";
  message?: string;
}

/** Returns the `offline` argument of an attempt at the server time `now`. Undefined lets the server decide. */
export function isOfflineTap({ enqueuedAt, details }: QueuedTap, now: number): boolean | undefined {
  const isOverdue = enqueuedAt !== undefined && Math.abs(now - enqueuedAt) >= RESPONSE_TIMEOUT_MS;
  return isOverdue || (details.offline ?? undefined);
}

interface TapSchema extends DBSchema {
  taps: { key: [uid: string, tapId: string]; value: QueuedTap };
}

/** The `taps` object store of the database `storageName`. */
export class TapStore {
  constructor(
    private readonly storageName: string,
    private readonly suffix?: string,
  ) {}

  /** Returns the taps of `uid` that have this store's `suffix`, sorted by `order`. */
  async listTaps(uid: string): Promise<QueuedTap[]> {
    const database = await openDatabase<TapSchema>(this.storageName);
    const taps = await database.getAll("taps", createPrefixRange(uid));
    return taps
      .filter((tap) => tap.format === RECORD_FORMAT && tap.suffix === this.suffix)
      .sort((a, b) => a.order - b.order);
  }

  /** Replaces any record with the same `uid` and `tapId`. Resolves once the write is flushed to disk. */
  async putTap(tap: QueuedTap): Promise<void> {
    const database = await openDatabase<TapSchema>(this.storageName);
    const transaction = database.transaction("taps", "readwrite", { durability: "strict" });
    await Promise.all([transaction.store.put(tap), transaction.done]);
  }

  /**
   * Applies `changes` to the stored record, or deletes it if `changes` is null.
   * Does nothing if the record's `id` or `status` no longer equals that of `tap`.
   */
  async updateTap(tap: QueuedTap, changes: Partial<QueuedTap> | null): Promise<void> {
    const database = await openDatabase<TapSchema>(this.storageName);
    const { store, done } = database.transaction("taps", "readwrite");
    const applyChanges = async (): Promise<unknown> => {
      const storedTap = await store.get([tap.uid, tap.tapId]);
      if (storedTap?.id !== tap.id || storedTap.status !== tap.status) return;
      return changes ? store.put({ ...storedTap, ...changes }) : store.delete([tap.uid, tap.tapId]);
    };
    await Promise.all([applyChanges(), done]);
  }
}
