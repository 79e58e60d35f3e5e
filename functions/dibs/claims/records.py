"""The stored forms of taps, checks and acts, and the errors of a tap."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict, cast

from dibs.core.errors import DocumentedError
from dibs.schedules.periods import get_finite_end
from dibs.schedules.records import DuePeriod, Interval, Period, ScheduleVersion

type ActKind = Literal["check", "also", "undo"]


class NotDueError(DocumentedError):
    """The tap is outside the schedule or in a pause, or its `periodKey` is too far from its time."""

    reason = "not_due"


class StaleCheckError(DocumentedError):
    """The tap is older than 24 hours, or than `max_tap_age`. For a task, record it with `logCheck`."""

    reason = "stale_check"


class AlsoBy(TypedDict):
    tapId: str
    by: str | None
    byName: str
    at: int


class Tap(AlsoBy):
    """`by` is who gets the credit, or null for someone without an account."""

    enteredBy: str
    enteredByName: str
    note: str | None
    skipped: bool
    logged: bool  # entered through `logCheck`
    tooClose: bool  # within the minimum gap of another dose


class Check(Tap):
    """The tap that closed a period. `timeZone` is the zone that it was made in."""

    id: str
    period: Period
    alsoBy: list[AlsoBy]  # earliest first
    timeZone: NotRequired[str]


class Act(Tap):
    """A recorded tap or undo: a line of the history, and the record that recognises a repeat.

    In an undo, `by` and `at` are who undid and when, and `undid` is the tap, if it had arrived.
    """

    kind: ActKind  # as it was on arrival
    groupId: NotRequired[str]
    taskId: str
    title: NotRequired[str]
    timeZone: str
    recordedAt: int
    checkId: str | None
    period: Period | None
    undone: bool
    promoted: bool  # an `also` that became the check when that was undone
    undid: AlsoBy | None
    replaced: NotRequired[bool]  # a skip that a dose replaced. It is also `undone`
    hookData: NotRequired[dict[str, Any]]  # present if the tap counted as a claim: what its hook returned
    hookTap: NotRequired[Tap]  # the undone tap whose `hookData` this promoted one inherited


class AgendaPeriod(TypedDict):
    """A period with all that a client needs to show it. `end` is null only for `anchor: "completion"`."""

    key: str
    start: int
    end: int | None
    date: str
    slot: str | None
    dueAt: int
    lateAt: int  # from when it is late, if it has no check
    lateUntil: int | None  # until when it is shown as late. None is indefinitely
    required: bool  # False if it can be neither late nor missed
    pause: Interval | None
    assignee: str | None


class StoredClaimState(ScheduleVersion):
    """The schedule and the latest checks, so that one read decides a tap."""

    createdAt: int
    minGapMinutes: int | None  # None is the schedule's default
    recent: list[Check]  # the latest anchor is first
    recentFrom: NotRequired[int]  # `recent` includes every check whose anchor is at or after this instant
    revision: NotRequired[int]  # incremented by each write of this state
    completedCount: NotRequired[int]  # how many open periods have been closed, which is the next one's index
    openPeriod: NotRequired[AgendaPeriod | None]
    nextAllowedAt: NotRequired[int | None]


def select_fields(record: Mapping[str, Any], record_type: type) -> dict[str, Any]:
    """The fields of `record` that the TypedDict `record_type` declares."""
    return {name: record[name] for name in record_type.__annotations__ if name in record}


def extract_tap(record: Tap) -> Tap:
    return cast("Tap", select_fields(record, Tap))


def summarize_tap(tap: AlsoBy) -> AlsoBy:
    return cast("AlsoBy", select_fields(tap, AlsoBy))


def to_agenda_period(period: DuePeriod, late_until: int | None) -> AgendaPeriod:
    is_open_ended = "lateAt" in period
    return {
        "key": period["key"],
        "start": period["start"],
        "end": get_finite_end(period),
        "date": period["date"],
        "slot": period["slot"],
        "dueAt": period["dueAt"],
        "lateAt": period.get("lateAt", period["end"]),
        "lateUntil": late_until,
        # A pause only postpones a period that has no end.
        "required": period["required"] and (is_open_ended or period["pause"] is None),
        "pause": period["pause"],
        "assignee": None,
    }
