"""The stored forms of schedules, their versions and their periods."""

from typing import Literal, NotRequired, TypedDict

type Repeat = Literal["daily", "weekly", "monthly", "as_needed"]


class Cycle(TypedDict):
    onDays: int
    offDays: int


class Schedule(TypedDict):
    """A schedule with its defaults filled in."""

    repeat: Repeat
    every: int
    startDate: str
    repeatDay: NotRequired[int]
    endDate: NotRequired[str]
    weekdays: NotRequired[list[int]]
    slots: NotRequired[list[str]]
    weekOfMonth: NotRequired[int]
    weekday: NotRequired[int]
    cycle: NotRequired[Cycle]
    anchor: NotRequired[Literal["completion"]]
    maxPerDay: NotRequired[int]


class Interval(TypedDict):
    """The half-open interval `[start, end)`."""

    start: int
    end: int


class Period(Interval):
    """The period that a check was recorded for."""

    key: str
    extra: NotRequired[Literal[True]]  # logged outside the schedule
    lateAt: NotRequired[int | None]  # from when a dose is late, if that is not `end`. None is never


class DuePeriod(Interval):
    """A period of a timeline."""

    key: str
    index: int  # consecutive periods have consecutive indexes
    timeZone: str
    dayStartsAt: NotRequired[str]  # absent for a slot, which has only one day
    date: str  # its first local day. A slot has only its slot's day
    lastDate: str
    slot: str | None
    dueAt: int
    required: bool  # False if it was due before the schedule applied, so that it cannot be missed
    pause: Interval | None  # the part that a pause covers
    lateAt: NotRequired[int]  # present only if the period has no end, in which case `end` is `UNBOUNDED`
    # The elapsed part of a period that an edit replaced. It exists so that taps made in it can still arrive.
    retired: NotRequired[Literal[True]]
    # If an edit moved `start` back to include a check of an earlier period: the start before that.
    ownStart: NotRequired[int]


class ScheduleSettings(TypedDict):
    """The settings that determine periods, due times and pauses."""

    schedule: Schedule
    timeZone: str
    dayStartsAt: str
    remindAt: NotRequired[str | None]
    pausedFrom: NotRequired[str | None]
    pausedUntil: str | None


class Handover(TypedDict):
    """How a version continues the previous one."""

    coversFrom: int  # periods that end at or before this instant belong to earlier versions
    periods: list[DuePeriod]  # the periods around the edit, which the schedule alone does not determine
    regularFrom: int  # the schedule determines the periods that end after this instant
    indexOffset: int
    usedKeys: NotRequired[list[str]]  # of recent periods of earlier versions, which new periods must avoid


class ScheduleVersion(ScheduleSettings):
    """The settings between two edits. Format 1 lacks the optional fields."""

    pausedSince: int  # when the pause was set
    timingSince: int  # when this version was saved
    dueFrom: NotRequired[int]  # a period that is due before this instant is not required
    handover: NotRequired[Handover | None]


class Era(ScheduleVersion):
    """A replaced version. It has the periods that end after the previous era's `until`, up to its own."""

    until: int


# The end of a period that has none. It is the largest integer that JavaScript represents exactly.
UNBOUNDED = 2**53 - 1
