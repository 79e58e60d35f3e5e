"""Verifies that a task's stock equals its refills minus its standing doses, by induction over the commits."""

from collections import defaultdict

from torture.checker.checks import list_dose_times
from torture.checker.database import Database
from torture.checker.findings import Findings, Rule
from torture.history import Request


def verify_stock(database: Database, findings: Findings) -> None:
    # The change of the count that each commit should make, minus the change that it made.
    errors: defaultdict[tuple[int, str], float] = defaultdict(float)
    requests: dict[int, Request] = {}
    applied_refills: set[tuple[str, str]] = set()
    for change in database.changes["checks"]:
        task_id = (change.before or change.after)["taskId"]
        if stock := database.timelines[f"tasks/{task_id}"].get_state_before(change.commit_index).get("stock"):
            before, after = (
                len(list_dose_times(filter(None, [check]))) for check in (change.before, change.after)
            )
            errors[change.commit_index, task_id] -= (after - before) * stock["perCheck"]
            requests[change.commit_index] = change.request
    for change in database.changes["tasks"]:
        if change.before.get("stock"):
            request = requests[change.commit_index] = change.request
            errors[change.commit_index, change.id] -= (
                change.after["stock"]["count"] - change.before["stock"]["count"]
            )
            if request.function == "adjustStock" and _get_refill_key(request) not in applied_refills:
                applied_refills.add(_get_refill_key(request))
                errors[change.commit_index, change.id] += request.arguments["delta"]
    for (commit_index, task_id), error in errors.items():
        findings.assert_rule(
            error == 0, Rule.STOCK, requests[commit_index], f"the stock of {task_id} is off by {-error}"
        )
    findings.case_counts["stock changes verified"] = len(errors)
    for request in database.find_successful_requests("adjustStock"):
        findings.assert_rule(
            _get_refill_key(request) in applied_refills,
            Rule.STOCK,
            request,
            "it was acknowledged, but not applied",
        )


def _get_refill_key(request: Request) -> tuple[str, str]:
    return request.uid, request.arguments["requestId"]
