"""Derives the next version of a schedule from an edit.

Periods that have ended keep their bounds and keys. The running period is kept, resized or replaced, and the
new schedule takes over after it. Those periods are stored in the new version's `handover`, so the present
never needs an earlier version, and no check is rewritten.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice, takewhile

from dibs.core.clock import to_datetime
from dibs.schedules.occurrences import Occurrence, find_closing, get_anchor, list_dose_times
from dibs.schedules.periods import contains_instant, find_unused_key, format_key, intersect_intervals
from dibs.schedules.records import (
    UNBOUNDED,
    DuePeriod,
    Era,
    Handover,
    Interval,
    ScheduleSettings,
    ScheduleVersion,
)
from dibs.schedules.timeline import MAX_ZONE_SHIFT_MS
from dibs.schedules.versions import VersionedSchedule

# More than a day has slots. It bounds a handover when many edits in one day each leave a retired period.
_MAX_PAST_PERIODS = 16


def revise_version(
    old: VersionedSchedule, settings: ScheduleSettings, recent: Sequence[Occurrence], now: int
) -> tuple[VersionedSchedule, Era | None]:
    """The new version, and the era to store if `old` has periods that the new one does not carry."""
    is_same_pause = all(settings.get(name) == old.record.get(name) for name in ("pausedFrom", "pausedUntil"))
    paused_since = old.pause["start"] if old.pause and old.is_paused_at(now) else now
    record = ScheduleVersion(
        **settings,
        pausedSince=old.record["pausedSince"] if is_same_pause else paused_since,
        timingSince=max(now, old.record["timingSince"] + 1),
        dueFrom=old.due_from,
        handover=Handover(coversFrom=0, periods=[], regularFrom=0, indexOffset=0),
    )
    new = VersionedSchedule(record, old.created_at)
    if old.kind.has_calendar or new.kind.has_calendar:
        handover = _Edit(old, new, recent, now).create_handover()
    else:
        handover = old.handover
    era = None
    if handover["coversFrom"] > old.handover["coversFrom"]:
        era = Era(**old.record, until=handover["coversFrom"])
    return VersionedSchedule({**record, "handover": handover}, old.created_at), era


def create_final_era(version: VersionedSchedule, now: int) -> Era:
    """The era that keeps the ended periods of a deleted task."""
    return Era(**version.record, until=max(now, version.handover["coversFrom"] + 1))


@dataclass(frozen=True)
class _Edit:
    old: VersionedSchedule
    new: VersionedSchedule  # without its handover, so it yields the new schedule's own periods
    recent: Sequence[Occurrence]
    now: int

    def create_handover(self) -> Handover:
        kept = self.old.list_past_periods(self.now)[-_MAX_PAST_PERIODS:]
        unfinished = self._list_unfinished_periods()
        kept += map(self._refresh_period, unfinished[:-1])
        last = self._separate_earlier_checks(unfinished[-1]) if unfinished else None
        replaced = None
        if last and (end := self._get_kept_end(last)) is not None:
            kept.append(self._merge_earlier_checks(self._resize_period(self._refresh_period(last), end)))
        elif last:
            replaced = self._refresh_period(last)
        ended_keys = self._list_ended_keys()
        used_keys = {*ended_keys, *(period["key"] for period in kept)}
        boundary = self._get_boundary(kept)
        following, regular_from = self._list_following_periods(boundary, replaced, used_keys)

        indexes = [period["index"] for period in kept if "retired" not in period]
        index_offset = indexes[-1] + 1 - following[0]["index"] if indexes and following else 0
        for period in following:
            period["index"] += index_offset
        retired_end = min([self.now, *(period["start"] for period in following)])
        if replaced and retired_end > replaced["start"]:
            # Under another key, so that a queued tap that names the replaced period is resolved by its time.
            key = find_unused_key(
                replaced["key"], used_keys | {replaced["key"]} | {period["key"] for period in following}
            )
            kept.append(
                {**self._resize_period(replaced, retired_end), "key": key, "required": False, "retired": True}
            )
        periods = [*kept, *following]
        return Handover(
            coversFrom=self._get_covers_from(periods),
            periods=periods,
            regularFrom=regular_from,
            indexOffset=index_offset,
            usedKeys=sorted(ended_keys - {period["key"] for period in periods}),
        )

    def _list_ended_keys(self) -> set[str]:
        """The keys of ended periods whose date could come again after a move to another zone."""
        earliest = self.now - MAX_ZONE_SHIFT_MS
        periods = takewhile(lambda period: period["end"] <= self.now, self.old.iterate_periods(earliest))
        keys = {*self.old.handover.get("usedKeys", ()), *(period["key"] for period in periods)}
        return {key for key in keys if key >= to_datetime(earliest).date().isoformat()}

    def _get_covers_from(self, periods: list[DuePeriod]) -> int:
        """The instant after which every ended period is one of `periods`."""
        starts = [period["start"] for period in periods[:1]]
        if not periods or periods[0]["end"] > self.now:
            starts.append(self.old.days.get_start(self.old.days.get_date(self.now)))
        dropped_ends = (
            period["end"]
            for period in self.old.handover["periods"]
            if period["end"] <= self.now and period not in periods
        )
        return max(self.old.handover["coversFrom"], min(starts), *dropped_ends)

    @property
    def _has_same_schedule(self) -> bool:
        return self.old.kind.schedule == self.new.kind.schedule

    def _list_unfinished_periods(self) -> list[DuePeriod]:
        """The running period, and the next one if it has been checked early."""
        if not self.old.kind.has_calendar:
            return self._list_latest_checked_period()
        upcoming = list(islice(self.old.iterate_periods(self.now), 2))
        running = [period for period in upcoming if period["start"] <= self.now]
        next_periods = upcoming[len(running) : len(running) + 1] if self.new.kind.has_calendar else []
        return running + [period for period in next_periods if find_closing(self.recent, period)]

    def _list_latest_checked_period(self) -> list[DuePeriod]:
        """A schedule without a calendar has no running period. The latest check's period stands for it."""
        if not self.recent or get_anchor(self.recent[0]) < self.old.handover["regularFrom"]:
            return []
        period = self.recent[0]["period"]
        start = max(period["start"], self.old.handover["regularFrom"])
        day = self.old.days.get_date(start)
        return [self.old.kind.create_span(day, day, {"start": start, "end": period["end"]}, index=0)]

    def _get_kept_end(self, period: DuePeriod) -> int | None:
        """The new end of the last unfinished period, or None if the new schedule replaces it."""
        check = find_closing(self.recent, period)
        earliest_end = max(self.now, (get_anchor(check) if check else period["start"]) + 1)
        if self._has_same_schedule:
            if self.old.days == self.new.days:
                return period["end"]
            return max(earliest_end, self._find_nearest_end(period["end"]))
        if period["slot"] and "slots" in self.new.kind.schedule:
            # The new slot around the old due time is the same dose at another time.
            counterpart = next(self.new.iterate_periods(period["dueAt"]), None)
            if counterpart and contains_instant(counterpart, period["dueAt"]):
                return (
                    max(earliest_end, counterpart["end"]) if check or counterpart["end"] <= self.now else None
                )
        if check is None:
            return None
        anchor, reference = get_anchor(check), max(self.now, period["start"])
        successor = next(self.new.iterate_periods(reference), None)
        if successor is None:
            return period["end"] if self.new.kind.has_calendar else min(period["end"], earliest_end)
        is_done_today = self.old.days.get_date(check["at"]) == self.old.days.get_date(self.now)
        if successor["start"] <= anchor or (is_done_today and successor["start"] <= reference):
            return successor["end"]
        return min(period["end"], successor["start"])

    def _find_nearest_end(self, old_end: int) -> int:
        periods = self.new.iterate_periods(old_end - MAX_ZONE_SHIFT_MS)
        ends = takewhile(lambda end: end < old_end + MAX_ZONE_SHIFT_MS, (period["end"] for period in periods))
        # The later of two equally near ends, because a longer period cannot cause a double dose.
        return min(ends, key=lambda end: (abs(end - old_end), -end), default=old_end)

    def _get_boundary(self, kept: list[DuePeriod]) -> int:
        """The instant before which no new period may start."""
        if not kept:
            # A first version has no earlier periods to overlap.
            return min(self.now, self.old.handover["coversFrom"])
        end = kept[-1]["end"]
        if end <= self.now and self._has_same_schedule and self.old.days != self.new.days:
            # On a day off, a move west must not reopen the period that has just ended.
            return max(end, self._find_nearest_end(end))
        return end

    def _list_following_periods(
        self, boundary: int, replaced: DuePeriod | None, used_keys: set[str]
    ) -> tuple[list[DuePeriod], int]:
        """The new periods that may need adjusting, and the instant at which regular ones resume."""
        regular_from = max(boundary, self.now)
        last_used_date = max(used_keys, default="")[:10]
        following: list[DuePeriod] = []
        skipped_start = UNBOUNDED
        for period in self.new.iterate_periods(regular_from):
            if following and period["date"] > last_used_date:
                break
            if period["slot"] and period["dueAt"] < boundary and not self._has_same_schedule:
                skipped_start = boundary  # that dose belongs to a kept period
                continue
            if not following:
                period = self._adjust_first_period(period, boundary, replaced)  # noqa: PLW2901
                period["start"] = min(period["start"], skipped_start)
            period["key"] = find_unused_key(period["key"], used_keys)
            following.append(period)
        if following:
            return following, following[-1]["end"]
        return [], UNBOUNDED if self.new.kind.has_calendar else regular_from

    def _adjust_first_period(self, period: DuePeriod, boundary: int, replaced: DuePeriod | None) -> DuePeriod:
        if period["start"] < boundary:
            period["start"] = boundary
            period["dueAt"] = max(period["dueAt"], boundary)
            if period["slot"] is None:
                first_day = self.new.days.get_date(boundary)
                period["key"] = period["date"] = format_key(first_day)
                period["dueAt"] = self.new.kind.get_due_time(first_day, period)
            period = self._merge_earlier_checks(period)
        was_required = replaced["required"] if replaced else self._has_same_schedule
        period["required"] &= was_required or period["dueAt"] >= self.now
        inherited_pause = replaced and replaced["pause"] and intersect_intervals(replaced["pause"], period)
        period["pause"] = self.new.get_paused_part(period) or inherited_pause or None
        return period

    def _merge_earlier_checks(self, period: DuePeriod) -> DuePeriod:
        """When daily becomes weekly, the week is done if any of its days was.

        The period then starts with the week, so that such a check closes it. It overlaps the ended days,
        which a lookup by time finds first.
        """
        whole = next(self.new.iterate_periods(period["end"] - 1), None)
        if self._has_same_schedule or whole is None or whole["slot"] or whole["end"] != period["end"]:
            return period
        earlier_part = Interval(start=whole["start"], end=period["start"])
        check = find_closing(self.recent, earlier_part)
        if not (check and list_dose_times([check])):
            return period
        return {**period, "start": whole["start"], "ownStart": period["start"]}

    def _separate_earlier_checks(self, period: DuePeriod) -> DuePeriod:
        """Reverses `_merge_earlier_checks` for another schedule, which those checks may not close."""
        if self._has_same_schedule:
            return period
        separated = period.copy()
        separated["start"] = separated.pop("ownStart", period["start"])
        return separated

    def _refresh_period(self, period: DuePeriod) -> DuePeriod:
        """Applies the new pause and `remindAt`. The elapsed part of the old pause still counts."""
        elapsed_pause = period["pause"] and intersect_intervals(
            period["pause"], {"start": 0, "end": self.now}
        )
        refreshed: DuePeriod = {**period, "pause": self.new.get_paused_part(period) or elapsed_pause}
        if period["slot"] is None and self.old.kind.remind_at != self.new.kind.remind_at:
            refreshed["dueAt"] = self.new.kind.get_due_time(date.fromisoformat(period["date"]), period)
            refreshed["required"] |= period["dueAt"] < self.old.due_from <= refreshed["dueAt"]
        return refreshed

    def _resize_period(self, period: DuePeriod, end: int) -> DuePeriod:
        resized: DuePeriod = {**period, "end": end}
        if end <= self.now < period["dueAt"]:
            resized["required"] = False  # the edit ends it before it is due, so nobody has missed it
        if period["slot"] is None and not self._has_same_schedule:
            resized["lastDate"] = max(period["date"], self.new.days.get_date(end - 1).isoformat())
        resized["pause"] = self.new.get_paused_part(resized) or period["pause"]
        return resized
