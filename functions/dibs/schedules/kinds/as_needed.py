"""`repeat: "as_needed"`: never due. Each dose is a check, limited by the minimum gap and `maxPerDay`."""

from collections.abc import Sequence
from typing import override

from dibs.core.clock import DAY_MS
from dibs.core.local_days import to_local_datetime
from dibs.schedules.kinds.base import PeriodResolution, ScheduleKind, TapQuery
from dibs.schedules.occurrences import Occurrence, list_dose_times
from dibs.schedules.periods import contains_instant
from dibs.schedules.records import Interval, Period


class AsNeeded(ScheduleKind):
    @override
    def get_shortest_interval_ms(self) -> int:
        return 0

    @override
    def get_lookback_ms(self, min_gap_ms: int, /) -> int:
        # Doubled, because a duplicate dose is stored in a check that can be one window older.
        return 2 * max(min_gap_ms, DAY_MS if "maxPerDay" in self.schedule else 0)

    @override
    def get_next_allowed_at(self, recent: Sequence[Occurrence], min_gap_ms: int, /) -> int | None:
        dose_times = sorted(list_dose_times(recent))
        limits = [dose_time + min_gap_ms for dose_time in dose_times[-1:]]
        if 0 < (max_count := self.schedule.get("maxPerDay", 0)) <= len(dose_times):
            limits.append(dose_times[-max_count] + DAY_MS)
        return max(limits, default=None)

    @override
    def resolve_period[T: Occurrence](
        self, query: TapQuery[T], pause: Interval | None, /
    ) -> PeriodResolution[T]:
        at, lookback_ms = query.at, self.get_lookback_ms(query.min_gap_ms)
        is_due = contains_instant(self.get_active_interval(), at) and not (
            pause and contains_instant(pause, at)
        )
        checks = query.lookup.list_near(at - lookback_ms, at + lookback_ms)
        distances = [(abs(time - at), check) for check in checks for time in list_dose_times([check])]
        if distances:
            distance_ms, nearest = min(distances, key=lambda pair: pair[0])
            if distance_ms < query.min_gap_ms or self._exceeds_daily_limit(at, list_dose_times(checks)):
                return PeriodResolution(nearest["period"], nearest, self.days.time_zone, is_due)
        key = f"{to_local_datetime(at, self.days.time_zone):%Y-%m-%d_%H%M}"
        return PeriodResolution(
            Period(key=key, start=at, end=at + 1, lateAt=None), None, self.days.time_zone, is_due
        )

    def _exceeds_daily_limit(self, at: int, dose_times: list[int]) -> bool:
        """Whether a dose at `at` would put more than `maxPerDay` doses into some 24 hours."""
        if (max_count := self.schedule.get("maxPerDay")) is None:
            return False
        times = sorted([*dose_times, at])
        return any(
            first <= at <= last and last - first < DAY_MS
            for first, last in zip(times, times[max_count:], strict=False)
        )
