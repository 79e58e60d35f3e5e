"""Calls an instance, and measures each call."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bench.latency_proxy import LatencyProxy
from bench.launcher import Instance
from dibs.testing import CallError, User, call_function

_TIMEOUT_SECONDS = 600
_MEMORY_SAMPLE_INTERVAL_SECONDS = 0.02


@dataclass(frozen=True)
class Sample:
    result: Any  # a `CallError` if the call failed
    seconds: float
    # The proxy counts all traffic, so these two are valid only if no other call was in progress.
    round_trip_count: int
    read_bytes: int

    def require_status(self, expected_status: str) -> Sample:
        if self.result["status"] != expected_status:
            raise RuntimeError(f"Expected status {expected_status}, but the result is {self.result}.")
        return self


@dataclass
class MemoryUsage:
    peak_bytes: int = 0

    def __str__(self) -> str:
        return f"{self.peak_bytes / 1e6:.0f} MB"


@dataclass(frozen=True)
class MeasuringClient:
    instance: Instance
    proxy: LatencyProxy

    def call_operation(self, user: User, name: str, /, **arguments: object) -> Sample:
        return _require_success(name, self.try_operation(user, name, **arguments))

    def try_operation(self, user: User, name: str, /, **arguments: object) -> Sample:
        """Like `call_operation`, but returns a `CallError` as the result instead of raising."""
        return self._measure_call(f"api/{name}", arguments, user.token)

    def run_job(self, name: str, *arguments: object) -> Sample:
        return _require_success(name, self._measure_call(f"jobs/{name}", arguments, None))

    @contextmanager
    def monitor_memory(self) -> Iterator[MemoryUsage]:
        """Samples the worker's resident set size during the block."""
        (worker,) = self.instance.process.children()
        usage, stop_event = MemoryUsage(worker.memory_info().rss), threading.Event()

        def sample_memory() -> None:
            while not stop_event.wait(_MEMORY_SAMPLE_INTERVAL_SECONDS):
                usage.peak_bytes = max(usage.peak_bytes, worker.memory_info().rss)

        thread = threading.Thread(target=sample_memory)
        thread.start()
        try:
            yield usage
        finally:
            stop_event.set()
            thread.join()

    def _measure_call(self, path: str, arguments: object, token: str | None) -> Sample:
        rpc_counter, byte_counter = self.proxy.rpc_counter, self.proxy.response_byte_counter
        initial_rpc_count, initial_bytes, start_time = (
            rpc_counter.value,
            byte_counter.value,
            time.perf_counter(),
        )
        try:
            result = call_function(
                self.instance.get_url(path), arguments, token=token, timeout_seconds=_TIMEOUT_SECONDS
            )
        except CallError as error:
            result = error
        seconds = time.perf_counter() - start_time
        return Sample(
            result, seconds, rpc_counter.value - initial_rpc_count, byte_counter.value - initial_bytes
        )


def _require_success(name: str, sample: Sample) -> Sample:
    if isinstance(sample.result, CallError):
        raise RuntimeError(f"{name} failed. See .dibs/bench.log.") from sample.result
    return sample
