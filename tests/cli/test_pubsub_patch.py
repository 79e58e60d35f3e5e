"""The preload patch that keeps the Firebase CLI's Pub/Sub client on one stream."""

import json
import subprocess
from importlib import resources

from dibs.emulator.processes import start_process_group
from dibs.emulator.toolchain import ensure_toolchain

# Runs the client's stream pool for ten simulated minutes against a server that answers no keepalive.
SCRIPT = """
const { PassThrough } = require("node:stream");
const { mock } = require("node:test");
const { createRequire } = require("node:module");
const clientPath = createRequire(process.argv[1]).resolve("@google-cloud/pubsub");
const { MessageStream } = createRequire(clientPath)("./message-stream.js");
mock.timers.enable();
const deadlines = [];
const subscriberStub = {
  waitForReady: (_deadline, callback) => callback(),
  streamingPull({ deadline }) {
    deadlines.push(String(deadline));
    return Object.assign(new PassThrough({ objectMode: true }), { write() {}, cancel() {} });
  },
};
new MessageStream({ getClient: async () => ({ initialize() {}, subscriberStub }) }).start().then(async () => {
  for (let second = 0; second < 600; second++) await mock.timers.tick(1000);
  console.log(JSON.stringify(deadlines));
});
"""


def test_pubsub_client_keeps_one_stream_open():
    preload = resources.files("dibs.emulator").joinpath("preload.cjs")
    cli_script = ensure_toolchain().firebase_lib / "bin/firebase.js"
    command = ["node", "--no-warnings", "--require", preload, "--eval", SCRIPT, cli_script]
    with start_process_group(command, cwd=None, stdin=subprocess.PIPE) as process, process.stdout:
        assert json.loads(process.stdout.readline()) == ["Infinity"]
