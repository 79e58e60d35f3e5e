"""Tail latency and errors when many callers race for one lock or one period."""

from functools import partial

from bench.client import MeasuringClient, Sample
from bench.context import BenchmarkContext
from bench.report import Table, format_duration
from bench.sampling import get_percentile
from dibs.core.ids import generate_id
from dibs.testing import CallError, race

_CALLER_COUNT = 32
_BASELINE_RACE_COUNT = 1  # each takes about 10 seconds


def measure_contention(context: BenchmarkContext) -> Table:
    data = context.data
    group_id, users = data.create_group(_CALLER_COUNT)

    def run_race(client: MeasuringClient, operation: str) -> list[Sample]:
        if operation == "acquireLock":
            document_id = data.create_document(group_id, users[0])
            calls = [partial(client.try_operation, user, operation, docId=document_id) for user in users]
        else:
            task_id = data.create_task(group_id, users[0])
            calls = [
                partial(client.try_operation, user, operation, taskId=task_id, tapId=generate_id())
                for user in users
            ]
        samples = race(*calls)
        statuses = [sample.result["status"] for sample in samples if not isinstance(sample.result, CallError)]
        if (winner_count := statuses.count("acquired") + statuses.count("checked")) > 1:
            raise RuntimeError(f"A race of {operation} had {winner_count} winners.")
        return samples

    cells: dict[str, list[str]] = {"acquireLock": [], "checkTask": []}
    for start_client, race_count in (
        (context.start_dibs, context.sizes.race_count),
        (context.start_baseline, _BASELINE_RACE_COUNT),
    ):
        with start_client() as client:
            # Starts the worker's threads.
            race(*[partial(client.call_operation, user, "getAgenda", groupId=group_id) for user in users])
            for operation, row in cells.items():
                samples = [sample for _ in range(race_count) for sample in run_race(client, operation)]
                error_count = sum(isinstance(sample.result, CallError) for sample in samples)
                p99_seconds = get_percentile((sample.seconds for sample in samples), 99)
                row += [format_duration(p99_seconds), f"{error_count} of {len(samples):,}"]
    header = (
        f"{_CALLER_COUNT} concurrent callers",
        "Dibs p99",
        "Dibs errors",
        "Baseline p99",
        "Baseline errors",
    )
    return Table(header, [(f"`{operation}`", *row) for operation, row in cells.items()])
