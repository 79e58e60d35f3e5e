"""The latency of the calls that users wait for, with one caller at a time."""

from collections.abc import Callable
from functools import partial
from statistics import median

from bench.client import MeasuringClient, Sample
from bench.context import BenchmarkContext
from bench.fixtures import generate_text
from bench.report import Table, format_speedup
from bench.sampling import sample_alternately
from dibs.core.ids import generate_id
from dibs.testing import User

type Scenario = Callable[[MeasuringClient], list[Sample]]


def run_edit_cycle(client: MeasuringClient, user: User, document_id: str, content: str) -> list[Sample]:
    lock = {"docId": document_id, "lockId": generate_id()}
    acquire = client.call_operation(user, "acquireLock", **lock).require_status("acquired")
    renewal = client.call_operation(user, "renewLock", **lock, ticket=acquire.result.get("ticket"))
    save = client.call_operation(
        user,
        "saveDocument",
        **lock,
        content=content,
        saveId=generate_id(),
        baseVersion=acquire.result["version"],
        ticket=renewal.result.get("ticket"),
    )
    return [acquire, renewal.require_status("renewed"), save.require_status("saved")]


def measure_latency(context: BenchmarkContext) -> Table:
    table = Table(("Operation", "Dibs", "Baseline", "Speedup", "Round trips: Dibs, baseline"))
    with context.start_dibs() as dibs_client, context.start_baseline() as baseline_client:
        for name, scenario in _create_scenarios(context).items():
            results = sample_alternately(
                context.sizes.latency_rounds,
                partial(scenario, dibs_client),
                partial(scenario, baseline_client),
            )
            durations = (median(sum(sample.seconds for sample in run) for run in runs) for runs in results)
            round_trip_counts = (
                median(sum(sample.round_trip_count for sample in run) for run in runs) for runs in results
            )
            table.add_row(name, *format_speedup(*durations), "{:g}, {:g}".format(*round_trip_counts))
    return table


def _create_scenarios(context: BenchmarkContext) -> dict[str, Scenario]:
    data = context.data
    group_id, (owner, member) = data.create_group(2)
    locked_document_id, done_task_id = (
        data.create_document(group_id, owner),
        data.create_task(group_id, owner, 7),
    )
    data.call_operation(owner, "acquireLock", docId=locked_document_id)
    data.call_operation(owner, "checkTask", taskId=done_task_id, tapId=generate_id())
    open_task_id = data.create_task(group_id, owner, 7, remindAt="19:00")

    def create_edit_scenario(size_bytes: int) -> Scenario:
        text = generate_text(size_bytes)
        document_id = data.create_document(group_id, owner, text)
        return lambda client: run_edit_cycle(client, member, document_id, text + generate_id())

    def acquire_lock(document_id: str, expected_status: str, client: MeasuringClient) -> list[Sample]:
        return [
            client.call_operation(member, "acquireLock", docId=document_id).require_status(expected_status)
        ]

    def check_task(task_id: str, expected_status: str, client: MeasuringClient) -> list[Sample]:
        sample = client.call_operation(member, "checkTask", taskId=task_id, tapId=generate_id())
        if sample.require_status(expected_status).result["status"] == "checked":
            data.call_operation(owner, "undoCheck", taskId=task_id, tapId=sample.result["check"]["tapId"])
        return [sample]

    return {
        "Edit cycle, 2 kB": create_edit_scenario(2_000),
        "Edit cycle, 700 kB": create_edit_scenario(700_000),
        "Winning acquire": lambda client: acquire_lock(
            data.create_document(group_id, owner), "acquired", client
        ),
        "Losing acquire": partial(acquire_lock, locked_document_id, "held"),
        "Winning tap": partial(check_task, open_task_id, "checked"),
        "Losing tap": partial(check_task, done_task_id, "already_done"),
    }
