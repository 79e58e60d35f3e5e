"""The periods of one version of a schedule."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import takewhile

from dibs.core.clock import DAY_MS, MINUTE_MS
from dibs.core.local_days import LocalDays
from dibs.schedules.kinds import create_kind
from dibs.schedules.occurrences import Occurrence
from dibs.schedules.periods import contains_instant, intersect_intervals
from dibs.schedules.records import UNBOUNDED, DuePeriod, Handover, Interval, ScheduleSettings, ScheduleVersion

# The default minimum gap is the shortest time between two due times, divided by this.
_DEFAULT_GAP_DIVISOR = 4


class VersionedSchedule:
    """`created_at` supplies what a format 1 record lacks."""

    def __init__(self, record: ScheduleVersion, created_at: int) -> None:
        self.record = record
        self.created_at = created_at
        self.days = LocalDays(record["timeZone"], record["dayStartsAt"])
        self.kind = create_kind(record["schedule"], self.days, record.get("remindAt"))
        self.is_revised = record["timingSince"] != created_at
        self.handover = record.get("handover") or Handover(
            coversFrom=record["timingSince"] if self.is_revised else 0,
            periods=[],
            regularFrom=0,
            indexOffset=0,
        )
        self.pause = self._get_pause()
        if "dueFrom" in record:
            self.due_from = record["dueFrom"]
        else:
            # A `startDate` before the day of creation was explicit. A later one makes no difference.
            self.due_from = 0 if self.kind.start_date < self.days.get_date(created_at) else created_at

    def get_min_gap_ms(self, min_gap_minutes: int | None) -> int:
        if min_gap_minutes is None:
            return self.kind.get_shortest_interval_ms() // _DEFAULT_GAP_DIVISOR
        return min_gap_minutes * MINUTE_MS

    def is_paused_at(self, instant: int) -> bool:
        return self.pause is not None and contains_instant(self.pause, instant)

    def iterate_periods(self, after: int) -> Iterator[DuePeriod]:
        """This version's periods that end after `after`, in order."""
        after = max(after, self.handover["coversFrom"])
        yield from (period for period in self.handover["periods"] if period["end"] > after)
        if self.handover["regularFrom"] == UNBOUNDED:
            return
        for period in self.kind.iterate_periods(max(after, self.handover["regularFrom"])):
            period["index"] += self.handover["indexOffset"]
            period["required"] = period["dueAt"] >= self.due_from
            period["pause"] = self.get_paused_part(period)
            yield period

    def list_past_periods(self, now: int) -> list[DuePeriod]:
        """The periods that have ended today, or else the last one that ended, and retired ones after it."""
        today_start = self.days.get_start(self.days.get_date(now))
        latest_start = min(now, self.kind.get_active_interval()["end"])
        earliest = self.handover["coversFrom"]
        if not self.handover["periods"]:
            earliest = max(earliest, self.kind.get_active_interval()["start"] - DAY_MS)
        window_ms = DAY_MS
        while True:
            after = latest_start - window_ms
            ended = list(takewhile(lambda period: period["end"] <= now, self.iterate_periods(after)))
            ends = [period["end"] for period in ended if "retired" not in period]
            if ends or after <= earliest:
                first_end = min(today_start + 1, ends[-1]) if ends else 0
                return [period for period in ended if period["end"] >= first_end]
            window_ms *= 8

    def get_open_period(self, recent: Sequence[Occurrence], index: int) -> DuePeriod | None:
        period = self.kind.get_open_period(recent, self.handover["regularFrom"])
        if period is None:
            return None
        period["index"] = index
        period["pause"] = pause = self.get_paused_part(period)
        if pause and pause["start"] < period["lateAt"]:
            resume_day = self.days.get_date(pause["end"])
            period["dueAt"] = self.kind.get_due_time(
                resume_day, {"start": pause["end"], "end": period["end"]}
            )
            period["lateAt"] = self.days.get_end(resume_day)
        return period

    def get_paused_part(self, period: DuePeriod) -> Interval | None:
        """A slot is paused with its day, although its period can reach into the adjacent days."""
        if self.pause is None or period["slot"] is None:
            return self.pause and intersect_intervals(self.pause, period)
        day = date.fromisoformat(period["date"])
        day_start = self.days.get_start(day)
        paused_part = intersect_intervals(self.pause, {"start": day_start, "end": self.days.get_end(day)})
        if paused_part is None:
            return None
        start = period["start"] if paused_part["start"] == day_start else paused_part["start"]
        return intersect_intervals({"start": start, "end": period["end"]}, period)

    def _get_pause(self) -> Interval | None:
        """A pause never starts before it was set, so a tap from before then still counts on arrival."""
        if not (paused_until := self.record["pausedUntil"]):
            return None
        start = self.record["pausedSince"]
        if paused_from := self.record.get("pausedFrom"):
            start = max(start, self.days.get_start(date.fromisoformat(paused_from)))
        return {"start": start, "end": self.days.get_start(date.fromisoformat(paused_until))}


def create_first_version(
    settings: ScheduleSettings, now: int, *, has_explicit_start: bool
) -> VersionedSchedule:
    record = ScheduleVersion(
        **settings, pausedSince=now, timingSince=now, dueFrom=0 if has_explicit_start else now, handover=None
    )
    return VersionedSchedule(record, now)
