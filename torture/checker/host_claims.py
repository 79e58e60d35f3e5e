"""Verifies an adopter's `Claims`: one winner for each period, and each hook committed exactly once."""

from collections import defaultdict

from torture.checker.calendar import Period, get_calendar
from torture.checker.checks import CheckIndex, get_tap_times
from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.history import Json, Request

# By the operations' suffix. `on_claim` increments the document's `claimCount`, and `on_undo` decrements it.
_COLLECTION_IDS = {"Dose": "medications", "Reward": "rewards"}


def verify_host_claims(database: Database, findings: Findings) -> None:
    checks = CheckIndex(database, "dibsChecks")
    # The change of `claimCount` that each commit should make, minus the change that it made.
    errors: defaultdict[tuple[int, str], int] = defaultdict(int)
    requests: dict[int, Request] = {}
    recorded_taps: set[tuple[str, str]] = set()
    for change in database.changes["dibsChecks"]:
        request, host_path = change.request, change.path.rsplit("/", 2)[0]
        requests[change.commit_index] = request
        errors[change.commit_index, host_path] += _count_claims(change.after) - _count_claims(change.before)
        before, after = get_tap_times(change.before), get_tap_times(change.after)
        for tap_id in after.keys() - before.keys():
            findings.assert_rule(
                (host_path, tap_id) not in recorded_taps,
                Rule.IDEMPOTENCY,
                request,
                "the tap was recorded twice",
            )
            recorded_taps.add((host_path, tap_id))
        for tap_id in before.keys() - after.keys():
            is_own_undo = request.function == "undoCheckDose" and request.arguments["tapId"] == tap_id
            entered_by = (
                database.timelines[f"{host_path}/dibsActs/{change.before['taskId']}_{tap_id}"]
                .changes[0]
                .request.uid
            )
            findings.assert_rule(
                is_own_undo and request.uid == entered_by, Rule.ACCESS, request, f"it removed {tap_id}"
            )
        if not change.before:
            findings.case_counts[f"claims by {request.function}"] += 1
            _verify_period(database, findings, checks, change, database.timelines[host_path].changes[0].after)
    for collection_id in _COLLECTION_IDS.values():
        for change in database.changes[collection_id]:
            requests[change.commit_index] = change.request
            errors[change.commit_index, change.path] -= change.after["claimCount"] - change.before.get(
                "claimCount", 0
            )
    for (commit_index, path), error in errors.items():
        findings.assert_rule(
            error == 0, Rule.HOOKS, requests[commit_index], f"claimCount of {path} is off by {-error}"
        )
    for suffix, collection_id in _COLLECTION_IDS.items():
        for request in database.find_successful_requests(f"checkTask{suffix}"):
            _verify_response(database, findings, request, f"{collection_id}/{request.arguments['taskId']}")


def _count_claims(check: Json) -> int:
    return bool(check) and not check["skipped"]


def _verify_period(
    database: Database, findings: Findings, checks: CheckIndex, change: Change, host_document: Json
) -> None:
    request, at, stored = change.request, change.after["checkedAt"], Period.parse_json(change.after["period"])
    # Without `max_tap_age`, the server's clock alone picks the period.
    max_at_ms = request.arguments["tappedAt"] if request.function == "checkTaskDose" else float("inf")
    min_time_ms, max_time_ms = (
        database.get_min_time_ms(request.interval),
        database.get_max_decision_time_ms(change),
    )
    findings.assert_rule(
        min(max_at_ms, min_time_ms) <= at <= min(max_at_ms, max_time_ms),
        Rule.TAPS,
        request,
        f"its recorded time is {at}",
    )
    period = get_calendar(host_document | {"dayStartsAt": "00:00"}).get_period_at(at)
    is_expected = (stored.key, stored.start, stored.end) == (period.key, period.start, period.end)
    findings.assert_rule(is_expected, Rule.ONE_CHECK, request, f"its period is {stored}, not {period}")
    is_done = checks.is_done_before(change.after["taskId"], period, change.commit_index)
    findings.assert_rule(not is_done, Rule.ONE_CHECK, request, f"{period.key} already had a check")


def _verify_response(database: Database, findings: Findings, request: Request, host_path: str) -> None:
    if check := request.response.get("check"):
        states = database.timelines[f"{host_path}/dibsChecks/{check['id']}"].get_states_during(
            request.interval
        )
        is_stored = get_tap_times(check) in map(get_tap_times, states)
        is_consistent = (check["tapId"] == request.arguments["tapId"]) == (request.status == "checked")
        findings.assert_rule(
            is_stored and is_consistent, Rule.TAPS, request, f"status {request.status} matches no state"
        )
