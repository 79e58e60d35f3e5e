"""Starts a function under functions-framework, as Cloud Run does. The torture run uses this module too."""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from dibs.emulator.ports import HOST, is_port_open, reserve_port
from dibs.emulator.processes import start_process_group
from dibs.testing import Emulators, wait_until

ROOT_DIRECTORY = Path(__file__).parents[1]
# The emulators that an instance needs. The instance itself replaces the Functions emulator.
BACKEND_EMULATORS = ("auth", "firestore", "pubsub")

_START_TIMEOUT_SECONDS = 120
# Short, because the cold start benchmarks include this wait.
_POLL_INTERVAL_SECONDS = 0.002


@dataclass(frozen=True)
class Instance:
    port: int
    process: psutil.Process  # gunicorn's master process, whose child is the worker
    log_path: Path

    def get_url(self, path: str) -> str:
        return f"http://{HOST}:{self.port}/{path}"

    def wait_until_listening(self) -> None:
        def is_listening() -> bool:
            if self.process.status() == psutil.STATUS_ZOMBIE:
                raise RuntimeError(f"The instance exited during startup. See {self.log_path}.")
            return is_port_open(self.port)

        wait_until(is_listening, _START_TIMEOUT_SECONDS, _POLL_INTERVAL_SECONDS)

    def kill_worker(self) -> None:
        """Aborts every request in progress. gunicorn then starts a new worker."""
        for worker in self.process.children():
            with suppress(psutil.NoSuchProcess):
                worker.kill()


@contextmanager
def start_instance(
    source: str,
    target: str,
    *,
    firestore_host: str,
    log_path: Path,
    variables: Mapping[str, str] = frozendict(),
) -> Iterator[Instance]:
    """Serves the function `target` of the file `source`. Yields before the port is open."""
    port = reserve_port()
    command = [sys.executable, "-m", "functions_framework", f"--source={source}", f"--target={target}"]
    environment = {
        **os.environ,
        "FIRESTORE_EMULATOR_HOST": firestore_host,
        "FIREBASE_CONFIG": json.dumps({"projectId": os.environ["GCLOUD_PROJECT"]}),
        "THREADS": "80",  # what a deployed Dibs function sets for its default concurrency
        "no_grpc_proxy": HOST,
        "PYTHONPATH": str(ROOT_DIRECTORY),
        "PYTHONUNBUFFERED": "1",
        **variables,
    }
    with start_process_group(
        [*command, f"--host={HOST}", f"--port={port}"],
        cwd=ROOT_DIRECTORY,
        stdin=subprocess.DEVNULL,
        env=environment,
    ) as process:
        threading.Thread(target=_append_output, args=(process, log_path), daemon=True).start()
        yield Instance(port, psutil.Process(process.pid), log_path)


def clear_firestore(emulators: Emulators) -> None:
    path = f"/emulator/v1/projects/{emulators.project}/databases/(default)/documents"
    emulators.send_request("DELETE", "firestore", path).raise_for_status()


def _append_output(process: subprocess.Popen[str], log_path: Path) -> None:
    if process.stdout:
        with process.stdout as output, log_path.open("a", encoding="utf-8") as log_file:
            shutil.copyfileobj(output, log_file)
