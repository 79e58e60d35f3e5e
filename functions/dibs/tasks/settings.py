"""Validates a change of a task's settings against the task, and derives the fields to write."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from dibs.claims.state import ClaimState
from dibs.core.errors import InvalidArgumentError
from dibs.schedules.records import ScheduleSettings
from dibs.tasks import models
from dibs.tasks.records import Stock, Task
from dibs.tasks.rotation import create_rotation, list_turns

_SCALAR_SETTINGS = ("title", *(name for name in models.TaskSettings.model_fields if name != "stock"))
_STATE_SETTINGS = frozenset({*ScheduleSettings.__annotations__, "minGapMinutes"})


def parse_changes(arguments: models.TaskSettings, current_stock: Stock | None) -> dict[str, Any]:
    """The given settings, except the schedule, by stored name."""
    changes = arguments.dump_provided_fields(*_SCALAR_SETTINGS)
    if "pausedUntil" in changes and changes["pausedUntil"] is None:
        changes.setdefault("pausedFrom", None)
    if arguments.stock == "":
        changes["stock"] = None
    elif stock := arguments.stock:
        count = current_stock["count"] if stock.count is None and current_stock else stock.count
        if count is None:
            raise InvalidArgumentError("stock.count", "is required for a task that has no stock yet")
        per_check = stock.per_check or (current_stock["perCheck"] if current_stock else 1)
        warn_at = current_stock["warnAt"] if stock.warn_at is None and current_stock else stock.warn_at
        changes["stock"] = Stock(count=count, perCheck=per_check, warnAt=None if warn_at == "" else warn_at)
    return changes


def apply_changes(
    task: Task, state: ClaimState, changes: Mapping[str, Any], now: int
) -> tuple[ClaimState, dict[str, Any]]:
    """The new claim state, and the task's other fields that change."""
    validate_settings({**task, **changes})
    schedule_changes = {name: changes[name] for name in changes.keys() & ScheduleSettings.__annotations__}
    new_state = state.apply_settings(schedule_changes, now)
    new_state = replace(new_state, min_gap_minutes=changes.get("minGapMinutes", state.min_gap_minutes))
    fields = {name: value for name, value in changes.items() if name not in _STATE_SETTINGS}
    if "assignees" in fields:
        fields |= create_rotation(fields["assignees"], None, new_state, now)
    elif turns := list_turns(task, state, now):
        fields |= create_rotation(task["assignees"], turns[0], new_state, now)
    return new_state, fields


def validate_settings(fields: Mapping[str, Any]) -> None:
    task = cast("Task", fields)
    if paused_from := task.get("pausedFrom"):
        if not task["pausedUntil"]:
            raise InvalidArgumentError("pausedUntil", "is required with pausedFrom")
        if task["pausedUntil"] <= paused_from:
            raise InvalidArgumentError("pausedUntil", f"must be after pausedFrom, {paused_from}")
    if task["schedule"]["repeat"] == "as_needed":
        if not task["minGapMinutes"]:
            raise InvalidArgumentError(
                "minGapMinutes", "is required by an as_needed schedule, and must not be 0"
            )
        for name in ("remindAt", "assignees"):
            if fields.get(name):
                raise InvalidArgumentError(name, "is not for as_needed schedules, which are never due")
