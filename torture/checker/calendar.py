"""An independent implementation of the documented periods, for the schedules that the workload uses."""

import json
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from itertools import count
from zoneinfo import ZoneInfo

from torture.history import Json

_ONE_DAY = timedelta(1)


@dataclass(frozen=True)
class Period:
    """The half-open interval `[start, end)`."""

    key: str
    start: int
    end: int
    slot_time_ms: int | None = None
    is_scheduled: bool = True  # False on a day off, where only `logCheck` records a tap

    def __contains__(self, instant: int) -> bool:
        return self.start <= instant < self.end

    def overlaps(self, other: Period) -> bool:
        return self.start < other.end and other.start < self.end

    @classmethod
    def parse_json(cls, period: Json) -> Period:
        return cls(period["key"], period["start"], period["end"], is_scheduled="extra" not in period)


@dataclass(frozen=True, eq=False)
class Calendar:
    schedule: Json
    time_zone: ZoneInfo
    day_starts_at: str

    def get_instant(self, day: date, time: str | None = None) -> int:
        """`time` defaults to `dayStartsAt`. An earlier one falls on the next calendar date."""
        time = time or self.day_starts_at
        local_time = datetime.fromisoformat(f"{day + timedelta(time < self.day_starts_at)}T{time}")
        return int(local_time.replace(tzinfo=self.time_zone).timestamp()) * 1000

    def get_local_day(self, instant: int) -> date:
        day = datetime.fromtimestamp(instant // 1000, self.time_zone).date()
        return day if instant >= self.get_instant(day) else day - _ONE_DAY

    def get_day_period(self, day: date) -> Period:
        return Period(str(day), self.get_instant(day), self.get_instant(day + _ONE_DAY))

    def get_period_at(self, instant: int) -> Period:
        today = self.get_local_day(instant)
        periods = (
            period for offset in count(-1) for period in _list_periods(self, today - timedelta(offset))
        )
        return next(period for period in periods if instant in period)

    def get_period_by_key(self, key: str) -> Period:
        return next(
            period for period in _list_periods(self, date.fromisoformat(key[:10])) if period.key == key
        )

    def is_adjacent(self, period: Period, instant: int) -> bool:
        """Whether no whole scheduled period lies between `period` and `instant`."""
        start, end = (period.end, instant) if instant >= period.end else (instant + 1, period.start)
        while start < end and (other := self.get_period_at(start)).end <= end:
            if other.is_scheduled and other.start >= start:
                return False
            start = other.end
        return True

    def starts_period(self, day: date) -> bool:
        """For a schedule without slots. Only daily ones may have an `every` other than 1."""
        schedule = self.schedule
        if schedule["repeat"] == "daily":
            return self.count_days_since_start(day) % schedule.get("every", 1) == 0  # type: ignore[no-any-return]
        if schedule["repeat"] == "weekly":
            return bool(day.isoweekday() == schedule["repeatDay"])
        if "weekOfMonth" in schedule:
            return (day.isoweekday(), (day.day + 6) // 7) == (schedule["weekday"], schedule["weekOfMonth"])
        return bool(day.day == min(schedule["repeatDay"], monthrange(day.year, day.month)[1]))

    def is_scheduled_day(self, day: date) -> bool:
        cycle = self.schedule.get("cycle", {"onDays": 1, "offDays": 0})
        is_on_day = self.count_days_since_start(day) % (cycle["onDays"] + cycle["offDays"]) < cycle["onDays"]
        return bool(is_on_day) and day.isoweekday() in self.schedule.get("weekdays", range(1, 8))

    def count_days_since_start(self, day: date) -> int:
        return (day - date.fromisoformat(self.schedule["startDate"])).days


def get_calendar(task: Json) -> Calendar:
    return _create_calendar(
        json.dumps(task["schedule"], sort_keys=True), task["timeZone"], task["dayStartsAt"]
    )


def has_calendar(task: Json) -> bool:
    return task["schedule"]["repeat"] != "as_needed" and "anchor" not in task["schedule"]


@cache
def _create_calendar(schedule_json: str, time_zone: str, day_starts_at: str) -> Calendar:
    return Calendar(json.loads(schedule_json), ZoneInfo(time_zone), day_starts_at)


@cache
def _list_periods(calendar: Calendar, day: date) -> list[Period]:
    """The periods whose key has the date `day`, including those of a day off."""
    is_scheduled = calendar.is_scheduled_day(day)
    if "slots" in calendar.schedule:
        slots = sorted(
            (calendar.get_instant(slot_day, slot), slot_day, slot.replace(":", ""))
            for slot_day in (day - _ONE_DAY, day, day + _ONE_DAY)
            for slot in calendar.schedule["slots"]
        )
        return [
            Period(f"{day}T{slot}", (previous + at) // 2, (at + following) // 2, at, is_scheduled)
            for (previous, *_), (at, slot_day, slot), (following, *_) in zip(
                slots, slots[1:], slots[2:], strict=False
            )
            if slot_day == day
        ]
    if not calendar.starts_period(day):
        return []
    next_day = next(filter(calendar.starts_period, (day + timedelta(offset) for offset in count(1))))
    return [Period(str(day), calendar.get_instant(day), calendar.get_instant(next_day), None, is_scheduled)]
