"""The base of the calendar kinds whose periods are whole days.

Periods are computed in dates, and only their boundaries are converted to instants. Both neighbours of a
boundary convert the same date, so they meet exactly across any clock change.
"""

from abc import abstractmethod
from collections.abc import Iterator
from datetime import date
from typing import override

from dibs.core.local_days import ONE_DAY
from dibs.schedules.kinds.base import ScheduleKind
from dibs.schedules.records import DuePeriod, Interval


class SpanKind(ScheduleKind):
    has_calendar = True

    @abstractmethod
    def iterate_spans(self, today: date) -> Iterator[tuple[int, date, date]]:
        """Each period's index, first day and the day after its last, from at or before `today`."""

    @override
    def iterate_periods(self, after: int, /) -> Iterator[DuePeriod]:
        end_date = date.fromisoformat(self.schedule.get("endDate", "3999-12-31"))
        for index, first_day, next_day in self.iterate_spans(self.days.get_date(after)):
            if first_day > end_date:
                return
            interval = Interval(start=self.days.get_start(first_day), end=self.days.get_start(next_day))
            # A zone that crosses the date line skips a day, whose period is empty.
            if interval["end"] > max(after, interval["start"]):
                yield self.create_span(first_day, next_day - ONE_DAY, interval, index)
