import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { emulators, getFunctionUrl } from "./backend.js";

const [harness] = buildSync({
  entryPoints: [fileURLToPath(new URL("harness.ts", import.meta.url))],
  bundle: true,
  minify: true,
  define: { EMULATORS: JSON.stringify(emulators) },
  write: false,
}).outputFiles;

/** One device's loopback server. It serves the test page, and proxies calls to the emulator with injected faults. */
export class FaultProxy {
  /** Returns a call's fault: "reset", "http_500", "drop_response" or "hang". Any other value forwards it. */
  selectFault = () => undefined;
  /** Every call, with the uid in its token and its fault. */
  calls = [];
  #expiredTokens = new Set();
  #lastToken;
  #server = createServer((request, response) => {
    if (request.url.startsWith("/api/")) this.#forwardCall(request, response).catch(() => response.destroy());
    else if (request.url === "/harness.js") response.end(harness.contents);
    else
      response
        .setHeader("Content-Type", "text/html; charset=utf-8")
        .end('<script src="/harness.js"></script>');
  });

  async startServer() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}/`;
  }

  stopServer() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** The emulators accept a token of any age, so the proxy rejects it as production would. */
  expireToken() {
    this.#expiredTokens.add(this.#lastToken);
  }

  async #forwardCall(request, response) {
    const name = request.url.slice("/api/".length);
    const body = await text(request);
    const { authorization } = request.headers;
    this.#lastToken = authorization;
    const uid = JSON.parse(Buffer.from(authorization.split(".")[1], "base64url")).user_id;
    const fault = this.#expiredTokens.has(authorization) ? "expired" : this.selectFault(name);
    this.calls.push({ name, uid, fault, data: JSON.parse(body).data });
    // Chromium automatically retries a request that fails on a reused connection.
    response.setHeader("Connection", "close");
    if (fault === "reset") return response.destroy();
    if (fault === "expired" || fault === "http_500")
      return response.writeHead(fault === "http_500" ? 500 : 401).end();
    if (fault === "hang") return;
    const headers = { authorization, "content-type": "application/json" };
    const upstreamResponse = await fetch(getFunctionUrl(name), { method: "POST", headers, body });
    const responseBody = await upstreamResponse.text();
    if (fault === "drop_response") response.destroy();
    else response.writeHead(upstreamResponse.status).end(responseBody);
  }
}
