"""Runs work that outlives the request that started it: delayed duplicates, late commits and triggers."""

import threading
from collections.abc import Callable


class BackgroundThreads:
    def __init__(self) -> None:
        self._condition = threading.Condition()
        self._running_count = 0
        self._errors: list[Exception] = []

    def start_thread(self, callback: Callable[[], object]) -> None:
        with self._condition:
            self._running_count += 1
        threading.Thread(target=self._run_callback, args=(callback,), daemon=True).start()

    def wait_until_idle(self) -> None:
        """Also waits for threads that those threads start. Raises the first error of any callback."""
        with self._condition:
            self._condition.wait_for(lambda: not self._running_count or self._errors)
        if self._errors:
            raise self._errors[0]

    def _run_callback(self, callback: Callable[[], object]) -> None:
        try:
            callback()
        except Exception as error:  # noqa: BLE001 - `wait_until_idle` raises it
            self._errors.append(error)
        with self._condition:
            self._running_count -= 1
            self._condition.notify_all()
