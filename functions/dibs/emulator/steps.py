"""Running installation and build steps."""

import fcntl
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dibs.emulator.errors import ToolingError
from dibs.emulator.processes import start_process_group


def log_progress(message: str) -> None:
    """Write to stderr, because stdout belongs to the command that `dibs exec` runs."""
    print(message, file=sys.stderr, flush=True)


def run_step(description: str, *command: str | Path, cwd: Path | None = None) -> None:
    """Run `command`, and report its output only if it fails."""
    log_progress(f"{description}...")
    with start_process_group(command, cwd=cwd, stdin=subprocess.DEVNULL) as process:
        output, _ = process.communicate()
    if process.returncode:
        raise ToolingError(f"{description} failed.\n$ {' '.join(map(str, command))}\n{output}")


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Hold an exclusive lock, so that two processes never install into `directory` concurrently."""
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / "setup.lock").open("w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        yield
