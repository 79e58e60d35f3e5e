"""The simulated clock of a run, shared between processes through a memory-mapped offset.

It runs at real speed between steps, so a skew of a few seconds affects the results.
"""

import mmap
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from torture.history import MINUTE_MS, Timestamp

# Two days before daylight saving time starts in New York.
START_TIME_MS = int(datetime(2027, 3, 12, 12, tzinfo=UTC).timestamp()) * 1000
# A lock's TTL is exactly three steps, so locks expire in the range where the instances' clocks disagree.
STEP_MS = 10 * MINUTE_MS


class SharedClock:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("r+b") as file:
            self._offset_ms = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")

    @classmethod
    def create_file(cls, path: Path) -> Self:
        path.write_bytes(bytes(8))
        clock = cls(path)
        clock._offset_ms[0] = START_TIME_MS - clock.get_time_ms()
        return clock

    def get_time_ms(self) -> int:
        return time.monotonic_ns() // 1_000_000 + self._offset_ms[0]

    def get_timestamp(self) -> Timestamp:
        return Timestamp(time.monotonic_ns(), self.get_time_ms())

    def advance_time(self, duration_ms: int = STEP_MS) -> None:
        self._offset_ms[0] += duration_ms
