"""Finds the tasks whose reminder is due, and sends each reminder once."""

from dibs.firestore.batches import paginate_query, read_with_retries, run_batch_transaction
from dibs.firestore.paths import get_document_id
from dibs.firestore.query import Query
from dibs.firestore.transaction import Transaction
from dibs.runtime.fanout import SHARDS, publish_batches
from dibs.runtime.feature import Backend
from dibs.tasks.events import enqueue_reminder
from dibs.tasks.records import TASKS
from dibs.tasks.reminder_rules import add_reminder_key, find_next_reminder
from dibs.tasks.repository import parse_task, write_task

TOPIC = "dibs-reminders"
_TASKS_PER_MESSAGE = 100

DUE_TASKS_QUERY = Query(
    TASKS, (("shard", "in"), ("nextReminderAt", "<=")), order_by="nextReminderAt", fields=("nextReminderAt",)
)


def send_reminders(backend: Backend) -> int:
    """Publishes the due tasks. They stay due until reminded, so the next run covers a lost message."""
    store = backend.store
    pages = paginate_query(
        store, DUE_TASKS_QUERY, SHARDS, store.get_time_ms(), page_size=20 * _TASKS_PER_MESSAGE
    )
    return publish_batches(
        backend, "remindTasks", ([task.id for task in page] for page in pages), _TASKS_PER_MESSAGE
    )


def remind_tasks(backend: Backend, task_ids: list[str]) -> None:
    """Safe to run twice or concurrently: the commit that enqueues a reminder also marks it as sent."""
    store = backend.store
    snapshots = read_with_retries(store, (store.get_path(TASKS, task_id) for task_id in task_ids))
    run_batch_transaction(store, snapshots, _remind_task)


def _remind_task(transaction: Transaction, path: str) -> None:
    data = transaction.get_unguarded(path)
    if data is None or data["nextReminderAt"] is None or data["nextReminderAt"] > transaction.now:
        return
    loaded = parse_task(get_document_id(path), data)
    reminder = find_next_reminder(loaded.task, loaded.state, transaction.now)
    changes = {}
    if reminder and reminder.at <= transaction.now:
        enqueue_reminder(transaction, loaded, reminder)
        changes["remindedFor"] = add_reminder_key(loaded.task, reminder)
    write_task(transaction, loaded, loaded.state, changes)
