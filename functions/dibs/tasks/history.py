"""The history of a task, also after its deletion."""

from collections.abc import Mapping
from typing import Any

from dibs.claims.history import HistorySource, get_history_page
from dibs.core.errors import ForbiddenError
from dibs.core.local_days import LocalDays
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.membership import require_member
from dibs.groups.records import MEMBERSHIPS
from dibs.runtime.context import RequestContext
from dibs.tasks import models
from dibs.tasks.records import DELETED_TASKS, TASKS
from dibs.tasks.repository import create_repository, parse_task


def get_history(context: RequestContext, arguments: models.GetHistory) -> models.HistoryResult:
    """The periods that have a day from `from` to `to` (at most 366 days), up to the running one.

    They are oldest first and never overlap. `cursor` is null unless the reply would exceed 4 MB.
    """

    def read_page(transaction: Transaction) -> models.HistoryResult:
        data = read_task_or_tombstone(transaction, context.uid, arguments.task_id)
        return {
            **get_history_page(create_history_source(transaction, arguments.task_id, data), arguments),
            "title": data["title"],
            "subject": data.get("subject"),
            "instructions": data.get("instructions"),
            "schedule": data.get("schedule"),
            "deleted": "deletedAt" in data,
        }

    return run_transaction(context.store, read_page)


def read_task_or_tombstone(transaction: Transaction, uid: str, task_id: str) -> Mapping[str, Any]:
    """The document in `/tasks` or `/deletedTasks`, if `uid` is a member of its group."""
    paths = transaction.get_path(TASKS, task_id), transaction.get_path(DELETED_TASKS, task_id)
    transaction.prefetch_documents(*paths, transaction.get_path(MEMBERSHIPS, uid))
    data = transaction.get_unguarded(paths[0]) or transaction.get_unguarded(paths[1])
    if data is None:
        raise ForbiddenError
    require_member(transaction, uid, data["groupId"])
    return data


def create_history_source(transaction: Transaction, task_id: str, data: Mapping[str, Any]) -> HistorySource:
    return HistorySource(
        repository=create_repository(transaction, task_id),
        state=None if "deletedAt" in data else parse_task(task_id, data).state,
        created_at=data["createdAt"],
        days=LocalDays(data["timeZone"], data["dayStartsAt"]),
    )
