"""Running subprocesses so that no descendant outlives its caller."""

import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from dibs.emulator.errors import ToolingError


@contextmanager
def start_process_group(
    command: Sequence[str | Path],
    *,
    cwd: Path | None,
    stdin: int,
    env: Mapping[str, str] | None = None,
) -> Iterator[subprocess.Popen[str]]:
    """Start `command` with stderr redirected to stdout, and kill its process group on exit.

    The group is in a new session, so Ctrl-C signals only the caller, which decides when the group stops.
    """
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        )
    except FileNotFoundError:
        raise ToolingError(f"{command[0]} was not found. Run `dibs doctor` for instructions.") from None
    try:
        yield process
    finally:
        _signal_group(process.pid, signal.SIGKILL)
        process.wait()
        if process.stdin:
            process.stdin.close()


def run_foreground_command(command: Sequence[str], env: Mapping[str, str]) -> int:
    """Run `command` on this process's standard streams, and terminate it if this process is interrupted."""
    # On a terminal it stays in the foreground process group, so that it receives Ctrl-C and can read stdin.
    has_own_group = not os.isatty(0)
    with subprocess.Popen(command, env=env, start_new_session=has_own_group) as process:
        try:
            return process.wait()
        finally:
            process.terminate()
            if has_own_group:
                _signal_group(process.pid, signal.SIGTERM)


def _signal_group(group_id: int, signal_number: signal.Signals) -> None:
    # macOS raises PermissionError for a group that contains only zombie processes.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group_id, signal_number)
