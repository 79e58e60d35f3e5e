"""Conversion between instants and local dates and times in an IANA time zone."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from importlib import resources
from zoneinfo import ZoneInfo

from dibs.core.clock import to_datetime, to_epoch_ms

ONE_DAY = timedelta(days=1)


@cache
def load_zone_names() -> dict[str, str]:
    """Every IANA name, keyed by its lower-case form."""
    names = resources.files("tzdata").joinpath("zones").read_text(encoding="ascii").split()
    return {name.lower(): name for name in names if name != "Factory"}


@cache
def _load_zone(name: str) -> ZoneInfo:
    # The pinned tzdata package, never the host's copy, so that all instances compute the same periods.
    with resources.files("tzdata.zoneinfo").joinpath(name).open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


def to_local_datetime(epoch_ms: int, time_zone: str) -> datetime:
    return to_datetime(epoch_ms).astimezone(_load_zone(time_zone))


@lru_cache(maxsize=8192)
def _resolve_wall_time(day: date, time_of_day: str, time_zone: str) -> int:
    # fold=0 follows RFC 5545: an ambiguous time is its first occurrence, and a skipped one shifts by the gap.
    return to_epoch_ms(datetime.combine(day, time.fromisoformat(time_of_day), _load_zone(time_zone)))


@dataclass(frozen=True, slots=True)
class LocalDays:
    """A local day is the interval from `starts_at` on its date to `starts_at` on the next date."""

    time_zone: str
    starts_at: str = "00:00"

    def get_start(self, day: date) -> int:
        return _resolve_wall_time(day, self.starts_at, self.time_zone)

    def get_end(self, day: date) -> int:
        return self.get_start(day + ONE_DAY)

    def get_instant(self, day: date, time_of_day: str) -> int:
        """The instant of `time_of_day` within `day`. A time before `starts_at` falls on the next date."""
        calendar_date = day + ONE_DAY if time_of_day < self.starts_at else day
        return _resolve_wall_time(calendar_date, time_of_day, self.time_zone)

    def get_date(self, epoch_ms: int) -> date:
        """The local day that contains `epoch_ms`."""
        # Starts one day ahead, because a clock set back across midnight repeats the previous date.
        day = to_local_datetime(epoch_ms, self.time_zone).date() + ONE_DAY
        while self.get_start(day) > epoch_ms:
            day -= ONE_DAY
        return day
