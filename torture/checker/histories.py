"""Verifies `getHistory` against the stored checks, and that no edit changes a period that has ended."""

from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise

from torture.checker.calendar import Period, has_calendar
from torture.checker.checks import (
    TIMING_FIELDS,
    CheckIndex,
    get_anchor,
    get_tap_times,
    list_timing_edits,
)
from torture.checker.database import Database
from torture.checker.findings import Findings, Rule
from torture.history import DAY_MS, Interval, Json, Request

_UNCHECKED_STATES = frozenset({"missed", "paused", "open", "overdue"})
_EDIT_FIELDS = (*TIMING_FIELDS, "pausedFrom", "pausedUntil", "remindAt")


def verify_histories(database: Database, findings: Findings, checks: CheckIndex) -> None:
    requests_by_task: defaultdict[str, list[Request]] = defaultdict(list)
    for request in database.find_successful_requests("getHistory"):
        _verify_entries(findings, checks, request)
        requests_by_task[request.arguments["taskId"]].append(request)
    for task_id, requests in requests_by_task.items():
        if has_calendar(database.timelines[f"tasks/{task_id}"].changes[0].after):
            requests.sort(key=lambda request: request.interval.start.monotonic_ns)
            for earlier, later in pairwise(requests):
                _verify_ended_periods(database, findings, checks, earlier, later)


def _is_in_range(request: Request, instant: int) -> bool:
    """Whether `instant` is between the dates `from` and `to` in every time zone."""
    start_ms, end_ms = (
        datetime.fromisoformat(f"{request.arguments[name]}T00:00Z").timestamp() * 1000
        for name in ("from", "to")
    )
    return start_ms + DAY_MS <= instant < end_ms


def _verify_entries(findings: Findings, checks: CheckIndex, request: Request) -> None:
    task_id, entries, rule = request.arguments["taskId"], request.response["entries"], Rule.HISTORY
    for first, second in pairwise(entry["period"] for entry in entries):
        is_disjoint = first["end"] is not None and first["end"] <= second["start"]
        findings.assert_rule(is_disjoint, rule, request, f"{first} overlaps {second}")
    possible_checks = checks.get_possible_checks(task_id, request.interval)
    possible_taps = {tap for check in possible_checks for tap in get_tap_times(check).items()}
    duplicate_ids = {tap["tapId"] for check in possible_checks for tap in check["alsoBy"]}
    listed_counts: Counter[str] = Counter()
    for entry in entries:
        taps = {dose["tapId"]: dose["at"] for dose in entry["doses"]}
        expected_states = (
            {["skipped", "done", "doubled"][min(len(taps), 2)]} if entry["check"] else _UNCHECKED_STATES
        )
        # With `as_needed`, a tap in `alsoBy` has an entry of its own.
        is_valid = entry["state"] in expected_states or (
            entry["state"] == "doubled" and duplicate_ids & taps.keys()
        )
        findings.assert_rule(
            is_valid, rule, request, f"{entry['period']} is {entry['state']}, with the doses {taps}"
        )
        if entry["check"]:
            taps[entry["check"]["tapId"]] = entry["check"]["at"]
        findings.assert_rule(taps.items() <= possible_taps, rule, request, f"{taps} matches no stored check")
        listed_counts.update(list(taps))
    for check in checks.get_stable_checks(task_id, request.interval):
        for tap_id, at in get_tap_times(check).items():
            is_required = _is_in_range(request, get_anchor(check)) and _is_in_range(request, at)
            count = listed_counts[tap_id]
            findings.assert_rule(
                is_required <= count <= 1, rule, request, f"tap {tap_id} is listed {count} times"
            )


def _verify_ended_periods(
    database: Database, findings: Findings, checks: CheckIndex, earlier: Request, later: Request
) -> None:
    task_id = earlier.arguments["taskId"]
    interval = Interval(
        earlier.interval.start,
        max(earlier.interval.end, later.interval.end, key=lambda end: end.monotonic_ns),
    )
    edits = [
        edit
        for edit in list_timing_edits(database, task_id, _EDIT_FIELDS)
        if edit.may_precede(interval.end) and not edit.must_precede(interval.start)
    ]
    # An edit that was already in progress may still have found a period running.
    ended_by_ms = min(map(database.get_min_time_ms, [interval, *(edit.request.interval for edit in edits)]))
    stable_checks = checks.get_stable_checks(task_id, interval)
    changed_checks = [
        check for check in checks.get_possible_checks(task_id, interval) if check not in stable_checks
    ]
    # A period that became longer, such as a day that became a week, is also closed by an earlier day's check.
    merged_starts = {
        (period["key"], period["end"]): period["start"]
        for edit in list_timing_edits(database, task_id, ["handover"])
        for period in edit.after["handover"]["periods"]
        if "ownStart" in period
    }
    later_entries = [
        (Period.parse_json(entry["period"]), _summarize_entry(entry)) for entry in later.response["entries"]
    ]
    for entry in earlier.response["entries"]:
        period = Period.parse_json(entry["period"])
        start_ms = merged_starts.get((period.key, period.end), period.start)
        if (
            period.end > ended_by_ms
            or not _is_in_range(later, period.start)
            or any(check["id"] == (entry["check"] or {}).get("id") for check in changed_checks)
            or any(start_ms <= get_anchor(check) < period.end for check in changed_checks)
        ):
            continue
        findings.case_counts["ended periods compared across an edit"] += bool(edits)
        summary = _summarize_entry(entry)
        # After a zone change, two checks' periods can overlap. A tap or an undo then moves the bound between
        # their entries, and nothing else.
        own_periods = [period, *(bounds for bounds, _ in later_entries if bounds.key == period.key)]
        may_resize = any(
            Period.parse_json(check["period"]).overlaps(own_period)
            for check in changed_checks
            for own_period in own_periods
        )
        # A dose on a day off has no period of its own, and a new schedule's first period can include it.
        is_unchanged = any(
            summary == other
            and (not period.is_scheduled or period == bounds or (may_resize and period.key == bounds.key))
            for bounds, other in later_entries
        )
        message = f"{period} with {summary}, which request {earlier.id} returned, has changed"
        findings.assert_rule(is_unchanged, Rule.ENDED_PERIODS, later, message)


def _summarize_entry(entry: Json) -> tuple[object, ...]:
    return entry["state"], get_tap_times(entry["check"])
