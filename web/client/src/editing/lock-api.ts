import type { Conflict, DraftVersion, Reason, Saved, SaveUnderLock } from "../generated.js";
import { DibsError } from "../shared/errors.js";
import { getBackoffMs, MINUTE_MS } from "../shared/timing.js";
import type { Connection, Result } from "../transport/connection.js";
import type { DocumentData } from "./document.js";
import type { SessionOptions } from "./options.js";
import { waitForRetry } from "./retry.js";

export type SaveRequest<Fields> = Omit<SaveUnderLock, "docId"> & {
  fields: Fields;
  baseFields: DocumentData;
  draft: DraftVersion;
};

/** Longer than the default timeout, to allow for a large document on a slow network. */
const SAVE_TIMEOUT_MS = MINUTE_MS;
/** With the backoff, these attempts span about as long as the default TTL. */
const MAX_RELEASE_ATTEMPTS = 40;

/** The host app's save callable rejects with a plain `HttpsError`. These codes are not worth retrying. */
const PERMANENT_REASONS_BY_STATUS: Record<string, Reason> = {
  INVALID_ARGUMENT: "invalid",
  FAILED_PRECONDITION: "invalid",
  OUT_OF_RANGE: "invalid",
  PERMISSION_DENIED: "forbidden",
  NOT_FOUND: "forbidden",
};

/** The lock and save calls for one document, all made as the account `uid`. */
export class LockApi<Fields> {
  constructor(
    private readonly connection: Connection,
    private readonly options: SessionOptions<Fields>,
    private readonly uid: string,
  ) {}

  async acquireLock(lockId: string, takeOver?: number): Promise<Result<"acquireLock">> {
    const result = await this.#sendCall<Result<"acquireLock">>(this.#addSuffix("acquireLock"), {
      lockId,
      takeOver,
    });
    // A direct write does not increment the version, so the version cannot show that the document changed.
    return result.status !== "acquired" || typeof this.options.save === "string"
      ? result
      : { ...result, version: null };
  }

  renewLock(lockId: string, ticket?: string): Promise<Result<"renewLock">> {
    return this.#sendCall(this.#addSuffix("renewLock"), { lockId, ticket });
  }

  /** Resolves after the first attempt, and retries in the background. Never rejects: the lock also expires. */
  async releaseLock(lockId: string, { keepalive = false, attemptNumber = 1 } = {}): Promise<void> {
    const name = this.#addSuffix("releaseLock");
    if (keepalive)
      return this.connection.sendKeepalive(name, { docId: this.options.docId, lockId }, this.uid);
    await this.#sendCall(name, { lockId }).catch(({ permanent, reason }: DibsError) => {
      if (permanent || reason === "signed_out" || attemptNumber === MAX_RELEASE_ATTEMPTS) return;
      void waitForRetry(getBackoffMs(attemptNumber)).then(() =>
        this.releaseLock(lockId, { attemptNumber: attemptNumber + 1 }),
      );
    });
  }

  async saveFields({
    fields,
    baseFields,
    draft,
    ...request
  }: SaveRequest<Fields>): Promise<Saved | Conflict> {
    const { save, docId, draftServer } = this.options;
    if (typeof save === "string") {
      // An edited field may have the name of a control argument, so `Locks.save` reads those from `dibs`.
      const extraArguments = draftServer ? { draft } : { dibs: { ...request, docId, baseFields } };
      const args = { ...request, ...fields, ...extraArguments };
      return this.#sendCall<Saved | Conflict>(save, args, SAVE_TIMEOUT_MS).catch((error: DibsError) => {
        const reason = !error.permanent && PERMANENT_REASONS_BY_STATUS[error.status ?? ""];
        throw reason ? new DibsError(error.message, reason, true, error.status) : error;
      });
    }
    try {
      await save({ ...fields, editingSavedWith: request.lockId }, baseFields);
    } catch (error) {
      // Firestore retries transient failures, so this one is permanent. Security rules give no reason for
      // a denial, so a renewal determines whether the lock was the cause.
      const renewal = await this.renewLock(request.lockId);
      if (renewal.status === "renewed") throw new DibsError(String(error), "forbidden", true);
      const { holder } = renewal;
      return { status: "conflict", reason: holder ? "locked" : "lock_lost", version: null, holder };
    }
    if (!request.keepLock) await this.releaseLock(request.lockId);
    return { status: "saved", version: null };
  }

  #addSuffix(name: string): string {
    return name + (this.options.suffix ?? "");
  }

  #sendCall<T>(name: string, args: object, timeout?: number): Promise<T> {
    return this.connection.send(name, { docId: this.options.docId, ...args }, { uid: this.uid, timeout });
  }
}
