"""The time from starting an instance to its responses."""

import compileall
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from py_compile import PycInvalidationMode
from statistics import median

from bench.client import MeasuringClient
from bench.context import BenchmarkContext
from bench.launcher import ROOT_DIRECTORY
from bench.report import Table, format_speedup
from bench.sampling import sample_alternately
from dibs.core.ids import generate_id

_MAIN_SOURCE = "functions/main.py"


def measure_cold_starts(context: BenchmarkContext) -> Table:
    # The predeploy hook in firebase.json does the same.
    compileall.compile_dir(
        ROOT_DIRECTORY / "functions/dibs", quiet=1, invalidation_mode=PycInvalidationMode.CHECKED_HASH
    )
    data = context.data
    group_id, (owner,) = data.create_group(1)
    locked_document_id = data.create_document(group_id, owner)
    # With the lock held, `acquireLock` makes one read and no write, like the bare function.
    data.call_operation(owner, "acquireLock", docId=locked_document_id)

    def measure_first_call(source: str, target: str) -> float:
        start_time = time.perf_counter()
        with context.start_function(source, target) as client:
            client.call_operation(owner, "acquireLock", docId=locked_document_id)
            return time.perf_counter() - start_time

    def measure_visit(*, uses_dispatcher: bool) -> float:
        task_id = data.create_task(group_id, owner)
        lock = {"docId": data.create_document(group_id, owner), "lockId": generate_id()}
        clients: dict[str, MeasuringClient] = {}
        with ExitStack() as stack:

            def call_operation(name: str, expected_status: str | None, **arguments: object) -> str | None:
                source, target = (
                    (_MAIN_SOURCE, "api") if uses_dispatcher else ("bench/servers/standalone.py", name)
                )
                if target not in clients:
                    clients[target] = stack.enter_context(context.start_function(source, target))
                sample = clients[target].call_operation(owner, name, **arguments)
                if expected_status:
                    sample.require_status(expected_status)
                ticket: str | None = sample.result.get("ticket")
                return ticket

            start_time = time.perf_counter()
            call_operation("getAgenda", None, groupId=group_id)
            call_operation("checkTask", "checked", taskId=task_id, tapId=generate_id())
            ticket = call_operation("acquireLock", "acquired", **lock)
            call_operation(
                "saveDocument",
                "saved",
                **lock,
                saveId=generate_id(),
                baseVersion=1,
                content="Text",
                ticket=ticket,
            )
            return time.perf_counter() - start_time

    table = Table(("Measurement", "Reference", "Dibs", "Reference time", "Speedup"))

    def add_comparison(name: str, reference_name: str, *samplers: Callable[[], float]) -> None:
        durations = map(median, sample_alternately(context.sizes.cold_start_rounds, *samplers))
        table.add_row(name, reference_name, *format_speedup(*durations))

    add_comparison(
        "First response",
        "A bare function",
        partial(measure_first_call, _MAIN_SOURCE, "api"),
        partial(measure_first_call, "bench/servers/bare.py", "read_document"),
    )
    add_comparison(
        "Visit to an idle deployment",
        "A function for each operation",
        partial(measure_visit, uses_dispatcher=True),
        partial(measure_visit, uses_dispatcher=False),
    )
    return table
