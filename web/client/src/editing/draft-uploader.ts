import { SECOND_MS } from "../shared/timing.js";
import { isDraftDirty } from "./document.js";
import type { DraftServer } from "./options.js";
import type { WorkingCopy } from "./working-copy.js";

const DEBOUNCE_MS = 2 * SECOND_MS;
/** The longest that a change waits during continuous typing, and the delay before a retry. */
const MAX_DELAY_MS = 10 * SECOND_MS;
/** When to sync after losing the lock. The device that took it closes the draft within a few calls. */
const SYNC_DELAYS_MS = [0.5, 3, 8, 20].map((seconds) => seconds * SECOND_MS);

/** Keeps the server's copy of an open draft current, and finds out if another device has continued it. */
export class DraftUploader<Fields extends object> {
  /** The `sequence` that the server has, or that a request in flight carries. */
  #sentSequence: number;
  #confirmedSequence = 0;
  #savedSequence = 0;
  #scheduledSequence: number;
  #uploadDeadline?: number;
  #timer?: ReturnType<typeof setTimeout>;
  /** Identifies the holder and the revision at the latest sync. */
  #syncKey?: string;

  /** It stops when `signal` aborts, after one last upload. */
  constructor(
    private readonly server: DraftServer<Fields>,
    private readonly workingCopy: WorkingCopy<Fields>,
    private readonly signal: AbortSignal,
  ) {
    this.#sentSequence = this.#scheduledSequence = workingCopy.sequence;
    const uploadNow = (): void => void this.#uploadDraft();
    signal.addEventListener(
      "abort",
      workingCopy.subscribe(() => this.#handleChange()),
    );
    signal.addEventListener("abort", uploadNow);
    for (const type of ["blur", "online"]) addEventListener(type, uploadNow, { signal });
    document.addEventListener("visibilitychange", uploadNow, { signal });
    addEventListener("focus", () => this.#syncIfLost(), { signal });
    addEventListener("online", () => this.#syncIfLost(), { signal });
    // Unloading cancels an ordinary request, including the one that `visibilitychange` has just started.
    addEventListener("pagehide", () => this.#uploadOnUnload(), { signal });
  }

  /** Call it when a save has closed the server's copy, just before the draft is rebased and so becomes clean. */
  markSaved(): void {
    this.#savedSequence = this.workingCopy.sequence + 1;
    this.#sentSequence = this.workingCopy.sequence;
  }

  #handleChange(): void {
    const { sequence, state } = this.workingCopy;
    if (sequence !== this.#scheduledSequence) {
      this.#scheduledSequence = sequence;
      this.#scheduleUpload(DEBOUNCE_MS);
    }
    const syncKey =
      state.status === "lost" ? `${state.holder?.since} ${state.latestRevision?.version}` : undefined;
    if (syncKey && syncKey !== this.#syncKey) {
      void this.#uploadDraft();
      for (const delayMs of SYNC_DELAYS_MS.slice(0, state.holder?.isYou ? undefined : 1))
        setTimeout(() => this.#syncIfLost(), delayMs);
    }
    this.#syncKey = syncKey;
  }

  #scheduleUpload(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#uploadDeadline ??= Date.now() + MAX_DELAY_MS;
    this.#timer = setTimeout(
      () => void this.#uploadDraft(),
      Math.min(delayMs, this.#uploadDeadline - Date.now()),
    );
  }

  async #uploadDraft(): Promise<void> {
    const { server, workingCopy } = this;
    const { lastDraft, address, sequence } = workingCopy;
    clearTimeout(this.#timer);
    this.#uploadDeadline = undefined;
    if (sequence === this.#sentSequence) return;
    this.#sentSequence = sequence;
    if (!lastDraft || !isDraftDirty(lastDraft)) {
      // The draft was reverted or discarded, which left a tombstone for the sync to send.
      await workingCopy.lastWrite;
      if (sequence !== this.#savedSequence) await server.syncDrafts(address.uid);
    } else if (await server.uploadDraft({ ...address, ...lastDraft, sequence })) {
      this.#confirmedSequence = sequence;
    } else if (sequence === this.#sentSequence && !this.signal.aborted) {
      this.#sentSequence = 0;
      this.#scheduleUpload(MAX_DELAY_MS);
    }
  }

  #uploadOnUnload(): void {
    const { lastDraft, address, sequence } = this.workingCopy;
    if (lastDraft && isDraftDirty(lastDraft) && sequence !== this.#confirmedSequence)
      void this.server.uploadDraft({ ...address, ...lastDraft, sequence }, true);
  }

  #syncIfLost(): void {
    const { state, address } = this.workingCopy;
    if (state.status === "lost" && state.dirty) void this.server.syncDrafts(address.uid);
  }
}
