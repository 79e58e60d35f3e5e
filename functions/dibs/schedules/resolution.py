"""Decides which period a tap is for, and which check has closed it."""

from itertools import takewhile

from dibs.core.local_days import ONE_DAY
from dibs.schedules.kinds.base import PeriodResolution, TapQuery
from dibs.schedules.occurrences import Occurrence
from dibs.schedules.periods import clamp_instant, is_paused_at, parse_key, to_stored_period
from dibs.schedules.records import DuePeriod, Interval
from dibs.schedules.timeline import Timeline
from dibs.schedules.versions import VersionedSchedule


def resolve_period[T: Occurrence](
    timeline: Timeline, current: VersionedSchedule, query: TapQuery[T]
) -> PeriodResolution[T] | None:
    """None if a tap that is not logged names a period too far from its time."""
    if query.open_period and query.open_period["key"] == query.period_key:
        return current.kind.resolve_period(query, current.pause)
    instant: int | None = query.at
    period = None
    if query.period_key:
        period = timeline.find_period_by_key(query.period_key, current)
        if period is None and current.kind.has_calendar:
            instant = _resolve_unknown_key(current, query, query.period_key)
    if instant is None:
        return None
    period = period or timeline.find_period_at(instant)
    if period is None:
        version = timeline.find_version_at(instant) or current
        return version.kind.resolve_period(query, version.pause) or _resolve_extra_period(
            timeline, version, query, instant
        )
    if query.period_key and not query.is_logged and not _is_adjacent(timeline, period, query.at):
        return None
    winner = query.lookup.find_closing(period, query.min_gap_ms)
    return PeriodResolution(
        to_stored_period(period), winner, period["timeZone"], not is_paused_at(period, query.at)
    )


def _resolve_unknown_key[T: Occurrence](
    current: VersionedSchedule, query: TapQuery[T], key: str
) -> int | None:
    """The instant that a key stands for, if it names a day off or a period that an edit has removed."""
    day, slot = parse_key(key)
    days = current.days
    if not query.is_logged:
        earliest_day = days.get_date(current.handover["coversFrom"]) - ONE_DAY
        if not current.is_revised or not earliest_day <= day <= days.get_date(query.at) + ONE_DAY:
            return None
    if slot:
        return days.get_instant(day, slot)
    day_interval = Interval(start=days.get_start(day), end=days.get_end(day))
    return clamp_instant(query.at, day_interval) if query.is_logged else query.at


def _is_adjacent(timeline: Timeline, period: DuePeriod, at: int) -> bool:
    """Whether no whole period lies between `period` and `at`."""
    if period["end"] <= at:
        earlier = takewhile(lambda other: other["end"] <= at, timeline.iterate_periods(period["end"]))
        return all("retired" in other for other in earlier)
    later = (other for other in timeline.iterate_periods(at) if other["start"] > at)
    return period["start"] <= at or next(later, None) == period


def _resolve_extra_period[T: Occurrence](
    timeline: Timeline, version: VersionedSchedule, query: TapQuery[T], instant: int
) -> PeriodResolution[T]:
    """The local day or slot that contains `instant`, without the parts that scheduled periods cover."""
    period = version.kind.get_extra_period(instant)
    winner = None
    if query.is_logged:
        for neighbour in timeline.iterate_periods(period["start"]):
            if neighbour["end"] > instant:
                period["end"] = min(period["end"], neighbour["start"])
                break
            period["start"] = neighbour["end"]
        winner = query.lookup.find_closing(period, query.min_gap_ms)
    return PeriodResolution(period, winner, version.days.time_zone, is_due=False)
