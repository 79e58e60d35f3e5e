"""Whose turn a period is. Assignees take a period each, in order."""

from collections.abc import Sequence
from typing import Any

from dibs.claims.state import ClaimState
from dibs.schedules.records import DuePeriod
from dibs.tasks.records import Task


def get_assignee(task: Task, period: DuePeriod) -> str | None:
    assignees = task.get("assignees")
    return assignees[(period["index"] - task.get("rotationStart", 0)) % len(assignees)] if assignees else None


def list_turns(task: Task, state: ClaimState, now: int) -> list[str]:
    """The assignees, starting with the one whose turn it is."""
    assignees = task.get("assignees", [])
    position = (_get_current_index(state, now) - task.get("rotationStart", 0)) % (len(assignees) or 1)
    return assignees[position:] + assignees[:position]


def create_rotation(
    assignees: Sequence[str], current_uid: str | None, state: ClaimState, now: int
) -> dict[str, Any]:
    """The task's fields that make the running or next period the turn of `current_uid`."""
    position = assignees.index(current_uid) if current_uid else 0
    return {"assignees": list(assignees), "rotationStart": _get_current_index(state, now) - position}


def _get_current_index(state: ClaimState, now: int) -> int:
    period = state.open_period or next(state.version.iterate_periods(now), None)
    return period["index"] if period else 0
