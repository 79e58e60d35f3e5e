"""The rules of a tap and of an undo, as pure functions that return the outcome, the new state and events.

A period is done if, and only if, it contains the anchor of a standing check. The check is the first tap to
arrive, which need not be the earliest. A tap's time is trusted for the past, and never for the future.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from dibs.claims.records import Act, Check, NotDueError, StaleCheckError, Tap, extract_tap, summarize_tap
from dibs.claims.state import ClaimState
from dibs.core.clock import HOUR_MS, MINUTE_MS
from dibs.core.errors import InvalidArgumentError
from dibs.schedules.kinds.base import PeriodResolution, TapQuery
from dibs.schedules.occurrences import OccurrenceLookup, find_closing, get_anchor, list_dose_times
from dibs.schedules.periods import find_unused_key
from dibs.schedules.resolution import resolve_period
from dibs.schedules.timeline import Timeline

# A tap that took longer than this to arrive was made without seeing the winner's.
LATE_ARRIVAL_MS = 2 * MINUTE_MS
MAX_ALSO_BY = 100
# Checks of periods that have not started stay in `recent`, and must not evict the running period's.
MAX_FUTURE_CHECKS = 31


@dataclass(frozen=True, kw_only=True)
class ClaimRequest:
    tap: Tap
    arrived_at: int
    max_tap_age_ms: int
    period_key: str | None = None
    done_anyway: bool = False
    offline: bool | None = None  # whether the user could not have seen the winner. None infers it


@dataclass(frozen=True, kw_only=True)
class ClaimHistory:
    """Read access to what the state does not hold. The functions must give consistent answers."""

    claim_id: str
    timeline: Timeline
    checks: OccurrenceLookup[Check]
    is_check_id_taken: Callable[[str], bool]

    def __contains__(self, period_key: object) -> bool:
        """Whether a standing check has this key in its ID."""
        return self.is_check_id_taken(f"{self.claim_id}_{period_key}")


@dataclass(frozen=True)
class ClaimEvent:
    kind: Literal["checked", "possible_double", "reopened"]
    tap: Tap
    check: Check
    is_still_due: bool = False  # for `reopened`: False if the check was outside the schedule


@dataclass(frozen=True, kw_only=True)
class Transition:
    """A change to one check: `previous_check` is None if it is new, and `check` if it is removed."""

    status: Literal["checked", "already_done", "undone"]
    state: ClaimState
    check: Check | None
    previous_check: Check | None = None
    recorded_tap: Tap | None = None  # None for an undo, and for a loser that leaves no record
    time_zone: str = ""  # the zone of `recorded_tap`
    events: tuple[ClaimEvent, ...] = ()


def decide_claim(state: ClaimState, history: ClaimHistory, request: ClaimRequest, now: int) -> Transition:
    resolution = _resolve_period(state, history, request)
    tap, winner = request.tap, resolution.winner
    is_current_zone = tap["at"] >= state.version.record["timingSince"]
    time_zone = state.version.days.time_zone if is_current_zone else resolution.time_zone

    if winner and (tap["skipped"] or list_dose_times([winner])):
        if not _is_duplicate_dose(request):
            return Transition(status="already_done", state=state, check=winner, previous_check=winner)
        check = _add_duplicate(winner, tap)
        return Transition(
            status="already_done",
            state=_apply_change(state, winner, check, now),
            check=check,
            previous_check=winner,
            recorded_tap=tap,
            time_zone=time_zone,
            events=(ClaimEvent("possible_double", tap, check),),
        )

    # A dose replaces a skip, in the skip's document.
    tap = {
        **tap,
        "tooClose": not tap["skipped"] and history.checks.has_dose_within(tap["at"], state.min_gap_ms),
    }
    period = resolution.period.copy()
    period["key"] = winner["period"]["key"] if winner else find_unused_key(period["key"], history)
    if not resolution.is_due:
        period["extra"] = True
    check = Check(
        **tap, id=f"{history.claim_id}_{period['key']}", period=period, alsoBy=[], timeZone=time_zone
    )
    if period["start"] > now and sum(get_anchor(other) > now for other in state.recent) >= MAX_FUTURE_CHECKS:
        raise InvalidArgumentError(
            "periodKey", f"{MAX_FUTURE_CHECKS} future periods are checked, the maximum"
        )
    events = [ClaimEvent("checked", tap, check)]
    if tap["tooClose"] and not (request.done_anyway and state.min_gap_minutes is None):
        events.append(ClaimEvent("possible_double", tap, check))
    return Transition(
        status="checked",
        state=_apply_change(state, winner, check, now),
        check=check,
        previous_check=winner,
        recorded_tap=tap,
        time_zone=time_zone,
        events=tuple(events),
    )


def decide_undo(
    state: ClaimState, history: ClaimHistory, check: Check, tap_id: str, successor: Act | None, now: int
) -> Transition:
    """Removes a tap from `check`. If it is the check's own, `successor` must be the first in `alsoBy`."""
    remaining: Check | None = None
    events: tuple[ClaimEvent, ...] = ()
    if check["tapId"] != tap_id:
        remaining = _remove_duplicate(check, tap_id)
    elif successor:
        remaining = {**_remove_duplicate(check, successor["tapId"]), **extract_tap(successor)}
        remaining["timeZone"] = successor["timeZone"]
    else:
        period = history.timeline.find_period_at(get_anchor(check))
        others = (other for other in state.recent if other["id"] != check["id"])
        # After an edit, one period can contain several checks.
        if not (period and find_closing(others, period)):
            is_due = "extra" not in check["period"] and check["period"].get("lateAt", 0) is not None
            events = (ClaimEvent("reopened", check, check, is_still_due=is_due),)
    new_state = _apply_change(state, check, remaining, now)
    return Transition(status="undone", state=new_state, check=remaining, previous_check=check, events=events)


