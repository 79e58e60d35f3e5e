import { DibsError } from "@dibs/client";
import { useState } from "react";
import { getErrorField } from "./errors/describeError";
import { isPermanentError } from "./errors/isPermanentError";

interface Operations<Args, Result> {
  /** Calls the create operation. `args` includes the `requestId`. */
  create: (args: Args) => Promise<Result>;
  /** Applies `args` to the record that an earlier submission created. */
  update: (created: Result, args: Args) => Promise<unknown>;
}

/**
 * Creates at most one record, however often `submit` is called, and gives it the latest arguments.
 *
 * Every submission uses the same `requestId`. If the server rejects it as already used, an earlier submission
 * succeeded and its response was lost. Replaying that submission returns the record, which is then updated.
 */
export class IdempotentCreate<Args extends object, Result> {
  readonly #requestId = crypto.randomUUID();
  /** The arguments of the submissions that may have created the record. */
  readonly #unconfirmedArgs: Args[] = [];
  #created?: Result;

  async submit(args: Args, { create, update }: Operations<Args, Result>): Promise<Result> {
    const sendRequest = (requestArgs: Args) => create({ ...requestArgs, requestId: this.#requestId });
    if (!this.#created) {
      try {
        return (this.#created = await sendRequest(args));
      } catch (error) {
        if (!isPermanentError(error)) this.#unconfirmedArgs.push(args);
        if (getErrorField(error) !== "requestId") throw error;
        this.#created = await this.#replaySubmissions(sendRequest);
        if (!this.#created) throw error;
      }
    }
    await update(this.#created, args);
    return this.#created;
  }

  async #replaySubmissions(sendRequest: (args: Args) => Promise<Result>): Promise<Result | undefined> {
    for (const args of this.#unconfirmedArgs) {
      try {
        return await sendRequest(args);
      } catch (error) {
        if (!(error instanceof DibsError && error.reason === "invalid")) throw error;
      }
    }
  }
}

/** Returns the `submit` function of an `IdempotentCreate` that lasts while the component is mounted. */
export function useIdempotentCreate<Args extends object, Result>(
  operations: Operations<Args, Result>,
): (args: Args) => Promise<Result> {
  const [idempotentCreate] = useState(() => new IdempotentCreate<Args, Result>());
  return (args) => idempotentCreate.submit(args, operations);
}
