"""Periods of `every` days, or single days filtered by `weekdays` and `cycle`."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from typing import override

from dibs.core.clock import DAY_MS
from dibs.core.local_days import ONE_DAY
from dibs.schedules.kinds.day_filter import get_day_filter
from dibs.schedules.kinds.spans import SpanKind


class Daily(SpanKind):
    @override
    def get_shortest_interval_ms(self) -> int:
        return self.schedule["every"] * get_day_filter(self.schedule).get_shortest_spacing() * DAY_MS

    @override
    def iterate_spans(self, today: date) -> Iterator[tuple[int, date, date]]:
        if self.schedule["every"] > 1:
            yield from iterate_fixed_spans(self.start_date, self.schedule["every"], today)
            return
        day_filter = get_day_filter(self.schedule)
        for index in count(day_filter.count_days_before(today)):
            day = day_filter.get_day(index)
            yield index, day, day + ONE_DAY


def iterate_fixed_spans(origin: date, day_count: int, today: date) -> Iterator[tuple[int, date, date]]:
    for index in count(max(0, (today - origin).days // day_count)):
        first_day = origin + timedelta(index * day_count)
        yield index, first_day, first_day + timedelta(day_count)
