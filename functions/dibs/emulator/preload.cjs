// Loaded into the Firebase CLI with `node --require`. It patches internals of the version that
// firebase-cli/package-lock.json pins. Each patch states the stock behaviour that it corrects, and its test.
"use strict";

const childProcess = require("node:child_process");
const { once } = require("node:events");
const { createRequire } = require("node:module");
const net = require("node:net");

// process.argv[1] is the CLI's lib/bin/firebase.js.
const requireFromCli = createRequire(process.argv[1]);

/** Replaces `owner[name]` with `replacement`, which receives the original function as its first argument. */
function patchFunction(owner, name, replacement) {
  const original = owner[name];
  if (typeof original !== "function") throw new Error(`This Firebase CLI has no function ${name} to patch.`);
  owner[name] = function (...args) {
    return replacement.call(this, original.bind(this), ...args);
  };
}

// The CLI detaches its Java emulators, so they survive when it is killed. Keep them in its process group, and
// kill the group when stdin closes, which happens even if the launcher receives SIGKILL.
// Test: test_data_survives_a_stop_and_sigkill_leaves_no_process
patchFunction(childProcess, "spawn", (spawn, command, args, options) =>
  options?.detached ? spawn(command, args, { ...options, detached: false }) : spawn(command, args, options),
);
process.stdin.on("close", () => process.kill(-process.pid, "SIGKILL"));
process.stdin.resume().unref();

// The CLI starts Python through a shell. On a reload it signals only that shell, so the old worker leaks; `exec`
// replaces the shell with Python. It also passes `args` with `shell: true`, for which Node prints the DEP0190
// stack trace; one command string is equivalent.
// Tests: test_source_change_reloads_and_terminates_the_old_worker, test_data_survives_a_stop_and_…
const python = requireFromCli("../functions/python");
patchFunction(python, "runWithVirtualEnv", (_original, commandAndArgs, cwd, env, options, venv = "venv") => {
  const activate = python.virtualEnvCmd(cwd, venv);
  const script = [activate.command, ...activate.args, "&&", "exec", ...commandAndArgs].join(" ");
  return childProcess.spawn(script, [], { shell: true, cwd, ...options, env: { ...process.env, ...env } });
});

// The CLI picks a random port for each worker, which binds it about a second later. Two workers can get the same
// port, and a request then reaches the wrong function. Reserve an ephemeral port as ports.py does.
// Test: test_worker_listens_on_a_reserved_port
patchFunction(requireFromCli("portfinder"), "getPortPromise", async () => {
  const server = net.createServer((connection) => connection.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(net.connect(port, "127.0.0.1").resume(), "close");
  await once(server.close(), "close");
  return port;
});

// The CLI starts another worker for each request that finds all workers busy or starting, whereas a deployed
// instance serves requests concurrently. Keep a Python worker in the IDLE state, and share a pending start.
// Test: test_concurrent_calls_to_a_cold_function_share_one_process
const { FunctionsEmulator, TCPConn } = requireFromCli("../emulator/functionsEmulator");
const { RuntimeWorker, RuntimeWorkerState } = requireFromCli("../emulator/functionsRuntimeWorker");
patchFunction(RuntimeWorker.prototype, "request", function (sendRequest, request, ...rest) {
  if (!(this.runtime.conn instanceof TCPConn)) return sendRequest(request, ...rest);
  // If a keep-alive connection is reused just as gunicorn closes it, the CLI kills the worker.
  const completion = sendRequest({ ...request, headers: { ...request.headers, connection: "close" } }, ...rest);
  this.state = RuntimeWorkerState.IDLE;
  return completion;
});
const pendingStarts = new Map();
patchFunction(FunctionsEmulator.prototype, "startRuntime", (startRuntime, backend, trigger) => {
  if (!trigger || !backend.runtime?.startsWith("python")) return startRuntime(backend, trigger);
  return pendingStarts.getOrInsertComputed(trigger.id, () =>
    startRuntime(backend, trigger).finally(() => pendingStarts.delete(trigger.id)),
  );
});

// The CLI probes a new worker with GET /__/health. functions-framework runs the function for any path, so a
// scheduled function would run twice on a cold start. Probe with a TCP connection instead.
// Test: test_cold_scheduled_function_runs_exactly_once
patchFunction(RuntimeWorker.prototype, "isSocketReady", async function (requestHealth) {
  const { conn } = this.runtime;
  if (!(conn instanceof TCPConn)) return requestHealth();
  if (this.state === RuntimeWorkerState.FINISHED) throw new Error("Python exited while loading the function.");
  const socket = net.connect(conn.port, conn.host);
  await once(socket, "connect");
  socket.destroy();
  this.readyForWork();
});

// When a worker fails to start, the CLI logs the error and never responds to the request.
// Test: test_function_that_fails_to_load_returns_an_error
patchFunction(FunctionsEmulator.prototype, "handleHttpsTrigger", async (handleRequest, request, response) => {
  try {
    await handleRequest(request, response);
  } finally {
    if (!response.headersSent) response.status(503).send("The function could not be loaded. See the emulators' log.");
  }
});

// For a rewrite without a region, a deploy looks up the function's region, but the emulator assumes us-central1.
// Test: test_hosting_rewrite_reaches_a_function_in_another_region
const { EmulatorRegistry } = requireFromCli("../emulator/registry");
patchFunction(requireFromCli("../hosting/functionsProxy"), "functionsProxy", (createProxy, options) => (rewrite) => {
  const functionId = rewrite.function.functionId ?? rewrite.function;
  const definitions = EmulatorRegistry.get("functions").getTriggerDefinitions();
  const region =
    rewrite.function.region ?? rewrite.region ?? definitions.find(({ name }) => name === functionId)?.region;
  return createProxy(options)({ ...rewrite, function: { functionId, region } });
});

// Serve this run's ports at /emulators.json. A static file would be shared by all runs that serve the same build.
// Test: test_concurrent_suites_each_serve_their_own_ports
patchFunction(requireFromCli("../hosting/initMiddleware"), "initMiddleware", (createMiddleware, init) => {
  const serveReservedUrls = createMiddleware(init);
  return (request, response, next) => {
    if (request.url.split("?")[0] !== "/emulators.json") return serveReservedUrls(request, response, next);
    response.writeHead(200, { "Content-Type": "application/json", "Cache-Control": "no-store" });
    response.end(
      JSON.stringify({
        projectId: process.env.GCLOUD_PROJECT,
        authPort: EmulatorRegistry.getInfo("auth")?.port,
        firestorePort: EmulatorRegistry.getInfo("firestore")?.port,
      }),
    );
  };
});

// The Pub/Sub emulator keeps polling for every streaming pull that was ever opened. The CLI's client opens five
// for each topic, and replaces each at its deadline and whenever a keepalive goes unanswered, which the emulator's
// always do. After half an hour, hundreds of threads saturate the CPU. Keep one stream open instead.
// Test: test_pubsub_client_keeps_one_stream_open
const { MessageStream } = createRequire(requireFromCli.resolve("@google-cloud/pubsub"))("./message-stream.js");
patchFunction(MessageStream.prototype, "start", function (start) {
  this._streams.length = 1;
  return start();
});
patchFunction(MessageStream.prototype, "_setAliveTimer", () => undefined);
patchFunction(MessageStream.prototype, "_getClient", async (getClient) => {
  const client = await getClient();
  return Object.create(client, {
    streamingPull: { value: (options) => client.streamingPull({ ...options, deadline: Infinity }) },
  });
});
