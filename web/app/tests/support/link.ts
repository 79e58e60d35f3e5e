import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";

/**
 * - `up`: forwards everything.
 * - `reset`: closes every connection, while `navigator.onLine` stays true.
 * - `hang`: holds every request and response until the state changes.
 * - `lose_responses`: forwards each `/api` request, and closes the connection before its response.
 */
export type LinkState = "up" | "reset" | "hang" | "lose_responses";

const { DIBS_HOSTING_HOST, FIRESTORE_EMULATOR_HOST, FIREBASE_AUTH_EMULATOR_HOST } = process.env;
const EMULATOR_HOSTS = [DIBS_HOSTING_HOST, FIRESTORE_EMULATOR_HOST, FIREBASE_AUTH_EMULATOR_HOST];

/**
 * One device's network link: a loopback HTTP proxy that forwards only to the emulators. Unlike `page.route`,
 * it also interrupts Firestore's open streams.
 */
export class Link {
  state: LinkState = "up";
  /** The number of `/api` requests that the server has not finished. */
  pendingCallCount = 0;
  #stateChange = Promise.withResolvers<void>();
  readonly #server = createServer((incoming, outgoing) => {
    this.#forwardRequest(incoming, outgoing).catch(() => outgoing.destroy());
  });

  /** Resolves to the `proxy` option of a browser context. */
  async startProxy() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return { server: `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}` };
  }

  stopProxy() {
    this.setState("reset");
    this.#server.close();
  }

  setState(state: LinkState) {
    this.state = state;
    if (state === "reset") this.#server.closeAllConnections();
    this.#stateChange.resolve();
    this.#stateChange = Promise.withResolvers();
  }

  async #waitUntilForwarding() {
    while (this.state === "hang") await this.#stateChange.promise;
    if (this.state === "reset") throw new Error("The link is reset.");
  }

  async #forwardRequest(incoming: IncomingMessage, outgoing: ServerResponse) {
    const url = new URL(incoming.url!);
    if (!EMULATOR_HOSTS.includes(url.host)) throw new Error(`${url.host} is not an emulator.`);
    const body = Buffer.concat(await incoming.toArray());
    await this.#waitUntilForwarding();
    if (outgoing.destroyed) return;

    const isCall = url.pathname.startsWith("/api/");
    const upstream = request(url, { method: incoming.method, headers: incoming.headers, agent: false });
    if (!isCall) outgoing.on("close", () => upstream.destroy());
    upstream.on("error", () => outgoing.destroy());
    this.pendingCallCount += Number(isCall);
    const [response] = (await once(upstream.end(body), "response").finally(() => {
      this.pendingCallCount -= Number(isCall);
    })) as [IncomingMessage];
    if (isCall && this.state === "lose_responses") {
      response.destroy();
      throw new Error("The response is lost.");
    }
    const waitUntilForwarding = () => this.#waitUntilForwarding();
    // Chromium automatically retries a request that fails on a reused connection.
    outgoing.writeHead(response.statusCode!, { ...response.headers, connection: "close" });
    await pipeline(
      response,
      async function* (chunks) {
        for await (const chunk of chunks) yield await waitUntilForwarding().then(() => chunk);
        await waitUntilForwarding();
      },
      outgoing,
    );
  }
}
