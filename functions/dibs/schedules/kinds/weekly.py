"""Periods of `every` weeks that start on `repeatDay`."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import override

from dibs.core.clock import DAY_MS
from dibs.schedules.kinds.daily import iterate_fixed_spans
from dibs.schedules.kinds.spans import SpanKind


class Weekly(SpanKind):
    @override
    def get_shortest_interval_ms(self) -> int:
        return 7 * self.schedule["every"] * DAY_MS

    @override
    def iterate_spans(self, today: date) -> Iterator[tuple[int, date, date]]:
        origin = self.start_date + timedelta((self.schedule["repeatDay"] - self.start_date.isoweekday()) % 7)
        return iterate_fixed_spans(origin, 7 * self.schedule["every"], today)
