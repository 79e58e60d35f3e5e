"""What schedules need to know of standing checks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NotRequired, ReadOnly, TypedDict

from dibs.schedules.periods import clamp_instant, contains_instant
from dibs.schedules.records import Interval, Period


class TimedTap(TypedDict):
    at: ReadOnly[int]


class Occurrence(TimedTap):
    """The fields of a check that affect periods."""

    period: ReadOnly[Period]
    skipped: ReadOnly[bool]
    alsoBy: ReadOnly[Sequence[TimedTap]]
    timeZone: ReadOnly[NotRequired[str]]


def get_anchor(occurrence: Occurrence) -> int:
    """A check closes the period that contains its anchor: its time, clamped to the period that it named.

    Edits therefore never rewrite a check. In format 1 the time always lay in the period, and is the anchor.
    """
    return clamp_instant(occurrence["at"], occurrence["period"])


def list_dose_times(occurrences: Iterable[Occurrence]) -> list[int]:
    """When the job was really done. A duplicate tap counts, and a skip does not."""
    return [
        tap["at"]
        for occurrence in occurrences
        for tap in (*(() if occurrence["skipped"] else (occurrence,)), *occurrence["alsoBy"])
    ]


def find_closing[T: Occurrence](occurrences: Iterable[T], period: Interval) -> T | None:
    return next(
        (candidate for candidate in occurrences if contains_instant(period, get_anchor(candidate))), None
    )


@dataclass
class OccurrenceLookup[T: Occurrence]:
    """Finds standing checks, in `recent` where possible.

    Args:
        recent: Includes every check whose anchor is at or after `recent_from`. The latest anchor is first.
        load_older: Returns at least the checks whose period overlaps `[start, end)`.
    """

    recent: Sequence[T]
    recent_from: int
    load_older: Callable[[int, int], Sequence[T]]
    _loaded: list[tuple[Interval, Sequence[T]]] = field(default_factory=list, init=False)

    def list_near(self, start: int, end: int, margin_ms: int = 0) -> Sequence[T]:
        """Checks that include those with an anchor in `[start, end)`.

        A load is widened by `margin_ms` on each side, so that it also answers the next call.
        """
        if start >= self.recent_from:
            return self.recent
        for interval, occurrences in self._loaded:
            if interval["start"] <= start and end <= interval["end"]:
                return occurrences
        interval = Interval(start=start - margin_ms, end=end + margin_ms)
        older = self.load_older(interval["start"], interval["end"])
        occurrences = [*self.recent, *(candidate for candidate in older if candidate not in self.recent)]
        self._loaded.append((interval, occurrences))
        return occurrences

    def find_closing(self, period: Interval, margin_ms: int = 0) -> T | None:
        return find_closing(self.recent, period) or find_closing(
            self.list_near(period["start"], period["end"], margin_ms), period
        )

    def has_dose_within(self, instant: int, distance_ms: int) -> bool:
        def has_near_dose(occurrences: Sequence[T]) -> bool:
            return any(abs(instant - dose_time) < distance_ms for dose_time in list_dose_times(occurrences))

        return distance_ms > 0 and (
            has_near_dose(self.recent)
            or has_near_dose(self.list_near(instant - distance_ms, instant + distance_ms))
        )
