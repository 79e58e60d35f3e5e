"""Periods of `every` months that start on `repeatDay`, or on the `weekday` of `weekOfMonth`."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import count
from typing import override

from dibs.core.clock import DAY_MS
from dibs.schedules.kinds.spans import SpanKind


class Monthly(SpanKind):
    @override
    def get_shortest_interval_ms(self) -> int:
        day_count = get_fewest_days(self.schedule["every"])
        return (day_count // 7 * 7 if "weekOfMonth" in self.schedule else day_count) * DAY_MS

    @override
    def iterate_spans(self, today: date) -> Iterator[tuple[int, date, date]]:
        every = self.schedule["every"]
        origin = get_month_number(self.start_date)
        origin += self._get_first_day(origin) < self.start_date
        # From the previous month, because `today` can precede this month's first day.
        for index in count(max(0, (get_month_number(today) - 1 - origin) // every)):
            month_number = origin + index * every
            yield index, self._get_first_day(month_number), self._get_first_day(month_number + every)

    def _get_first_day(self, month_number: int) -> date:
        if "weekOfMonth" not in self.schedule:
            return get_day_in_month(month_number, self.schedule["repeatDay"])
        year, month = month_number // 12, month_number % 12 + 1
        first_weekday, day_count = monthrange(year, month)
        matching_days = range((self.schedule["weekday"] - 1 - first_weekday) % 7 + 1, day_count + 1, 7)
        week = self.schedule["weekOfMonth"]
        return date(year, month, matching_days[week - 1 if week > 0 else -1])


def get_month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def get_day_in_month(month_number: int, day_of_month: int) -> date:
    """`day_of_month`, or the last day of a shorter month."""
    year, month = month_number // 12, month_number % 12 + 1
    return date(year, month, min(day_of_month, monthrange(year, month)[1]))


@lru_cache(maxsize=366)
def get_fewest_days(month_count: int) -> int:
    """The fewest days in `month_count` consecutive months."""
    leap_cycle = range(2001 * 12, 2005 * 12)
    return min(
        (get_day_in_month(first + month_count, 1) - get_day_in_month(first, 1)).days for first in leap_cycle
    )
