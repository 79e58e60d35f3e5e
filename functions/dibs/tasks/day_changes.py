"""Changes the time zone or the day start of a group's tasks."""

from collections.abc import Callable
from functools import partial

from google.cloud.firestore_v1 import ArrayUnion

from dibs.core.ids import generate_id
from dibs.core.local_days import LocalDays
from dibs.firestore.batches import read_with_retries, run_batch_transaction
from dibs.firestore.paths import get_document_id
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction
from dibs.groups.membership import get_local_days
from dibs.groups.records import Group
from dibs.tasks.records import TASKS, DayChange
from dibs.tasks.repository import parse_task, write_task

_FIELDS = ("openPeriod",)


def change_local_days(transaction: Transaction, group: Group, updated_group: Group) -> Callable[[], None]:
    """Returns a function for after the commit, which updates each `openPeriod` that the clients display."""
    # Creating or deleting a task writes the group, so `taskIds` is current if this commits.
    paths = [transaction.get_path(TASKS, task_id) for task_id in group["taskIds"]]
    transaction.prefetch_documents(*paths, fields=_FIELDS)
    open_paths = []
    for path in paths:
        # The write would recreate part of a task that was deleted outside Dibs.
        if (data := transaction.get_unguarded(path, _FIELDS)) is not None:
            _write_day_change(transaction, path, get_local_days(group), get_local_days(updated_group))
            if data.get("openPeriod"):
                open_paths.append(path)
    return partial(_apply_day_changes, transaction.store, open_paths)


def _write_day_change(transaction: Transaction, path: str, old_days: LocalDays, new_days: LocalDays) -> None:
    """Records a new zone or day start with no precondition, so that concurrent taps cannot fail it.

    Every other write of the task first applies the change with `parse_task`, and so on the checks that stood
    when it was made. The task is marked as due, so that the next reminder run does this at the latest.
    """
    change = DayChange(
        id=generate_id(), at=transaction.now, timeZone=old_days.time_zone, dayStartsAt=old_days.starts_at
    )
    fields = {
        "timeZone": new_days.time_zone,
        "dayStartsAt": new_days.starts_at,
        "dayChanges": ArrayUnion([change]),
        "agendaId": change["id"],
        "nextReminderAt": transaction.now,
    }
    transaction.write_unconditionally(path, fields)


def _apply_day_changes(store: Store, paths: list[str]) -> None:
    def rewrite_task(transaction: Transaction, path: str) -> None:
        if (data := transaction.get_unguarded(path)) and "dayChanges" in data:
            loaded = parse_task(get_document_id(path), data)
            write_task(transaction, loaded, loaded.state, {})

    if paths:
        run_batch_transaction(store, read_with_retries(store, paths), rewrite_task)