def _resolve_period(
    state: ClaimState, history: ClaimHistory, request: ClaimRequest
) -> PeriodResolution[Check]:
    tap, version = request.tap, state.version
    if not tap["logged"] and request.arrived_at - tap["at"] > request.max_tap_age_ms:
        raise StaleCheckError(f"tappedAt: is more than {request.max_tap_age_ms / HOUR_MS:g} hours ago")
    if tap["skipped"] and version.kind.schedule["repeat"] == "as_needed":
        raise InvalidArgumentError("skip", "is not for as_needed schedules, which are never due")
    query = TapQuery(
        at=tap["at"],
        period_key=request.period_key,
        is_logged=tap["logged"],
        min_gap_ms=state.min_gap_ms,
        lookup=history.checks,
        open_period=state.open_period,
    )
    resolution = resolve_period(history.timeline, version, query)
    if resolution is None:
        raise NotDueError("periodKey: is not the period of the tap, the one before or the one after.")
    if resolution.is_due or tap["logged"]:
        return resolution
    if version.is_paused_at(tap["at"]):
        raise NotDueError(f"The schedule is paused until {version.record['pausedUntil']}.")
    raise NotDueError("The schedule has no active period for this tap.")


def _is_duplicate_dose(request: ClaimRequest) -> bool:
    """Whether a losing tap reports a second dose, instead of a lost race."""
    is_late = request.arrived_at - request.tap["at"] > LATE_ARRIVAL_MS
    missed_winner = is_late if request.offline is None else request.offline
    return not request.tap["skipped"] and (request.done_anyway or missed_winner)


def _add_duplicate(check: Check, tap: Tap) -> Check:
    if len(check["alsoBy"]) >= MAX_ALSO_BY:
        cause = f"the period already has {MAX_ALSO_BY} duplicate taps, which is the maximum"
        raise InvalidArgumentError("tapId", cause)
    return {**check, "alsoBy": sorted([*check["alsoBy"], summarize_tap(tap)], key=lambda other: other["at"])}


def _remove_duplicate(check: Check, tap_id: str) -> Check:
    return {**check, "alsoBy": [tap for tap in check["alsoBy"] if tap["tapId"] != tap_id]}


def _apply_change(state: ClaimState, before: Check | None, after: Check | None, now: int) -> ClaimState:
    def count_completions(check: Check | None) -> int:
        return check is not None and check["period"].get("lateAt") is not None

    completed_count = state.completed_count + count_completions(after) - count_completions(before)
    (check_id,) = {check["id"] for check in (before, after) if check}
    state = state.replace_check(check_id, after, now)
    return replace(state, revision=state.revision + 1, completed_count=completed_count)
