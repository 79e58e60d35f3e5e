"""The interface of every kind of schedule."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from dibs.core.clock import HOUR_MS
from dibs.core.local_days import LocalDays
from dibs.schedules.occurrences import Occurrence, OccurrenceLookup
from dibs.schedules.periods import clamp_instant, format_key
from dibs.schedules.records import UNBOUNDED, DuePeriod, Interval, Period, Schedule

# How long after its start a period with no slot and no `remindAt` is due.
DEFAULT_DUE_OFFSET_MS = 6 * HOUR_MS


@dataclass(frozen=True, kw_only=True)
class TapQuery[T: Occurrence]:
    """A tap that needs a period."""

    at: int
    period_key: str | None
    is_logged: bool
    min_gap_ms: int
    lookup: OccurrenceLookup[T]
    open_period: DuePeriod | None


@dataclass(frozen=True)
class PeriodResolution[T: Occurrence]:
    """The period of a tap, and the check that it loses to."""

    period: Period
    winner: T | None
    time_zone: str
    is_due: bool  # False outside the schedule or in a pause, where only a logged tap is recorded


@dataclass(frozen=True)
class ScheduleKind(ABC):
    """A kind either has a calendar of periods, or derives its periods from the checks."""

    has_calendar: ClassVar[bool] = False

    schedule: Schedule
    days: LocalDays
    remind_at: str | None

    @abstractmethod
    def get_shortest_interval_ms(self) -> int:
        """The shortest time between two due times, ignoring clock changes."""

    def iterate_periods(self, _after: int, /) -> Iterator[DuePeriod]:
        """The calendar's periods that end after an instant, in order."""
        return iter(())

    def resolve_period[T: Occurrence](
        self, _query: TapQuery[T], _pause: Interval | None, /
    ) -> PeriodResolution[T] | None:
        """For a kind without a calendar."""
        return None

    def get_open_period(self, _recent: Sequence[Occurrence], _not_before: int, /) -> DuePeriod | None:
        """The period that follows from the latest check, if this kind has one."""
        return None

    def get_next_allowed_at(self, _recent: Sequence[Occurrence], _min_gap_ms: int, /) -> int | None:
        """The earliest time at which a tap wins, if this kind limits doses instead of periods."""
        return None

    def get_lookback_ms(self, _min_gap_ms: int, /) -> int:
        """The age up to which checks can affect a tap, beyond the checks of the adjacent periods."""
        return 0

    def get_extra_period(self, instant: int) -> Period:
        """The period of a tap that is logged outside the schedule."""
        day = self.days.get_date(instant)
        return {"key": format_key(day), "start": self.days.get_start(day), "end": self.days.get_end(day)}

    @property
    def start_date(self) -> date:
        return date.fromisoformat(self.schedule["startDate"])

    def get_active_interval(self) -> Interval:
        """From the start of `startDate` to the end of `endDate`."""
        end_date = self.schedule.get("endDate")
        end = self.days.get_end(date.fromisoformat(end_date)) if end_date else UNBOUNDED
        return {"start": self.days.get_start(self.start_date), "end": end}

    def create_span(self, first_day: date, last_day: date, interval: Interval, index: int) -> DuePeriod:
        """A period without a slot."""
        return {
            "key": format_key(first_day),
            "start": interval["start"],
            "end": interval["end"],
            "index": index,
            "timeZone": self.days.time_zone,
            "dayStartsAt": self.days.starts_at,
            "date": first_day.isoformat(),
            "lastDate": last_day.isoformat(),
            "slot": None,
            "dueAt": self.get_due_time(first_day, interval),
            "required": True,
            "pause": None,
        }

    def get_due_time(self, first_day: date, interval: Interval) -> int:
        if self.remind_at:
            return clamp_instant(self.days.get_instant(first_day, self.remind_at), interval)
        return clamp_instant(interval["start"] + DEFAULT_DUE_OFFSET_MS, interval)
