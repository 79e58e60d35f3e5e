import type { CachedText, TextCache } from "@/entities/document/textCache";
import { type Passage, splitPassages } from "./matchText";

export interface DocumentVersion {
  id: string;
  version: number;
}

export interface IndexState {
  /** The texts in memory. One may be older than its summary, until the newer one is loaded. */
  texts: ReadonlyMap<string, { version: number; passages: Passage[] }>;
  /** The documents whose download failed since the last `loadTexts`. */
  failedDocIds: ReadonlySet<string>;
}

const CONCURRENT_LOADS = 16;
/** Each notification makes the page search again. */
const NOTIFY_INTERVAL_MS = 150;

/** The searchable texts of one group. A text is downloaded only if its `version` is not in the cache. */
export class SearchIndex {
  state: IndexState = { texts: new Map(), failedDocIds: new Set() };
  readonly #texts = new Map<string, { version: number; passages: Passage[] }>();
  readonly #listeners = new Set<() => void>();
  readonly #cache: TextCache;
  readonly #downloadText: (docId: string) => Promise<CachedText>;
  readonly #loadingDocIds = new Set<string>();
  readonly #failedDocIds = new Set<string>();
  #queue: DocumentVersion[] = [];
  #notifiedAt = 0;

  constructor(cache: TextCache, downloadText: (docId: string) => Promise<CachedText>) {
    this.#cache = cache;
    this.#downloadText = downloadText;
  }

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Replaces the queue with those of `documents` that are not in memory at their version, and loads them. */
  loadTexts(documents: DocumentVersion[]): void {
    this.#queue = documents.filter(({ id, version }) => (this.#texts.get(id)?.version ?? -1) < version);
    this.#failedDocIds.clear();
    this.#startLoads();
    this.#notifyListeners();
  }

  #startLoads(): void {
    while (this.#loadingDocIds.size < CONCURRENT_LOADS && !this.#cache.signal.aborted) {
      // A document that is being loaded stays queued, since that load may return an older version.
      const queueIndex = this.#queue.findIndex(({ id }) => !this.#loadingDocIds.has(id));
      const [document] = queueIndex < 0 ? [] : this.#queue.splice(queueIndex, 1);
      if (!document) return;
      this.#loadingDocIds.add(document.id);
      void this.#loadText(document).finally(() => {
        this.#loadingDocIds.delete(document.id);
        this.#startLoads();
        if (this.#loadingDocIds.size === 0 || performance.now() - this.#notifiedAt > NOTIFY_INTERVAL_MS)
          this.#notifyListeners();
      });
    }
  }

  async #loadText({ id, version }: DocumentVersion): Promise<void> {
    if ((this.#texts.get(id)?.version ?? -1) >= version) return;
    let text = await this.#cache.readText(id);
    if (!text || text.version < version) {
      // After a failure the text stays missing or old, which the page reports, with a button to retry.
      const downloaded = await this.#downloadText(id).catch(() => undefined);
      if (downloaded) await this.#cache.writeText(id, (text = downloaded));
      else this.#failedDocIds.add(id);
    }
    if (text) this.#texts.set(id, { version: text.version, passages: splitPassages(text.content) });
  }

  #notifyListeners(): void {
    this.#notifiedAt = performance.now();
    this.state = { texts: new Map(this.#texts), failedDocIds: new Set(this.#failedDocIds) };
    for (const listener of this.#listeners) listener();
  }
}
