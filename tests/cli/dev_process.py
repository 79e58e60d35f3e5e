"""Runs `dibs dev` as a subprocess."""

import subprocess
from contextlib import contextmanager

import psutil

from dibs.emulator.project import Project
from dibs.testing import Emulators, wait_until


@contextmanager
def start_dev(command, root, env=None):
    """Yields the process and its emulators once it reports that it is ready. The output is in dev.log."""
    log_path = root / "dev.log"
    with log_path.open("w") as log_file:
        process = subprocess.Popen(command, cwd=root, env=env, stdout=log_file, stderr=subprocess.STDOUT)
    try:
        wait_until(lambda: "Dibs is ready" in log_path.read_text() or process.poll() is not None, 600)
        assert "Dibs is ready" in log_path.read_text(), log_path.read_text()
        project = Project.find(root)
        hosts = {name: f"127.0.0.1:{port}" for name, port in project.get_ports().items()}
        yield process, Emulators("demo-dibs", hosts, project.clock_file)
    finally:
        process.terminate()
        process.wait(60)


def wait_for_exit(processes):
    """Raises TimeoutError if any of `processes` keeps running."""
    pids = {process.pid for process in processes}
    wait_until(
        lambda: pids.isdisjoint(
            process.pid
            for process in psutil.process_iter(["status"])
            if process.info["status"] != psutil.STATUS_ZOMBIE
        )
    )
