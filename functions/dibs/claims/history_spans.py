"""Merges periods and checks into spans that never overlap, in one streaming pass."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dibs.claims.history_checks import HistoryCheck, separate_doses
from dibs.schedules.occurrences import get_anchor
from dibs.schedules.records import DuePeriod


@dataclass
class Span:
    """A timeline's period with its check, if any, or a check that no period of the timeline contains."""

    start: int
    end: int
    period: DuePeriod | None
    check: HistoryCheck | None


def merge_spans(
    periods: Iterable[DuePeriod], checks: Iterable[HistoryCheck], margin_ms: int
) -> Iterator[Span]:
    """`periods` must be in order, and `checks` ordered by their period's start.

    `margin_ms` is the farthest that a dose as needed can be from the start of its check's period.
    """
    return _remove_overlaps(_pair_checks(periods, _sort_by_anchor(checks, margin_ms)))


def _sort_by_anchor(checks: Iterable[HistoryCheck], margin_ms: int) -> Iterator[HistoryCheck]:
    """An anchor is at most `margin_ms` before its period's start, so few checks wait in the heap."""
    heap: list[tuple[int, str, HistoryCheck]] = []
    for check in checks:
        while heap and heap[0][0] < check["period"]["start"] - margin_ms:
            yield heapq.heappop(heap)[2]
        for part in separate_doses(check):
            heapq.heappush(heap, (get_anchor(part), part["tapId"], part))
    yield from (check for _, _, check in sorted(heap))


def _pair_checks(periods: Iterable[DuePeriod], checks: Iterator[HistoryCheck]) -> Iterator[Span]:
    def create_check_span(check: HistoryCheck) -> Span:
        return Span(check["period"]["start"], check["period"]["end"], None, check)

    check = next(checks, None)
    for period in periods:
        is_open_ended, start = "lateAt" in period, period.get("ownStart", period["start"])
        while check and (is_open_ended or get_anchor(check) < start):
            yield create_check_span(check)
            check = next(checks, None)
        is_closed = check is not None and get_anchor(check) < period["end"]
        yield Span(start, period["end"], period, check if is_closed else None)
        if is_closed:
            check = next(checks, None)
    if check:
        yield from map(create_check_span, (check, *checks))


def _remove_overlaps(spans: Iterable[Span]) -> Iterator[Span]:
    """Spans overlap where an edit merged periods, and where a check has no period of the timeline."""
    previous: Span | None = None
    latest_anchor = -1
    for span in spans:
        period = span.period
        if span.check is None and period and "lateAt" not in period and period["start"] <= latest_anchor:
            continue  # a merged period, closed by a check that is shown with an earlier period
        if previous and span.start < previous.end:
            if previous.period is None and span.start > latest_anchor:
                boundary = span.start
            else:
                boundary = min(previous.end, get_anchor(span.check)) if span.check else previous.end
            previous.end = span.start = max(boundary, previous.start)
        if span.check:
            latest_anchor = get_anchor(span.check)
        elif span.start >= span.end:
            continue
        if previous:
            yield previous
        previous = span
    if previous:
        yield previous
