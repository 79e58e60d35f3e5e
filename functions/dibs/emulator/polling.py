"""Polling for a condition."""

import time
from collections.abc import Callable


def wait_until[Value](
    condition: Callable[[], Value | None], timeout_seconds: float = 30, interval_seconds: float = 0.05
) -> Value:
    """Call `condition` until it returns a truthy value, and return that value.

    Raises TimeoutError after `timeout_seconds`.
    """
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The condition still returned {value!r} after {timeout_seconds} seconds.")
        time.sleep(interval_seconds)
    return value
