"""Which days of a daily schedule have periods, under `weekdays` and `cycle`."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from math import lcm

from dibs.schedules.records import Schedule


@dataclass(frozen=True, slots=True)
class DayFilter:
    """The active days repeat every `length` days from `start_date`, at `offsets` within each repetition."""

    start_date: date
    length: int
    offsets: tuple[int, ...]

    def count_days_before(self, day: date) -> int:
        repetition_count, offset = divmod(max(0, (day - self.start_date).days), self.length)
        return repetition_count * len(self.offsets) + bisect_left(self.offsets, offset)

    def get_day(self, index: int) -> date:
        """The active day that has `index` active days before it."""
        repetition_count, position = divmod(index, len(self.offsets))
        return self.start_date + timedelta(repetition_count * self.length + self.offsets[position])

    def get_shortest_spacing(self) -> int:
        """The fewest days from one active day to the next."""
        offsets = (*self.offsets, self.offsets[0] + self.length)
        return min(later - earlier for earlier, later in pairwise(offsets))


def get_day_filter(schedule: Schedule) -> DayFilter:
    cycle = schedule.get("cycle", {"onDays": 1, "offDays": 0})
    weekdays = tuple(schedule.get("weekdays", ()))
    return _create_day_filter(schedule["startDate"], weekdays, cycle["onDays"], cycle["offDays"])


@lru_cache(maxsize=512)
def _create_day_filter(start_text: str, weekdays: tuple[int, ...], on_days: int, off_days: int) -> DayFilter:
    start_date, cycle_length = date.fromisoformat(start_text), on_days + off_days
    length = lcm(cycle_length, 7 if weekdays else 1)
    offsets = tuple(
        offset
        for offset in range(length)
        if offset % cycle_length < on_days
        and (not weekdays or (start_date.weekday() + offset) % 7 + 1 in weekdays)
    )
    return DayFilter(start_date, length, offsets)
