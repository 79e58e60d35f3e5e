"""The operations that change a task's settings."""

from collections.abc import Mapping
from typing import Any

from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.core.ids import generate_id
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.membership import require_group
from dibs.groups.records import MEMBERSHIPS, Group
from dibs.runtime.context import RequestContext
from dibs.runtime.operations import Done
from dibs.runtime.quotas import consume_quota, get_usage_path
from dibs.tasks import models
from dibs.tasks.events import enqueue_low_stock
from dibs.tasks.records import ACT_QUOTA, TASKS
from dibs.tasks.repository import LoadedTask, require_task, write_task
from dibs.tasks.settings import apply_changes, parse_changes
from dibs.tasks.stock import crosses_warning


def update_task(context: RequestContext, arguments: models.UpdateTask) -> Done:
    """Changes the given settings. A `schedule` is replaced whole, except for an omitted `startDate`."""

    def write_changes(transaction: Transaction) -> None:
        _prefetch_tasks(transaction, context.uid, arguments.task_id)
        loaded = require_task(transaction, context.uid, arguments.task_id)
        changes = parse_changes(arguments, loaded.task.get("stock"))
        if arguments.schedule:
            changes["schedule"] = arguments.schedule.resolve_defaults(loaded.state.version.kind.start_date)
        if arguments.assignees:
            require_assigned_members(
                require_group(transaction, context.uid, loaded.task["groupId"]), arguments
            )
        edit_task(transaction, loaded, changes)
        if transaction.has_writes:
            consume_quota(transaction, context.uid, ACT_QUOTA)

    run_transaction(context.store, write_changes)
    return {}


def pause_tasks(context: RequestContext, arguments: models.PauseTasks) -> Done:
    """Sets `pausedFrom` and `pausedUntil` of several tasks in one commit. An empty `until` resumes them."""
    changes = {"pausedFrom": arguments.paused_from or None, "pausedUntil": arguments.until or None}

    def write_pauses(transaction: Transaction) -> None:
        _prefetch_tasks(transaction, context.uid, *arguments.task_ids)
        for task_id in set(arguments.task_ids):
            loaded = require_task(transaction, context.uid, task_id)
            if loaded.task["groupId"] != arguments.group_id:
                raise ForbiddenError
            edit_task(transaction, loaded, changes)
        if transaction.has_writes:
            consume_quota(transaction, context.uid, ACT_QUOTA)

    run_transaction(context.store, write_pauses)
    return {}


def _prefetch_tasks(transaction: Transaction, uid: str, *task_ids: str) -> None:
    transaction.prefetch_documents(
        transaction.get_path(MEMBERSHIPS, uid),
        get_usage_path(transaction, uid),
        *(transaction.get_path(TASKS, task_id) for task_id in task_ids),
    )


def require_assigned_members(group: Group, arguments: models.TaskSettings) -> None:
    if any(uid not in group["members"] for uid in arguments.assignees or ()):
        raise InvalidArgumentError("assignees", "must all be members of the task's group")


def edit_task(transaction: Transaction, loaded: LoadedTask, settings: Mapping[str, Any]) -> None:
    """Writes those of `settings` that differ from the task's."""
    stored: Mapping[str, Any] = {"assignees": [], **loaded.task}
    changes = {name: value for name, value in settings.items() if value != stored.get(name)}
    if not changes:
        return
    state, fields = apply_changes(loaded.task, loaded.state, changes, transaction.now)
    write_task(transaction, loaded, state, fields | {"agendaId": generate_id()})
    old_stock, new_stock = stored.get("stock"), changes.get("stock")
    if (
        old_stock
        and new_stock
        and crosses_warning(old_stock["count"], new_stock["count"], new_stock["warnAt"])
    ):
        enqueue_low_stock(transaction, loaded, new_stock["count"])
