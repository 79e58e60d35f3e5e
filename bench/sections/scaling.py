"""The time and memory of jobs whose work grows with the data. Each measurement uses a new instance."""

import json
from collections.abc import Callable
from functools import partial
from zoneinfo import ZoneInfo

from google.cloud.pubsub_v1 import PublisherClient, SubscriberClient

from bench.client import MeasuringClient, Sample
from bench.context import BenchmarkContext
from bench.fixtures import TIME_ZONE, DataFactory
from bench.report import Table, format_duration, format_speedup
from dibs.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, to_datetime
from dibs.core.ids import generate_id
from dibs.runtime.fanout import get_shard

_TOPIC_ID = "dibs-api-jobs"

type BulkJob = Callable[[MeasuringClient], list[Sample]]


def measure_cleanup(context: BenchmarkContext) -> Table:
    table = Table(("Expired locks", "Dibs", "Unconditional batch", "Speedup", "Dibs memory", "Batch memory"))
    for lock_count in (context.sizes.bulk_item_count, 10 * context.sizes.bulk_item_count):
        durations, memory_usages = [], []
        for start_client in (context.start_dibs, context.start_baseline):
            context.data.clear_database()
            with start_client() as client:
                client.run_job("cleanupExpiredLocks")  # opens the connection
                _create_expired_locks(context.data, lock_count)
                with client.monitor_memory() as memory_usage:
                    sample = client.run_job("cleanupExpiredLocks")
            if sample.result != lock_count:
                raise RuntimeError(f"cleanupExpiredLocks cleared {sample.result} of {lock_count} locks.")
            durations.append(sample.seconds)
            memory_usages.append(memory_usage)
        table.add_row(f"{lock_count:,}", *format_speedup(*durations), *memory_usages)
    return table


def measure_scaling(context: BenchmarkContext) -> Table:
    data, small_count = context.data, context.sizes.bulk_item_count
    table = Table(("Job", "Time", "Time per item", "Bytes read per item", "Memory"))

    def measure_job(name: str, item_count: int, run_job: BulkJob) -> None:
        with context.start_dibs() as client:
            client.run_job("cleanupExpiredLocks")  # opens the connection
            with client.monitor_memory() as memory_usage:
                samples = run_job(client)
        seconds, read_bytes = (
            sum(sample.seconds for sample in samples),
            sum(sample.read_bytes for sample in samples),
        )
        per_item = f"{seconds / item_count * 1000:.2f} ms", f"{read_bytes / item_count:,.0f}"
        table.add_row(name, format_duration(seconds), *per_item, memory_usage)

    topic = PublisherClient().create_topic(name=f"projects/{data.store.project}/topics/{_TOPIC_ID}")
    subscription = f"projects/{data.store.project}/subscriptions/bench"
    SubscriberClient().create_subscription(name=subscription, topic=topic.name)
    for due_count, idle_count in ((small_count, 0), (small_count, 9 * small_count), (10 * small_count, 0)):
        _create_tasks(data, due_count, idle_count)
        name = f"Reminders, {due_count:,} of {due_count + idle_count:,} tasks due"
        measure_job(name, due_count, partial(_send_reminders, subscription, due_count))
    for row_count in (small_count, 10 * small_count):
        measure_job(f"Export, {row_count:,} rows", row_count, _prepare_export(data, row_count))
    return table


def _create_expired_locks(data: DataFactory, lock_count: int) -> None:
    renewed_at = to_datetime(data.store.get_time_ms() - HOUR_MS)
    locks = {
        generate_id(): {"editingBy": generate_id(), "editingByName": "Editor", "editingAt": renewed_at}
        for _ in range(lock_count)
    }
    data.write_documents((f"documents/{key}", lock | {"content": "x" * 500}) for key, lock in locks.items())
    data.write_documents((f"documentSummaries/{key}", lock) for key, lock in locks.items())


def _create_tasks(data: DataFactory, due_count: int, idle_count: int) -> None:
    data.clear_database()
    group_id, (owner,) = data.create_group(1)
    now = data.store.get_time_ms()
    day_start, reminder_time = (
        f"{to_datetime(now - offset_ms).astimezone(ZoneInfo(TIME_ZONE)):%H:%M}"
        for offset_ms in (12 * HOUR_MS, MINUTE_MS)
    )
    data.call_operation(owner, "updateGroup", groupId=group_id, dayStartsAt=day_start)
    template_id = data.create_task(group_id, owner, 7, remindAt=reminder_time)
    task = data.read_document(f"tasks/{template_id}")
    data.call_operation(owner, "deleteTask", taskId=template_id)
    for count, overrides in ((due_count, {}), (idle_count, {"nextReminderAt": now + DAY_MS})):
        task_ids = [generate_id() for _ in range(count)]
        data.write_documents(
            (f"tasks/{task_id}", task | overrides | {"shard": get_shard(task_id)}) for task_id in task_ids
        )


def _send_reminders(subscription: str, due_count: int, client: MeasuringClient) -> list[Sample]:
    """Runs the scheduled job, and then each of its messages in sequence on the same instance."""
    samples, subscriber = [client.run_job("sendReminders")], SubscriberClient()
    remaining_count = published_count = samples[0].result
    while remaining_count:
        for delivery in subscriber.pull(subscription=subscription, max_messages=1).received_messages:
            subscriber.acknowledge(subscription=subscription, ack_ids=[delivery.ack_id])
            task_ids = json.loads(delivery.message.data)
            samples.append(client.run_job("remindTasks", task_ids))
            remaining_count -= len(task_ids)
    if published_count != due_count or client.run_job("sendReminders").result:
        raise RuntimeError(
            f"sendReminders published {published_count} of {due_count} tasks, or left some due."
        )
    return samples


def _prepare_export(data: DataFactory, row_count: int) -> BulkJob:
    data.clear_database()
    group_id, (owner,) = data.create_group(1)
    for _ in range(4):
        data.create_task(group_id, owner, row_count // 4)
    arguments = {"groupId": group_id, "from": "2000-01-01", "to": "2999-01-01"}

    def export_history(client: MeasuringClient) -> list[Sample]:
        pages = [client.call_operation(owner, "exportHistory", **arguments)]
        while cursor := pages[-1].result["cursor"]:
            pages.append(client.call_operation(owner, "exportHistory", **arguments, cursor=cursor))
        if (line_count := sum(page.result["csv"].count("\n") for page in pages)) != row_count + 1:
            raise RuntimeError(f"The export has {line_count} lines, not {row_count + 1}.")
        return pages

    return export_history
