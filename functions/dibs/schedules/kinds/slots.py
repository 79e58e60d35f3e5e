"""A period for each time of day in `slots`, reaching halfway to the slot on either side."""

import heapq
from collections.abc import Iterator
from datetime import date, time
from itertools import pairwise
from typing import override

from dibs.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from dibs.core.local_days import ONE_DAY
from dibs.schedules.kinds.base import ScheduleKind
from dibs.schedules.kinds.day_filter import get_day_filter
from dibs.schedules.periods import format_key, to_stored_period
from dibs.schedules.records import DuePeriod, Period


class Slots(ScheduleKind):
    has_calendar = True

    @override
    def get_shortest_interval_ms(self) -> int:
        day_start = _to_offset_ms(self.days.starts_at)
        offsets = sorted((_to_offset_ms(slot) - day_start) % DAY_MS for slot in self.schedule["slots"])
        offsets.append(offsets[0] + get_day_filter(self.schedule).get_shortest_spacing() * DAY_MS)
        return min(later - earlier for earlier, later in pairwise(offsets))

    @override
    def iterate_periods(self, after: int, /) -> Iterator[DuePeriod]:
        day_filter, slot_count = get_day_filter(self.schedule), len(self.schedule["slots"])
        end_date = self.schedule.get("endDate", "3999-12-31")
        # From yesterday, whose last slot can reach into today.
        day_index = day_filter.count_days_before(self.days.get_date(after) - ONE_DAY)
        first_day = day_filter.get_day(day_index)
        while first_day.isoformat() <= end_date:
            # One pass of this loop covers a run of consecutive active days.
            for period in self._iterate_slots(first_day):
                day = date.fromisoformat(period["date"])
                if day < first_day:
                    continue
                day_index = day_filter.count_days_before(day)
                if day_filter.get_day(day_index) != day or period["date"] > end_date:
                    break
                if period["end"] > max(after, period["start"]):
                    period["index"] += day_index * slot_count
                    yield period
            first_day = day_filter.get_day(day_index)

    @override
    def get_extra_period(self, instant: int) -> Period:
        periods = self._iterate_slots(self.days.get_date(instant) - ONE_DAY)
        return to_stored_period(next(period for period in periods if period["end"] > instant))

    def _iterate_slots(self, first_day: date) -> Iterator[DuePeriod]:
        """Unfiltered periods from before `first_day` on. `index` is the slot's position in its day."""
        slots = sorted(self.schedule["slots"], key=lambda slot: (slot < self.days.starts_at, slot))

        def iterate_days(position: int) -> Iterator[tuple[int, date, int]]:
            day = first_day - ONE_DAY
            while True:
                yield self.days.get_instant(day, slots[position]), day, position
                day += ONE_DAY

        # Merged by instant, because a time that a clock change skips can move past the next slot.
        due_times = heapq.merge(*map(iterate_days, range(len(slots))))
        previous_at = next(due_times)[0]
        for (due_at, day, position), (next_at, _, _) in pairwise(due_times):
            yield {
                "key": format_key(day, slots[position]),
                "start": (previous_at + due_at) // 2,
                "end": (due_at + next_at) // 2,
                "index": position,
                "timeZone": self.days.time_zone,
                "date": day.isoformat(),
                "lastDate": day.isoformat(),
                "slot": slots[position],
                "dueAt": due_at,
                "required": True,
                "pause": None,
            }
            previous_at = due_at


def _to_offset_ms(time_of_day: str) -> int:
    parsed = time.fromisoformat(time_of_day)
    return parsed.hour * HOUR_MS + parsed.minute * MINUTE_MS
