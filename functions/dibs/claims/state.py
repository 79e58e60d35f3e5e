"""The state of one claimed document, as a pure value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

from dibs.claims.records import Check, StoredClaimState, select_fields, to_agenda_period
from dibs.core.clock import HOUR_MS
from dibs.schedules.edits import revise_version
from dibs.schedules.occurrences import get_anchor, list_dose_times
from dibs.schedules.records import DuePeriod, Era, ScheduleSettings, ScheduleVersion
from dibs.schedules.versions import VersionedSchedule

MIN_RECENT_CHECKS = 4
MAX_RECENT_CHECKS = 64
# Covers all of today's slots, the first of which can start up to 12 hours before its day.
_RECENT_WINDOW_MS = 36 * HOUR_MS


@dataclass(frozen=True, kw_only=True)
class ClaimState:
    version: VersionedSchedule
    min_gap_minutes: int | None = None
    recent: Sequence[Check] = ()
    recent_from: int = 0
    revision: int = 0
    completed_count: int = 0
    # The results of edits that have not been written yet.
    is_version_saved: bool = False
    unsaved_eras: Sequence[Era] = ()

    @classmethod
    def parse_fields(cls, fields: Mapping[str, Any]) -> Self:
        stored = cast("StoredClaimState", fields)
        recent = stored["recent"]
        # Format 1 always kept exactly the latest four checks.
        format_1_recent_from = recent[-1]["at"] + 1 if len(recent) >= MIN_RECENT_CHECKS else 0
        return cls(
            version=VersionedSchedule(
                cast("ScheduleVersion", select_fields(fields, ScheduleVersion)), stored["createdAt"]
            ),
            min_gap_minutes=stored["minGapMinutes"],
            recent=recent,
            recent_from=stored.get("recentFrom", format_1_recent_from),
            revision=stored.get("revision", 0),
            completed_count=stored.get("completedCount", 0),
            is_version_saved=True,
        )

    def serialize_fields(self) -> dict[str, Any]:
        """The fields to write. They omit the version if that is already stored."""
        version_fields = {**self.version.record, "createdAt": self.version.created_at}
        return {
            **({} if self.is_version_saved else version_fields),
            "minGapMinutes": self.min_gap_minutes,
            "recent": list(self.recent),
            "recentFrom": self.recent_from,
            "revision": self.revision,
            "completedCount": self.completed_count,
            "openPeriod": self.open_period and to_agenda_period(self.open_period, None),
            "nextAllowedAt": self.next_allowed_at,
        }

    @cached_property
    def min_gap_ms(self) -> int:
        return self.version.get_min_gap_ms(self.min_gap_minutes)

    @cached_property
    def open_period(self) -> DuePeriod | None:
        return self.version.get_open_period(self.recent, self.completed_count)

    @property
    def next_allowed_at(self) -> int | None:
        return self.version.kind.get_next_allowed_at(self.recent, self.min_gap_ms)

    @property
    def settings(self) -> ScheduleSettings:
        defaults = {"remindAt": None, "pausedFrom": None}
        return cast("ScheduleSettings", defaults | select_fields(self.version.record, ScheduleSettings))

    def apply_settings(self, changes: Mapping[str, Any], now: int) -> Self:
        """The state after an edit, at `now`, of some of the `ScheduleSettings`."""
        settings = cast("ScheduleSettings", {**self.settings, **changes})
        if settings == self.settings:
            return self
        # A format 1 check has no zone of its own, and would otherwise be shown in the new one.
        recent = [cast("Check", {"timeZone": self.version.days.time_zone, **check}) for check in self.recent]
        version, era = revise_version(self.version, settings, recent, now)
        eras = [*self.unsaved_eras, era] if era else self.unsaved_eras
        return replace(self, version=version, recent=recent, is_version_saved=False, unsaved_eras=eras)

    def replace_check(self, check_id: str, check: Check | None, now: int) -> Self:
        """The state after a check is added, changed or (with None) removed."""
        others = [other for other in self.recent if other["id"] != check_id]
        return self._keep_recent([*others, check] if check else others, self.recent_from, now)

    @property
    def lacks_latest_check(self) -> bool:
        """True if undos have emptied `recent`, although older checks may exist."""
        return self.recent_from > 0 and all(get_anchor(check) < self.recent_from for check in self.recent)

    def refill_recent(self, latest_checks: Sequence[Check], now: int) -> Self:
        """`latest_checks` must be all standing checks, or more than `MIN_RECENT_CHECKS` of the latest."""
        is_complete = len(latest_checks) <= MIN_RECENT_CHECKS
        recent_from = 0 if is_complete else min(map(get_anchor, latest_checks)) + 1
        return self._keep_recent(latest_checks, recent_from, now)

    def _keep_recent(self, checks: Sequence[Check], recent_from: int, now: int) -> Self:
        checks = sorted(checks, key=lambda check: (get_anchor(check), check["id"]), reverse=True)
        if len(checks) <= MIN_RECENT_CHECKS:
            return replace(self, recent=checks, recent_from=recent_from)
        window_ms = max(_RECENT_WINDOW_MS, self.version.kind.get_lookback_ms(self.min_gap_ms))
        horizon = min([now - window_ms, *(period["start"] for period in self.version.list_past_periods(now))])
        # A dose can be much later than its check's anchor, and the minimum gap applies to the dose.
        latest_times = (max([get_anchor(check), *list_dose_times([check])]) for check in checks)
        needed_count = max((count for count, at in enumerate(latest_times, 1) if at >= horizon), default=0)
        kept_count = min(max(needed_count, MIN_RECENT_CHECKS), MAX_RECENT_CHECKS)
        recent_from = max([recent_from, *(get_anchor(check) + 1 for check in checks[kept_count:])])
        return replace(self, recent=checks[:kept_count], recent_from=recent_from)
