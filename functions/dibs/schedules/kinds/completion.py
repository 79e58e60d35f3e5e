"""`anchor: "completion"`: the next period starts `every` days, weeks or months after the latest check."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import override

from dibs.core.clock import DAY_MS
from dibs.schedules.kinds.base import PeriodResolution, ScheduleKind, TapQuery
from dibs.schedules.kinds.monthly import get_day_in_month, get_fewest_days, get_month_number
from dibs.schedules.occurrences import Occurrence
from dibs.schedules.periods import contains_instant, find_unused_key, format_key, is_paused_at, parse_key
from dibs.schedules.records import UNBOUNDED, DuePeriod, Interval, Period

_LONGEST_UNIT_DAYS = frozendict(daily=1, weekly=7, monthly=31)


class AfterCompletion(ScheduleKind):
    @override
    def get_shortest_interval_ms(self) -> int:
        if self.schedule["repeat"] == "monthly":
            return get_fewest_days(self.schedule["every"]) * DAY_MS
        return self._get_longest_day_count() * DAY_MS

    @override
    def get_open_period(self, recent: Sequence[Occurrence], not_before: int, /) -> DuePeriod | None:
        active_interval = self.get_active_interval()
        start = max(active_interval["start"], not_before, *map(self._get_next_start_after, recent))
        if start >= active_interval["end"]:
            return None
        day = self.days.get_date(start)
        period = self.create_span(day, date.max, {"start": start, "end": UNBOUNDED}, index=0)
        # A check that was made early can already have this date as its key.
        period["key"] = find_unused_key(period["key"], {check["period"]["key"] for check in recent})
        period["lateAt"] = self.days.get_end(day)
        return period

    @override
    def resolve_period[T: Occurrence](
        self, query: TapQuery[T], pause: Interval | None, /
    ) -> PeriodResolution[T]:
        at, open_period, time_zone = query.at, query.open_period, self.days.time_zone
        is_paused = pause is not None and contains_instant(pause, at)
        winner = self._find_named_check(query)
        day = self.days.get_date(at)
        end = self._get_next_start(day)
        is_latest = all(check["at"] <= at for check in query.lookup.recent)
        is_open = open_period and (query.period_key == open_period["key"] or at >= open_period["start"])
        if open_period and is_latest and ((is_open and winner is None) or self._is_next_dose(query, winner)):
            start = min(at, open_period["start"])
            period = Period(key=open_period["key"], start=start, end=end, lateAt=open_period["lateAt"])
            return PeriodResolution(period, None, time_zone, not is_paused_at(open_period, at))
        if winner := winner or self._find_conflicting_check(query, end):
            return PeriodResolution(winner["period"], winner, time_zone, not is_paused)
        period = Period(key=format_key(day), start=self.days.get_start(day), end=end, lateAt=None)
        is_due = contains_instant(self.get_active_interval(), at) and not is_paused
        return PeriodResolution(period, None, time_zone, is_due)

    def _is_next_dose[T: Occurrence](self, query: TapQuery[T], named_check: T | None) -> bool:
        """Whether a logged tap is an early dose for the open period, and not a duplicate of the latest."""
        latest = max(query.lookup.recent, key=lambda check: check["at"], default=None)
        if not query.is_logged or latest is None or latest["skipped"] or named_check not in (None, latest):
            return False
        is_later_day = self.days.get_date(query.at) > self.days.get_date(latest["at"])
        return is_later_day and query.at - latest["at"] >= query.min_gap_ms

    def _find_named_check[T: Occurrence](self, query: TapQuery[T]) -> T | None:
        key = query.period_key
        if key is None or (query.open_period and query.open_period["key"] == key):
            return None

        def find_by_key(checks: Sequence[T]) -> T | None:
            return next((check for check in checks if check["period"]["key"] == key), None)

        day = parse_key(key)[0]
        return find_by_key(query.lookup.recent) or find_by_key(
            query.lookup.list_near(self.days.get_start(day), self.days.get_end(day))
        )

    def _find_conflicting_check[T: Occurrence](self, query: TapQuery[T], next_start: int) -> T | None:
        """The nearest check that the tap would repeat, or that closed the period in which it was made."""

        def find_nearest(checks: Sequence[T]) -> T | None:
            conflicts = (
                check
                for check in checks
                if check["at"] <= query.at < self._get_next_start_after(check)
                or check["period"]["start"] <= query.at < check["at"] < next_start
            )
            return min(conflicts, key=lambda check: abs(check["at"] - query.at), default=None)

        earliest = query.at - (self._get_longest_day_count() + 1) * DAY_MS
        return find_nearest(query.lookup.recent) or find_nearest(query.lookup.list_near(earliest, next_start))

    def _get_next_start_after(self, check: Occurrence) -> int:
        check_days = replace(self.days, time_zone=check.get("timeZone", self.days.time_zone))
        return self._get_next_start(check_days.get_date(check["at"]))

    def _get_next_start(self, day: date) -> int:
        if self.schedule["repeat"] == "monthly":
            return self.days.get_start(
                get_day_in_month(get_month_number(day) + self.schedule["every"], day.day)
            )
        return self.days.get_start(day + timedelta(self._get_longest_day_count()))

    def _get_longest_day_count(self) -> int:
        return self.schedule["every"] * _LONGEST_UNIT_DAYS[self.schedule["repeat"]]
