export interface TransportRequest {
  /** The callable's name, such as `checkTask`. */
  name: string;
  /** The callable's arguments. */
  data: object;
  /** `Content-Type`, `Authorization` and, with App Check, `X-Firebase-AppCheck`. */
  headers: Record<string, string>;
  /** Aborted when the call times out. */
  signal?: AbortSignal;
  /** True if the request must outlive the page. */
  keepalive?: boolean;
}

/**
 * Sends one request, without retrying. Resolves to a response in Firebase's callable protocol, whose
 * JSON body is `{ result }` or `{ error }`. Rejects if the server is unreachable.
 */
export type Transport = (request: TransportRequest) => Promise<Response>;

/** The default transport, which posts each request to `${baseUrl}/${name}`. */
export function createHttpTransport(baseUrl = "/api"): Transport {
  const prefix = baseUrl.replace(/\/$/, "");
  return ({ name, data, ...init }) =>
    fetch(`${prefix}/${name}`, { ...init, method: "POST", body: JSON.stringify({ data }) });
}
