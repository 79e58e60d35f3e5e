"""The state of each past period, with its doses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice, takewhile
from typing import cast

from dibs.claims.history_checks import attach_duplicates
from dibs.claims.history_spans import Span, merge_spans
from dibs.claims.models import (
    Dose,
    HistoryCounts,
    HistoryEntry,
    HistoryPage,
    HistoryPeriod,
    HistoryRange,
    PeriodState,
)
from dibs.claims.records import Act, Check, Tap, select_fields, summarize_tap
from dibs.claims.repository import ClaimRepository
from dibs.claims.state import ClaimState
from dibs.core.clock import DAY_MS, HOUR_MS
from dibs.core.local_days import LocalDays, to_local_datetime
from dibs.schedules.occurrences import get_anchor
from dibs.schedules.periods import clamp_instant, get_finite_end, is_paused_at, parse_key
from dibs.schedules.records import DuePeriod
from dibs.schedules.timeline import MAX_ZONE_SHIFT_MS, Timeline

# Leaves room for the rest of a reply within 4 MB.
MAX_PAGE_BYTES = 3_500_000

_MAX_MARKING_DISTANCE_MS = 28 * DAY_MS
_MAX_DAY_LENGTH_MS = DAY_MS + HOUR_MS


@dataclass(frozen=True, kw_only=True)
class HistorySource:
    repository: ClaimRepository
    state: ClaimState | None  # None if the document has been deleted
    created_at: int
    days: LocalDays


def get_history_page(source: HistorySource, arguments: HistoryRange) -> HistoryPage:
    arguments.require_history_length()
    entries: list[HistoryEntry] = []
    cursor, byte_count = None, 0
    for entry in iterate_entries(
        source, arguments.first_date, arguments.last_date, int(arguments.cursor or 0)
    ):
        byte_count += len(json.dumps(entry))
        if entries and byte_count > MAX_PAGE_BYTES:
            cursor = str(entry["period"]["start"])
            break
        entries.append(entry)
    counted = [entry for entry in entries if arguments.first_date <= entry["date"] <= arguments.last_date]
    states = [entry["state"] for entry in counted]
    counts = HistoryCounts(
        given=sum(len(entry["doses"]) for entry in counted),
        late=sum(dose["late"] for entry in counted for dose in entry["doses"]),
        doubled=states.count("doubled"),
        missed=states.count("missed"),
        skipped=states.count("skipped"),
    )
    return {"timeZone": source.days.time_zone, "entries": entries, "counts": counts, "cursor": cursor}


def iterate_entries(source: HistorySource, first: str, last: str, resume_at: int) -> Iterator[HistoryEntry]:
    """The entries that have a day from `first` to `last` and end after `resume_at`, oldest first."""
    state, repository = source.state, source.repository
    version = state.version if state else None
    timeline = repository.create_timeline(version, source.created_at, state.unsaved_eras if state else ())
    # Without an edit, each check's period is a period of the calendar or lies between two of them.
    is_uniform = version is not None and version.kind.has_calendar and not version.is_revised
    start = source.days.get_start(date.fromisoformat(first))
    end = source.days.get_end(date.fromisoformat(last))
    margin_ms = _get_margin_ms(source, timeline, start, end)
    start, end = max(start, resume_at) - margin_ms, end + margin_ms
    if end <= start:
        return

    # A period that an edit merged overlaps earlier ones, whose checks must not be taken for its own.
    periods = _list_periods(timeline, start, end)
    if (earliest_start := min([start, *(period["start"] for period in periods)])) < start and not is_uniform:
        periods = _list_periods(timeline, earliest_start, end)
    checks_start = min([start, *(period["start"] for period in periods)])
    checks_end = max([end, *(period["end"] for period in periods[-1:])])
    if is_uniform and version:
        checks_start = min(checks_start, version.kind.get_extra_period(start)["start"])
    earlier_checks = [] if is_uniform else list(islice(repository.iterate_earlier_checks(checks_start), 1))
    checks = chain(earlier_checks, repository.iterate_checks_between(checks_start, checks_end))
    if state and state.open_period and state.open_period["start"] < end:
        periods.append(state.open_period)

    for span in merge_spans(periods, attach_duplicates(repository, checks), margin_ms):
        if span.end <= resume_at and span.start < resume_at:
            continue
        span.start = max(span.start, resume_at)
        entry = _create_entry(span, timeline, source.days, repository.transaction.now)
        if entry is None:
            continue
        has_day_in_range = entry["firstDate"] <= last and (entry["lastDate"] or first) >= first
        if has_day_in_range or first <= entry["date"] <= last:
            yield entry


def _get_margin_ms(source: HistorySource, timeline: Timeline, start: int, end: int) -> int:
    """How far outside `[start, end)` the period of an entry that is marked inside it can lie."""
    state = source.state
    margin_ms = 0
    for version, until in timeline.iterate_versions(start - _MAX_MARKING_DISTANCE_MS):
        min_gap_ms = version.get_min_gap_ms(state.min_gap_minutes if state else None)
        samples = (*version.handover["periods"], *islice(version.kind.iterate_periods(0), 1))
        margin_ms = max(
            margin_ms, version.kind.get_lookback_ms(min_gap_ms), *map(_get_marking_distance_ms, samples)
        )
        if until >= end:
            break
    return margin_ms + (0 if state and not state.version.is_revised else MAX_ZONE_SHIFT_MS)


def _get_marking_distance_ms(period: DuePeriod) -> int:
    """How early or late the check of a period of several days can be, and still mark the day it was made."""
    is_one_day = period["date"] == period["lastDate"]
    return 0 if is_one_day else min(period["end"] - period["start"], _MAX_MARKING_DISTANCE_MS)


def _list_periods(timeline: Timeline, start: int, end: int) -> list[DuePeriod]:
    return list(takewhile(lambda period: period["start"] < end, timeline.iterate_periods(start)))


def _create_entry(span: Span, timeline: Timeline, current_days: LocalDays, now: int) -> HistoryEntry | None:
    period, check = span.period, span.check
    if check is None:
        assert period is not None  # noqa: S101 - narrows the type
        state = _get_unchecked_state(period, now)
        if state is None:
            return None
        entry = _describe_period(span, period, state)
        if state == "open":
            today = current_days.get_date(now).isoformat()
            entry["date"] = min(max(today, period["date"]), period["lastDate"])
        return entry

    version = timeline.find_version_at(get_anchor(check))
    days = version.days if version else current_days
    if period:
        days = LocalDays(period["timeZone"], period.get("dayStartsAt", days.starts_at))
    days = replace(days, time_zone=check.get("timeZone", days.time_zone))
    check = {**check, "timeZone": days.time_zone}
    late_at = (
        None
        if "extra" in check["period"]
        else check["period"].get("lateAt", (period or check["period"])["end"])
    )
    taps: list[Tap] = [*([] if check["skipped"] else [check]), *check["duplicates"]]
    doses = sorted((_create_dose(tap, late_at) for tap in taps), key=lambda dose: dose["at"])
    state = "doubled" if len(doses) > 1 or check["isDuplicate"] else "done" if doses else "skipped"
    entry = _describe_period(span, period, state) if period else _describe_check(span, check, days, state)
    if period and period["slot"] is None and span.end < period["end"]:
        # A later check in the same period has an entry of its own, which starts where this one ends.
        entry["lastDate"] = days.get_date(max(span.start, span.end - 1)).isoformat()
        entry["firstDate"] = min(entry["firstDate"], days.get_date(check["at"]).isoformat())
    bounds = period or check["period"]
    if entry["slot"] and bounds["end"] - bounds["start"] > _MAX_DAY_LENGTH_MS:
        # An edit has extended the slot over other days, whose history must include its doses.
        entry["firstDate"] = min(entry["date"], days.get_date(span.start).isoformat())
        entry["lastDate"] = max(entry["date"], days.get_date(span.end - 1).isoformat())
    if period and "retired" in period:
        # A schedule without a calendar gives the check a key of its own, which is the one that Today shows.
        entry["period"]["key"] = check["period"]["key"]
    if "extra" in check["period"]:
        entry["period"]["extra"] = True
    done_date = days.get_date(check["at"]).isoformat()
    entry["date"] = min(max(done_date, entry["firstDate"]), entry["lastDate"] or done_date)
    if period and 0 < abs(check["at"] - clamp_instant(check["at"], period)) < _get_marking_distance_ms(
        period
    ):
        entry["date"] = done_date
    return {**entry, "check": cast("Check", select_fields(check, Check)), "doses": doses}


def _get_unchecked_state(period: DuePeriod, now: int) -> PeriodState | None:
    """None for a period that has no entry."""
    if period["start"] > now or "retired" in period:
        return None
    if period["end"] <= now:
        return "paused" if period["pause"] else "missed" if period["required"] else None
    if is_paused_at(period, now):
        return "paused"
    return "overdue" if now >= period.get("lateAt", period["end"]) else "open"


def _describe_period(span: Span, period: DuePeriod, state: PeriodState) -> HistoryEntry:
    end = get_finite_end({"start": span.start, "end": span.end})
    return {
        "period": HistoryPeriod(key=period["key"], start=span.start, end=end),
        "state": state,
        "check": None,
        "doses": [],
        "date": period["date"],
        "firstDate": period["date"],
        "lastDate": None if end is None else period["lastDate"],
        "slot": period["slot"],
        "dueAt": period["dueAt"],
        "timeZone": period["timeZone"],
    }


def _describe_check(span: Span, check: Check, days: LocalDays, state: PeriodState) -> HistoryEntry:
    key = check["period"]["key"]
    slot_date, slot = parse_key(key)
    first_date = slot_date if slot else days.get_date(span.start)
    last_date = slot_date if slot else days.get_date(max(span.start, span.end - 1))
    return {
        "period": HistoryPeriod(key=key, start=span.start, end=span.end),
        "state": state,
        "check": None,
        "doses": [],
        "date": first_date.isoformat(),
        "firstDate": first_date.isoformat(),
        "lastDate": last_date.isoformat(),
        "slot": slot,
        "dueAt": None,
        "timeZone": days.time_zone,
    }


def _create_dose(tap: Tap, late_at: int | None) -> Dose:
    """`tap` is a check or an act, with its `timeZone`."""
    time_zone = cast("Act", tap)["timeZone"]
    local_time = to_local_datetime(tap["at"], time_zone)
    return {
        **summarize_tap(tap),
        "enteredByName": tap["enteredByName"],
        "note": tap["note"],
        "logged": tap["logged"],
        "tooClose": tap["tooClose"],
        "late": late_at is not None and tap["at"] >= late_at,
        "timeZone": time_zone,
        "date": local_time.date().isoformat(),
        "time": f"{local_time:%H:%M}",
    }
