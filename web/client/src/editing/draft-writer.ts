import { openDatabase } from "../storage/database.js";
import { markDraftInUse } from "./draft-channel.js";
import {
  createCheckpoint,
  putCheckpoint,
  putSplices,
  removeDraft,
  type CheckpointRecord,
  type DraftAddress,
  type DraftContent,
} from "./draft-store.js";
import { computeSplices } from "./splice.js";

/**
 * Persists one draft on every change. It writes the full text only as an occasional checkpoint, and
 * otherwise the splices against that checkpoint. Those writes are small, so they need no debouncing.
 */
export class DraftWriter {
  readonly address: DraftAddress & { storageName: string };
  #checkpoint?: CheckpointRecord;
  #checkpointWritten?: Promise<void>;
  /** The `sequence` of the latest write, until the draft is deleted. */
  #writtenSequence?: number;
  #unmarkInUse?: () => void;

  constructor(address: Omit<DraftWriter["address"], "id">) {
    this.address = { ...address, id: crypto.randomUUID() };
    // Open the database before the first keystroke. If this fails, `writeDraft` reports the error.
    openDatabase(address.storageName).catch(() => undefined);
  }

  async writeDraft(content: DraftContent<object>): Promise<void> {
    const { storageName, uid, key, id } = this.address;
    const { sequence, changedAt } = content;
    const checkpoint = this.#checkpoint;
    const splices =
      checkpoint?.base === content.base &&
      checkpoint.pendingSave === content.pendingSave &&
      computeSplices(checkpoint.fields, content.fields);
    this.#writtenSequence = sequence;
    try {
      if (splices) {
        const { format, stamp } = checkpoint;
        const [hasCheckpoint] = await Promise.all([
          putSplices(storageName, { uid, key, id, format, stamp, sequence, changedAt, splices }),
          this.#checkpointWritten,
        ]);
        // Another tab has removed an earlier version of the draft. A later write repairs that by itself.
        if (hasCheckpoint || sequence !== this.#writtenSequence) return;
      }
      this.#checkpoint = createCheckpoint(this.address, content);
      await (this.#checkpointWritten = putCheckpoint(storageName, this.#checkpoint));
    } catch (error) {
      this.#checkpoint = undefined;
      throw error;
    }
  }

  async deleteDraft(): Promise<void> {
    const sequence = this.#writtenSequence;
    this.#checkpoint = this.#writtenSequence = undefined;
    if (sequence) await removeDraft({ ...this.address, sequence });
  }

  setInUse(isInUse: boolean): void {
    if (isInUse)
      return void (this.#unmarkInUse ??= markDraftInUse(this.address.storageName, this.address.id));
    this.#unmarkInUse?.();
    this.#unmarkInUse = undefined;
  }
}
