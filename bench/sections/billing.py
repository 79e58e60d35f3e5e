"""The document reads and writes that Firestore bills, in a group of four in which everyone has a device."""

from datetime import timedelta
from typing import Any

from bench.billing_proxy import BillingProxy, start_billing_proxy
from bench.client import MeasuringClient
from bench.context import BenchmarkContext
from bench.report import Table
from dibs.core.clock import DAY_MS, to_datetime
from dibs.core.ids import generate_id
from dibs.runtime.feature import DocumentCreatedJob


def measure_billing(context: BenchmarkContext) -> Table:
    counts = []
    with start_billing_proxy(context.emulators.get_host("firestore")) as proxy:
        for start_client in (context.start_dibs, context.start_baseline):
            with start_client(proxy.host) as client:
                counts.append(_count_operations(context, client, proxy))
    dibs_counts, baseline_counts = counts
    table = Table(("Operation", "Dibs reads", "Dibs writes", "Baseline reads", "Baseline writes"))
    for name in dibs_counts:
        table.add_row(name, *dibs_counts[name], *baseline_counts[name])
    return table


def _count_operations(
    context: BenchmarkContext, client: MeasuringClient, proxy: BillingProxy
) -> dict[str, tuple[int, int]]:
    """Returns the read count and the write count of each row."""
    data, counts = context.data, {}
    group_id, users = data.create_group(4)
    owner, member = users[:2]
    for user in users:
        data.call_operation(user, "registerDevice", fid=generate_id())
        # A push in quiet hours costs more, which would make the counts depend on the time of day.
        data.call_operation(user, "updateNotificationSettings", quietHours={"from": "00:00", "to": "00:00"})
    task_id, *_ = [data.create_task(group_id, owner, 7, remindAt="19:00") for _ in range(3)]
    document_id, note_id = data.create_document(group_id, owner), generate_id()
    data.write_documents([(f"notes/{note_id}", {"text": ""})])
    # The instance reads the ticket key during its first calls.
    for _ in range(2):
        client.call_operation(owner, "acquireLock", docId=data.create_document(group_id, owner))

    def count_call(
        row: str, operation: str, expected_status: str | None = None, /, **arguments: object
    ) -> Any:
        proxy.reset_counts()
        sample = client.call_operation(member, operation, **arguments)
        counts[row] = proxy.read_count, proxy.write_count
        return sample.require_status(expected_status).result if expected_status else sample.result

    lock = {"docId": document_id, "lockId": generate_id()}
    result = count_call("Winning acquire", "acquireLock", "acquired", **lock)
    count_call("Losing acquire", "acquireLock", "held", docId=document_id, lockId=generate_id())
    result = count_call(
        "Renewal, `dibs.Documents`", "renewLock", "renewed", **lock, ticket=result.get("ticket")
    )
    note_lock = {"docId": note_id, "lockId": generate_id()}
    client.call_operation(member, "acquireLockNote", **note_lock)
    count_call("Renewal, `dibs.Locks` with no related document", "renewLockNote", "renewed", **note_lock)
    draft = {"docId": document_id, "draftId": generate_id(), "title": "Notes", "baseVersion": 1}
    count_call("First upload of a draft", "saveDraft", **draft, sequence=1, content="T")
    count_call("Later upload of a draft", "saveDraft", **draft, sequence=2, content="Te")
    save = {"saveId": generate_id(), "baseVersion": 1, "content": "Text", "ticket": result.get("ticket")}
    count_call("Save", "saveDocument", "saved", **lock, **save)

    tap = {"taskId": task_id, "tapId": generate_id()}
    count_call("Winning tap", "checkTask", "checked", **tap)
    _run_triggers(context, client, proxy)
    counts["Winning tap, with inbox and push for three"] = proxy.read_count, proxy.write_count
    count_call("Losing tap", "checkTask", "already_done", taskId=task_id, tapId=generate_id())
    count_call("`undoCheck`", "undoCheck", "undone", **tap)
    now = data.store.get_time_ms()
    count_call(
        "`logCheck`, 30 days ago",
        "logCheck",
        "checked",
        taskId=task_id,
        tapId=generate_id(),
        tappedAt=now - 30 * DAY_MS,
    )
    count_call("`getAgenda`, 3 tasks", "getAgenda", groupId=group_id)
    today = to_datetime(now).date()
    count_call(
        "`getHistory`, a week",
        "getHistory",
        taskId=task_id,
        **{"from": str(today - timedelta(6)), "to": str(today)},
    )
    return counts


def _run_triggers(context: BenchmarkContext, client: MeasuringClient, proxy: BillingProxy) -> None:
    """Runs the Firestore triggers of the documents written since the counts were reset."""
    for path in list(proxy.updated_paths):
        for name, job in context.data.backend.jobs.items():
            if isinstance(job, DocumentCreatedJob) and path.startswith(f"{job.collection.name}/"):
                client.run_job(name, path)
