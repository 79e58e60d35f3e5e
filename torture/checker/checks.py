"""Accessors for stored checks and tasks, and an index of every version of each check."""

from collections import defaultdict
from collections.abc import Iterable

from torture.checker.calendar import Period
from torture.checker.database import Change, Database
from torture.history import Interval, Json

TIMING_FIELDS = ("schedule", "timeZone", "dayStartsAt")


def get_tap_times(check: Json) -> dict[str, int]:
    """The time of each tap in a stored or returned check, by `tapId`. The winning tap is first."""
    if not check:
        return {}
    own_time = check["checkedAt"] if "checkedAt" in check else check["at"]
    return {check["tapId"]: own_time} | {tap["tapId"]: tap["at"] for tap in check["alsoBy"]}


def list_dose_times(checks: Iterable[Json]) -> list[int]:
    """A skip is not a dose. A tap in `alsoBy` is."""
    return [at for check in checks for at in list(get_tap_times(check).values())[check["skipped"] :]]


def get_anchor(check: Json) -> int:
    """A check closes the period that contains its time, clamped to the period that it was recorded for."""
    period = check["period"]
    return int(min(max(get_tap_times(check)[check["tapId"]], period["start"]), period["end"] - 1))


def list_timing_edits(
    database: Database, task_id: str, fields: Iterable[str] = TIMING_FIELDS
) -> list[Change]:
    return [
        change
        for change in database.timelines[f"tasks/{task_id}"].changes
        if change.before
        and change.after
        and any(change.before.get(name) != change.after.get(name) for name in fields)
    ]


class CheckIndex:
    """Every version of each task's checks, with the changes that created and replaced it."""

    def __init__(self, database: Database, collection_id: str) -> None:
        self._versions: defaultdict[str, list[tuple[Change, Change | None]]] = defaultdict(list)
        for path in dict.fromkeys(change.path for change in database.changes[collection_id]):
            changes = database.timelines[path].changes
            for change, next_change in zip(changes, [*changes[1:], None], strict=True):
                if change.after:
                    self._versions[change.after["taskId"]].append((change, next_change))

    def get_checks_before(self, task_id: str, commit_index: int) -> list[Json]:
        return [
            change.after
            for change, next_change in self._versions[task_id]
            if change.commit_index < commit_index
            and (next_change is None or next_change.commit_index >= commit_index)
        ]

    def get_possible_checks(self, task_id: str, interval: Interval) -> list[Json]:
        """Each version that may have existed at some time in `interval`."""
        return [
            change.after
            for change, next_change in self._versions[task_id]
            if change.may_precede(interval.end)
            and not (next_change and next_change.must_precede(interval.start))
        ]

    def get_stable_checks(self, task_id: str, interval: Interval) -> list[Json]:
        """Each version that existed throughout `interval`."""
        return [
            change.after
            for change, next_change in self._versions[task_id]
            if change.must_precede(interval.start)
            and not (next_change and next_change.may_precede(interval.end))
        ]

    def is_done_before(self, task_id: str, period: Period, commit_index: int) -> bool:
        return any(get_anchor(check) in period for check in self.get_checks_before(task_id, commit_index))

    def may_be_done_since(self, task_id: str, period: Period, start_ms: int, interval: Interval) -> bool:
        """Whether `period` may have had a check between the time `start_ms` and the end of `interval`."""
        return any(
            get_anchor(change.after) in period
            and change.may_precede(interval.end)
            and (next_change is None or next_change.commit.interval.end.clock_ms >= start_ms)
            for change, next_change in self._versions[task_id]
        )
