"""Advances the clock by operation count, so that a run covers the same simulated time on any machine."""

import threading
from collections.abc import Callable

from torture.clock import SharedClock

OPERATIONS_PER_CLOCK_STEP = 60


class OperationLimitError(Exception):
    """The run has started its last operation."""


class OperationCounter:
    def __init__(self, clock: SharedClock, limit: int) -> None:
        self.clock = clock
        self.started_count = 0
        self._limit = limit
        self._condition = threading.Condition()

    def start_operation(self) -> None:
        with self._condition:
            if self.started_count >= self._limit:
                self._condition.notify_all()
                raise OperationLimitError
            self.started_count += 1
            if self.started_count % OPERATIONS_PER_CLOCK_STEP == 0:
                self.clock.advance_time()
                self._condition.notify_all()

    def stop_operations(self) -> None:
        with self._condition:
            self._limit = self.started_count
            self._condition.notify_all()

    def run_on_each_step(self, callback: Callable[[], None]) -> None:
        """Calls `callback` now and after each clock step, until the limit is reached."""
        while self.started_count < self._limit:
            callback()
            with self._condition:
                if self.started_count < self._limit:
                    self._condition.wait()
