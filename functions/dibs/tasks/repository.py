"""Reads and writes a task together with its claim state."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from google.cloud.firestore_v1 import DELETE_FIELD

from dibs.claims.records import to_agenda_period
from dibs.claims.repository import ClaimRepository
from dibs.claims.state import ClaimState
from dibs.core.errors import ForbiddenError
from dibs.core.ids import generate_id
from dibs.firestore.transaction import Transaction
from dibs.groups.membership import require_member
from dibs.tasks.records import CLAIM_COLLECTIONS, TASKS, Task
from dibs.tasks.reminder_rules import find_next_reminder
from dibs.tasks.rotation import get_assignee


@dataclass(frozen=True)
class LoadedTask:
    id: str
    task: Task
    state: ClaimState


def create_repository(transaction: Transaction, task_id: str) -> ClaimRepository:
    return ClaimRepository(transaction, CLAIM_COLLECTIONS, task_id)


def parse_task(task_id: str, data: Mapping[str, Any]) -> LoadedTask:
    """Applies the pending `dayChanges`, each as an edit at its own time."""
    task = cast("Task", data)
    changes = task.get("dayChanges", [])
    day_settings = [
        {"timeZone": days["timeZone"], "dayStartsAt": days["dayStartsAt"]} for days in (*changes, task)
    ]
    state = ClaimState.parse_fields({**data, **day_settings[0]})
    for change, settings in zip(changes, day_settings[1:], strict=True):
        state = state.apply_settings(settings, change["at"])
    return LoadedTask(task_id, task, state)


def find_task(transaction: Transaction, task_id: str) -> LoadedTask | None:
    data = transaction.get_guarded(transaction.get_path(TASKS, task_id))
    return parse_task(task_id, data) if data else None


def require_task(transaction: Transaction, uid: str, task_id: str) -> LoadedTask:
    loaded = find_task(transaction, task_id)
    if loaded is None:
        raise ForbiddenError
    require_member(transaction, uid, loaded.task["groupId"])
    return loaded


def write_task(
    transaction: Transaction, loaded: LoadedTask, state: ClaimState, changes: Mapping[str, Any]
) -> None:
    """Writes an edit: the claim state, and `changes` to the task's other fields."""
    state = replace(state, revision=state.revision + 1)
    create_repository(transaction, loaded.id).write_state(state)
    write_derived_fields(transaction, loaded, state, changes)


def write_derived_fields(
    transaction: Transaction, loaded: LoadedTask, state: ClaimState, changes: Mapping[str, Any] = frozendict()
) -> None:
    """Must follow every write of `state`. Both writes merge into one."""
    task = cast("Task", {**loaded.task, **changes})
    reminder = find_next_reminder(task, state, transaction.now)
    fields = {**changes, "changeId": generate_id(), "nextReminderAt": reminder and reminder.at}
    if period := state.open_period:
        fields["openPeriod"] = {**to_agenda_period(period, None), "assignee": get_assignee(task, period)}
    if "dayChanges" in task:
        fields["dayChanges"] = DELETE_FIELD
    transaction.update_document(transaction.get_path(TASKS, loaded.id), fields)
