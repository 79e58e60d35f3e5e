"""The emulators, the latency proxy and the instances that the backend sections share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from bench.client import MeasuringClient
from bench.fixtures import DataFactory
from bench.latency_proxy import LatencyProxy, start_latency_proxy
from bench.launcher import BACKEND_EMULATORS, ROOT_DIRECTORY, start_instance
from bench.sizes import Sizes
from dibs.testing import Emulators, start_emulators

_LOG_PATH = ROOT_DIRECTORY / ".dibs/bench.log"


@dataclass(frozen=True)
class BenchmarkContext:
    emulators: Emulators
    proxy: LatencyProxy
    data: DataFactory
    sizes: Sizes

    def start_dibs(self, firestore_host: str | None = None) -> AbstractContextManager[MeasuringClient]:
        return self.start_function("bench/servers/optimistic.py", "handle_request", firestore_host)

    def start_baseline(self, firestore_host: str | None = None) -> AbstractContextManager[MeasuringClient]:
        return self.start_function("bench/servers/baseline.py", "handle_request", firestore_host)

    @contextmanager
    def start_function(
        self, source: str, target: str, firestore_host: str | None = None
    ) -> Iterator[MeasuringClient]:
        """`firestore_host` defaults to the latency proxy."""
        with start_instance(
            source, target, firestore_host=firestore_host or self.proxy.host, log_path=_LOG_PATH
        ) as instance:
            instance.wait_until_listening()
            yield MeasuringClient(instance, self.proxy)


@contextmanager
def start_context(sizes: Sizes) -> Iterator[BenchmarkContext]:
    _LOG_PATH.unlink(missing_ok=True)
    with (
        start_emulators(ROOT_DIRECTORY, only=BACKEND_EMULATORS) as emulators,
        start_latency_proxy(emulators.get_host("firestore")) as proxy,
    ):
        yield BenchmarkContext(emulators, proxy, DataFactory(emulators), sizes)
