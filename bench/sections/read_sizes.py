"""The bytes that calls read from Firestore, which must not depend on a document's or a history's size."""

from collections.abc import Callable
from functools import partial
from statistics import median

from bench.context import BenchmarkContext
from bench.fixtures import TIME_ZONE
from bench.report import Table, format_ratio
from bench.sampling import sample_alternately
from dibs.core.ids import generate_id

_ROUND_COUNT = 3


def measure_read_sizes(context: BenchmarkContext) -> Table:
    data, history_days = context.data, context.sizes.history_days
    small_group_id, (owner,) = data.create_group(1)
    large_group_id = data.call_operation(
        owner, "createGroup", name="Home", timeZone=TIME_ZONE, memberName="Owner"
    )["groupId"]
    document_ids = [data.create_document(small_group_id, owner, content) for content in ("", "x" * 700_000)]
    task_ids = [
        data.create_task(small_group_id, owner, 7),
        data.create_task(large_group_id, owner, history_days),
    ]
    table = Table(("Bytes read by", "Inputs", "Small", "Large", "Ratio"))

    def add_comparison(name: str, inputs: str, count_bytes: Callable[[str], float], ids: list[str]) -> None:
        samplers = (partial(count_bytes, resource_id) for resource_id in ids)
        small_bytes, large_bytes = map(median, sample_alternately(_ROUND_COUNT, *samplers))
        table.add_row(
            name,
            inputs,
            f"{small_bytes:,.0f}",
            f"{large_bytes:,.0f}",
            format_ratio(large_bytes / small_bytes),
        )

    with context.start_dibs() as client:

        def count_lock_bytes(document_id: str) -> int:
            lock = {"docId": document_id, "lockId": generate_id()}
            operations = ("acquireLock", "renewLock", "releaseLock")
            return sum(client.call_operation(owner, name, **lock).read_bytes for name in operations)

        def count_tap_bytes(task_id: str) -> int:
            tap = {"taskId": task_id, "tapId": generate_id()}
            sample = client.call_operation(owner, "checkTask", **tap).require_status("checked")
            data.call_operation(owner, "undoCheck", **tap)
            return sample.read_bytes

        def count_agenda_bytes(group_id: str) -> int:
            return client.call_operation(owner, "getAgenda", groupId=group_id).read_bytes

        histories = f"7 and {history_days:,} days of history"
        add_comparison("Acquire, renew and release", "0 and 700 kB of text", count_lock_bytes, document_ids)
        add_comparison("`checkTask`", histories, count_tap_bytes, task_ids)
        add_comparison("`getAgenda`", histories, count_agenda_bytes, [small_group_id, large_group_id])
    return table
