"""The operations that create and delete tasks."""

from typing import Any, cast

from dibs.claims.records import select_fields
from dibs.claims.state import ClaimState
from dibs.core.errors import InvalidArgumentError
from dibs.core.ids import generate_id
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.membership import create_in_group, get_local_days, require_group, require_member
from dibs.groups.records import GROUPS, MEMBERSHIPS
from dibs.runtime.context import RequestContext
from dibs.runtime.fanout import get_shard
from dibs.runtime.operations import Done
from dibs.schedules.edits import create_final_era
from dibs.schedules.records import ScheduleSettings
from dibs.schedules.versions import create_first_version
from dibs.tasks import models
from dibs.tasks.edits import require_assigned_members
from dibs.tasks.records import DELETED_TASKS, TASKS, Task
from dibs.tasks.repository import LoadedTask, create_repository, require_task, write_task
from dibs.tasks.rotation import create_rotation
from dibs.tasks.settings import parse_changes, validate_settings

_KEPT_AFTER_DELETION = (
    "groupId",
    "title",
    "subject",
    "instructions",
    "schedule",
    "timeZone",
    "dayStartsAt",
    "createdAt",
)


def create_task(context: RequestContext, arguments: models.CreateTask) -> models.TaskResult:
    """Creates a task, in its group's zone and day start."""
    task_id = generate_id()

    def write_new_task(transaction: Transaction) -> models.TaskResult:
        group, now = require_group(transaction, context.uid, arguments.group_id), transaction.now
        if len(group["taskIds"]) >= models.MAX_TASKS:
            raise InvalidArgumentError("groupId", f"already has {models.MAX_TASKS} tasks")
        require_assigned_members(group, arguments)
        fields: dict[str, Any] = {
            **dict.fromkeys(("remindAt", "pausedFrom", "pausedUntil", "minGapMinutes", "nextReminderAt")),
            "groupId": arguments.group_id,
            "schedule": arguments.schedule.resolve_defaults(get_local_days(group).get_date(now)),
            "timeZone": group["timeZone"],
            "dayStartsAt": group["dayStartsAt"],
            "urgent": False,
            "agendaId": generate_id(),
            "remindedFor": [],
            "shard": get_shard(task_id),
            **parse_changes(arguments, None),
        }
        validate_settings(fields)
        settings = cast("ScheduleSettings", select_fields(fields, ScheduleSettings))
        version = create_first_version(settings, now, has_explicit_start=bool(arguments.schedule.start_date))
        state = ClaimState(version=version, min_gap_minutes=fields["minGapMinutes"])
        if arguments.assignees:
            fields |= create_rotation(arguments.assignees, None, state, now)
        write_task(transaction, LoadedTask(task_id, cast("Task", fields), state), state, fields)
        # Writing the group also makes this conflict with a concurrent change of its zone or its members.
        group_path = transaction.get_path(GROUPS, arguments.group_id)
        transaction.update_document(group_path, {"taskIds": [*group["taskIds"], task_id]})
        return {"taskId": task_id}

    task_path = context.store.get_path(TASKS, task_id)
    return create_in_group(context, arguments, arguments.group_id, "task", write_new_task, [task_path])


def delete_task(context: RequestContext, arguments: models.OnTask) -> Done:
    """Deletes a task. Its history stays."""

    def write_deletion(transaction: Transaction) -> None:
        task_path = transaction.get_path(TASKS, arguments.task_id)
        deleted_path = transaction.get_path(DELETED_TASKS, arguments.task_id)
        transaction.prefetch_documents(
            task_path, deleted_path, transaction.get_path(MEMBERSHIPS, context.uid)
        )
        if deleted := transaction.get_unguarded(deleted_path):
            require_member(transaction, context.uid, deleted["groupId"])
            return
        loaded = require_task(transaction, context.uid, arguments.task_id)
        group_id, repository = loaded.task["groupId"], create_repository(transaction, arguments.task_id)
        for era in (*loaded.state.unsaved_eras, create_final_era(loaded.state.version, transaction.now)):
            repository.write_era(era)
        transaction.delete_document(task_path)
        kept_fields = {name: loaded.task.get(name) for name in _KEPT_AFTER_DELETION}
        transaction.create_document(deleted_path, kept_fields | {"deletedAt": transaction.now})
        task_ids = require_group(transaction, context.uid, group_id)["taskIds"]
        remaining_ids = [task_id for task_id in task_ids if task_id != arguments.task_id]
        transaction.update_document(transaction.get_path(GROUPS, group_id), {"taskIds": remaining_ids})

    run_transaction(context.store, write_deletion)
    return {}
