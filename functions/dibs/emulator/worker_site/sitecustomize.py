"""Adds the emulator clock's offset to `time.time_ns()` in each emulated function's process.

The launcher puts this directory on PYTHONPATH, so Python imports this module at start-up. `time.time()` is
not patched: gRPC derives deadlines from it and compares them with the system clock.
"""

import os
import time
from pathlib import Path

_CLOCK_FILE = Path(os.environ["DIBS_CLOCK_FILE"])
_get_system_time_ns = time.time_ns


def _get_emulator_time_ns() -> int:
    try:
        offset_ms = int(_CLOCK_FILE.read_bytes())
    except FileNotFoundError:
        offset_ms = 0
    return _get_system_time_ns() + offset_ms * 1_000_000


time.time_ns = _get_emulator_time_ns
