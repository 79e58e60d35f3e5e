"""The clock of the emulated functions: the system time plus an offset that is stored in a file.

worker_site/sitecustomize.py applies the offset. docs/testing.md specifies the file format.
"""

import os
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from dibs.emulator.errors import ToolingError

CLOCK_FILE_VARIABLE = "DIBS_CLOCK_FILE"
_MILLISECOND = timedelta(milliseconds=1)
_MIN_TIME = datetime(1970, 1, 1, tzinfo=UTC)
_MAX_TIME = datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class EmulatorClock:
    """Runs at normal speed from whatever time it is set to."""

    path: Path

    def get_time(self) -> datetime:
        return datetime.now(UTC) + self.get_offset()

    def set_time(self, time: datetime) -> None:
        if time.utcoffset() is None:
            raise ValueError(f"time must have a time zone, but is {time.isoformat()}.")
        self.set_offset(time - datetime.now(UTC))

    def advance_time(self, duration: timedelta) -> None:
        self.set_offset(self.get_offset() + duration)

    def reset_time(self) -> None:
        self.set_offset(timedelta())

    def get_offset(self) -> timedelta:
        try:
            return int(self.path.read_bytes()) * _MILLISECOND
        except FileNotFoundError:
            return timedelta()
        except ValueError, OverflowError:
            raise ToolingError(
                f"{self.path} must contain an integer offset in milliseconds. Run `dibs clock --reset`."
            ) from None

    def set_offset(self, offset: timedelta) -> None:
        now = datetime.now(UTC)
        if not _MIN_TIME - now <= offset < _MAX_TIME - now:
            raise ToolingError(f"The time must be between the years {_MIN_TIME.year} and {_MAX_TIME.year}.")
        # Rounded up, so that the clock never reads earlier than the time that was set.
        offset_ms = -(-offset // _MILLISECOND)
        # The rename is atomic, so a function never reads a partial value.
        temporary_path = self.path.with_name(f"{self.path.name}.{os.getpid()}.{threading.get_ident()}")
        temporary_path.write_text(f"{offset_ms}\n")
        temporary_path.replace(self.path)
