"""Running calls concurrently."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def race[Result](*functions: Callable[[], Result]) -> list[Result]:
    """Start `functions` simultaneously, one thread each, and return their results in argument order.

    If any of them raises, the first exception in argument order is raised after all have finished.
    """
    if not functions:
        return []
    barrier = threading.Barrier(len(functions))

    def call_after_barrier(function: Callable[[], Result]) -> Result:
        barrier.wait()
        return function()

    with ThreadPoolExecutor(len(functions)) as executor:
        return list(executor.map(call_after_barrier, functions))
