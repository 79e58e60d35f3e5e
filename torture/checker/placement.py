"""The documented rules for which period a tap belongs to, and whether it is accepted there.

The contract leaves the bounds of the periods around an edit partly open. So the calendar is the oracle only
for periods that ended before a task's first edit of its schedule or zone, and `verify_histories` covers the
others.
"""

from datetime import date
from itertools import pairwise

from torture.checker.calendar import Period, get_calendar, has_calendar
from torture.checker.checks import list_timing_edits
from torture.checker.database import Database
from torture.history import DAY_MS, MINUTE_MS, Json, Request

_PAUSE_FIELDS = ("pausedFrom", "pausedUntil")


class PeriodOracle:
    def __init__(self, database: Database, task_id: str) -> None:
        self._database = database
        self._first_change = database.timelines[f"tasks/{task_id}"].changes[0]
        self.initial_task = self._first_change.after
        self.calendar = get_calendar(self.initial_task)
        self.timing_edits = list_timing_edits(database, task_id)
        self.pause_edits = list_timing_edits(database, task_id, _PAUSE_FIELDS)

    def is_unedited_during(self, request: Request) -> bool:
        return not any(edit.may_precede(request.interval.end) for edit in self.timing_edits[:1])

    def find_period(self, request: Request, at: int) -> Period | None:
        """The period of a tap at `at`, or None if the calendar does not determine it."""
        is_unedited, key = self.is_unedited_during(request), request.arguments.get("periodKey")
        if not has_calendar(self.initial_task) or (key and not is_unedited):
            return None
        period = self.calendar.get_period_by_key(key) if key else self.calendar.get_period_at(at)
        if is_unedited:
            return period
        edit_time_ms = min(
            self._database.get_min_time_ms(edit.request.interval) for edit in self.timing_edits
        )
        return period if period.end <= edit_time_ms and period.is_scheduled else None

    def is_in_range(self, request: Request, period: Period, at: int) -> bool:
        """`checkTask` may name only the tap's period, the one before or the one after."""
        return request.function == "logCheck" or self.calendar.is_adjacent(period, at)

    def must_be_paused(self, task: Json, period: Period, at: int) -> bool:
        """Whether the current pause of `task` covers a tap at `at` for `period`."""
        at = min(max(at, period.start), period.end - 1)
        day = date.fromisoformat(period.key[:10]) if period.slot_time_ms else self.calendar.get_local_day(at)
        return at >= task["pausedSince"] and (task.get("pausedFrom") or "") <= str(day) < (
            task["pausedUntil"] or ""
        )

    def may_be_paused(self, period: Period, at: int) -> bool:
        """Whether any pause that the task has had covers that tap."""
        return any(
            self.must_be_paused(edit.after, period, at)
            and (
                next_edit is None
                or min(at, period.end - 1) <= self._database.get_max_decision_time_ms(next_edit)
            )
            for edit, next_edit in pairwise([*self.pause_edits, None])
            if edit
        )


class PeriodOracles(dict[str, PeriodOracle]):
    """By task ID."""

    def __init__(self, database: Database) -> None:
        super().__init__({task_id: PeriodOracle(database, task_id) for task_id in database.list_ids("tasks")})


def exceeds_dose_limits(task: Json, dose_times: list[int], at: int) -> bool:
    """For `as_needed`: whether a dose at `at` is inside the gap, or beyond `maxPerDay` in some 24 hours."""
    if any(abs(at - dose_time) < task["minGapMinutes"] * MINUTE_MS for dose_time in dose_times):
        return True
    window_starts = [at, *(dose_time for dose_time in dose_times if at - DAY_MS < dose_time <= at)]
    return any(
        sum(start <= dose_time < start + DAY_MS for dose_time in dose_times) >= task["schedule"]["maxPerDay"]
        for start in window_starts
    )
