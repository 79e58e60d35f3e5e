import type { Calls, Reason } from "../generated.js";
import { createSignedOutError, DibsError, toDibsError } from "../shared/errors.js";
import { Observable } from "../shared/observable.js";
import { DEFAULT_STORAGE_NAME } from "../shared/storage-name.js";
import { SECOND_MS, withTimeout } from "../shared/timing.js";
import { ServerClock } from "./server-clock.js";
import { createHttpTransport, type Transport } from "./transport.js";

const CALL_TIMEOUT_MS = 20 * SECOND_MS;

/** The subset of Firebase's `Auth` that the client uses. */
export interface AuthSource {
  readonly currentUser: { readonly uid: string; getIdToken(forceRefresh?: boolean): Promise<string> } | null;
  onIdTokenChanged(listener: () => void): unknown;
}

export interface ConnectionOptions {
  auth: AuthSource;
  /** The default transport posts to `${baseUrl}/${name}`. The default is `/api`. */
  baseUrl?: string;
  /** Replaces the default transport. It cannot be combined with `baseUrl`. */
  transport?: Transport;
  /** Names the IndexedDB database, and prefixes every other per-origin name. The default is `dibs`. */
  storageName?: string;
  /** With App Check: `async () => (await getToken(appCheck)).token`. */
  appCheckToken?: () => Promise<string>;
}

export interface CallOptions {
  /** The account to call as. The default is the account that is signed in now. */
  uid?: string | null;
  /** In milliseconds. The default is 20 seconds. */
  timeout?: number;
}

export type Args<Name extends keyof Calls> = Calls[Name]["args"];
export type Result<Name extends keyof Calls> = Calls[Name]["result"] & { serverTime: number };

interface ResponseBody {
  result?: { serverTime?: number };
  error?: { message?: string; status?: string; details?: { reason: Reason; permanent?: boolean } };
}

/** Calls the Cloud Functions. `state` is the uid of the signed-in account, or null. */
export class Connection extends Observable<string | null> {
  readonly clock: ServerClock;
  readonly storageName: string;
  readonly #options: ConnectionOptions;
  readonly #transport: Transport;
  /** The latest request's headers, for `sendKeepalive`: an unloading page cannot await a token. */
  #cachedCredentials?: { uid: string; headers: Record<string, string> };

  constructor(options: ConnectionOptions) {
    const { auth, baseUrl, transport, storageName = DEFAULT_STORAGE_NAME } = options;
    if (transport && baseUrl !== undefined)
      throw new TypeError("Pass either transport or baseUrl, not both.");
    if (typeof storageName !== "string" || !storageName.trim()) {
      throw new TypeError("storageName must be a non-empty string.");
    }
    super(auth.currentUser?.uid ?? null);
    this.clock = new ServerClock(storageName);
    this.storageName = storageName;
    this.#options = options;
    this.#transport = transport ?? createHttpTransport(baseUrl);
    auth.onIdTokenChanged(() => {
      if (this.uid === this.state) return;
      // Subscribers run first, so that they can release a lock with the previous account's credentials.
      this.publish(this.uid);
      if (this.#cachedCredentials?.uid !== this.uid) this.#cachedCredentials = undefined;
    });
  }

  get uid(): string | null {
    return this.#options.auth.currentUser?.uid ?? null;
  }

  /** The server's time, in epoch milliseconds. */
  now(): number {
    return this.clock.now();
  }

  /** Calls one of Dibs's operations, without retrying. Rejects with a `DibsError`. */
  call<Name extends keyof Calls>(name: Name, args: Args<Name>, options?: CallOptions): Promise<Result<Name>> {
    return this.send(name, args, options);
  }

  /** The untyped form of `call`, for your own callable or for an operation with a suffix. */
  async send<T>(
    name: string,
    data: object,
    { uid = this.uid, timeout = CALL_TIMEOUT_MS }: CallOptions = {},
  ): Promise<T> {
    const abortController = new AbortController();
    try {
      // `AbortSignal.timeout` is not enough: the timeout also covers `getIdToken`, which takes no signal.
      const body = await withTimeout(this.#sendRequest(name, data, uid, abortController.signal), timeout);
      if (!body) throw new DibsError(`${name} timed out after ${timeout} ms.`, "timeout");
      return body.result as T;
    } catch (error) {
      abortController.abort();
      throw toDibsError(error);
    }
  }

  /** Sends a request that outlives the page, with the credentials of `uid`'s latest call. Never rejects. */
  async sendKeepalive(name: string, data: object, uid: string | null): Promise<void> {
    if (this.#cachedCredentials?.uid !== uid) return;
    try {
      await this.#transport({ name, data, headers: this.#cachedCredentials.headers, keepalive: true });
    } catch {
      // The page is unloading or the account has signed out, so no caller can handle the error.
    }
  }

  async #sendRequest(
    name: string,
    data: object,
    uid: string | null,
    signal: AbortSignal,
  ): Promise<ResponseBody> {
    const sendAttempt = async (forceRefresh: boolean): Promise<Response> =>
      this.#transport({ name, data, headers: await this.#getHeaders(uid, forceRefresh), signal });
    const sentAt = Date.now();
    let response = await sendAttempt(false);
    if (response.status === 401) response = await sendAttempt(true);
    const receivedAt = Date.now();
    // A proxy or a captive portal can respond with HTML and any status code.
    const body = (await response.json().catch(() => null)) as ResponseBody | null;
    if (response.ok && body?.result !== undefined) {
      if (body.result?.serverTime) this.clock.updateOffset(body.result.serverTime, sentAt, receivedAt);
      return body;
    }
    const {
      message = `${name} returned HTTP ${response.status} with no result.`,
      details,
      status,
    } = body?.error ?? {};
    throw new DibsError(
      message,
      details?.permanent || details?.reason === "quota_exceeded" ? details.reason : "failed",
      !!details?.permanent,
      status,
    );
  }

  async #getHeaders(uid: string | null, forceRefresh: boolean): Promise<Record<string, string>> {
    const { auth, appCheckToken } = this.#options;
    const user = auth.currentUser;
    if (!user) throw createSignedOutError();
    if (user.uid !== uid) throw new DibsError("The call's uid is not the signed-in user's.", "signed_out");
    const [idToken, appCheck] = await Promise.all([user.getIdToken(forceRefresh), appCheckToken?.()]);
    const headers = {
      "Content-Type": "application/json",
      Authorization: `Bearer ${idToken}`,
      ...(appCheck && { "X-Firebase-AppCheck": appCheck }),
    };
    if (this.uid === user.uid) this.#cachedCredentials = { uid: user.uid, headers };
    return headers;
  }
}
