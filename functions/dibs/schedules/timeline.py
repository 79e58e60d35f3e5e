"""The periods of a schedule across all of its versions."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from dibs.core.clock import DAY_MS
from dibs.schedules.periods import contains_instant, parse_key
from dibs.schedules.records import UNBOUNDED, DuePeriod, Era, Interval
from dibs.schedules.versions import VersionedSchedule

# The farthest that a period can start from its key's date in the current zone, after a zone change.
MAX_ZONE_SHIFT_MS = 2 * DAY_MS


class Timeline:
    """Earlier versions are loaded only for instants that the current version does not cover.

    Args:
        current: None if the task has been deleted.
        load_eras: Returns the first few eras whose `until` is after an instant, oldest first.
    """

    def __init__(
        self, current: VersionedSchedule | None, created_at: int, load_eras: Callable[[int], Sequence[Era]]
    ) -> None:
        self.current = current
        self._created_at = created_at
        self._load_eras = load_eras
        self._eras_end = current.handover["coversFrom"] if current else UNBOUNDED
        # Each loaded era, with the interval that it is known to cover.
        self._eras: list[tuple[Interval, VersionedSchedule]] = []

    def iterate_versions(self, after: int) -> Iterator[tuple[VersionedSchedule, int]]:
        """Each version that covers time after `after`, with the instant up to which it does."""
        after = max(after, 0)
        while after < self._eras_end:
            loaded = next((era for era in self._eras if contains_instant(era[0], after)), None)
            if loaded is None:
                self._load_page(after)
            else:
                after = loaded[0]["end"]
                yield loaded[1], after
        if self.current:
            yield self.current, UNBOUNDED

    def find_version_at(self, instant: int) -> VersionedSchedule | None:
        return next((version for version, _ in self.iterate_versions(instant)), None)

    def _load_page(self, after: int) -> None:
        eras = self._load_eras(after)
        if not eras:
            self._eras_end = after
        for era in eras:
            self._eras.append(
                ({"start": after, "end": era["until"]}, VersionedSchedule(era, self._created_at))
            )
            after = era["until"]

    def iterate_periods(self, after: int) -> Iterator[DuePeriod]:
        """The periods that end after `after`, in order. One that an edit merged can overlap earlier ones."""
        for version, until in self.iterate_versions(after):
            for period in version.iterate_periods(after):
                if period["end"] > until:
                    break
                yield period

    def find_period_at(self, instant: int) -> DuePeriod | None:
        period = next(self.iterate_periods(instant), None)
        return period if period and period["start"] <= instant else None

    def find_period_by_key(self, key: str, current: VersionedSchedule) -> DuePeriod | None:
        day_start = current.days.get_start(parse_key(key)[0])
        after, before = day_start - MAX_ZONE_SHIFT_MS, day_start + DAY_MS + MAX_ZONE_SHIFT_MS

        def find_match(periods: Iterator[DuePeriod]) -> DuePeriod | None:
            candidates = takewhile(lambda period: period["start"] < before, periods)
            return next((period for period in candidates if period["key"] == key), None)

        return find_match(current.iterate_periods(after)) or find_match(self.iterate_periods(after))
