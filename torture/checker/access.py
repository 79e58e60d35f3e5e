"""Verifies authorisation, tickets, and the invariants of groups and of task edits."""

from torture.checker.database import Database
from torture.checker.findings import Findings, Rule
from torture.checker.taps import TAP_FUNCTIONS
from torture.history import Request

_OWNER_FUNCTIONS = frozenset({"removeMember", "setRole", "updateGroup", "purgeDocument", "deleteGroup"})
# These succeed again for a caller who has since lost the role, and then change nothing.
_REPEATABLE_FUNCTIONS = frozenset({"deleteDocument", "purgeDocument", "deleteGroup"})


def verify_access(database: Database, findings: Findings) -> None:
    _verify_writers(database, findings)
    _verify_tickets(database, findings)
    _verify_groups(database, findings)
    _verify_task_edits(database, findings)
    committed_ids = {commit.request_id for commit in database.history.commits}
    for request in database.history.requests:
        _verify_http_status(findings, request)
        _verify_authorization(database, findings, request, has_committed=request.id in committed_ids)


def _verify_writers(database: Database, findings: Findings) -> None:
    for collection_id in ("documents", "tasks", "checks"):
        for change in database.changes[collection_id]:
            request = change.request
            if (
                "dayChanges" in change.before.keys() - change.after.keys()
                and request.function == "updateGroup"
            ):
                continue  # it applies a zone change that an earlier commit has authorised
            # A holder who has lost access may still release the lock.
            if request.uid and request.function not in {"removeMember", "deleteAccount", "releaseLock"}:
                members = database.get_members_before(
                    (change.before or change.after)["groupId"], change.commit_index
                )
                findings.assert_rule(
                    request.uid in members, Rule.ACCESS, request, f"a non-member wrote {change.path}"
                )


def _verify_tickets(database: Database, findings: Findings) -> None:
    scopes_by_ticket = {
        request.response.get("ticket"): (request.uid, request.arguments["docId"])
        for request in database.find_successful_requests("acquireLock", "renewLock")
    }
    ids_without_read = {commit.request_id for commit in database.history.commits if not commit.has_prior_read}
    for request in database.history.requests:
        if not (ticket := request.arguments.get("ticket")):
            continue
        has_skipped_read = request.id in ids_without_read
        if scopes_by_ticket.get(ticket) != (request.uid, request.arguments["docId"]):
            case = "tickets of another user" if ticket in scopes_by_ticket else "tickets forged"
            findings.assert_rule(not has_skipped_read, Rule.ACCESS, request, "an invalid ticket was accepted")
        elif request.error_reason == "forbidden":
            case = "tickets of removed members"
        else:
            case = "tickets that replaced a read" if has_skipped_read else "tickets that needed a read"
        findings.case_counts[case] += 1


def _verify_groups(database: Database, findings: Findings) -> None:
    for change in database.changes["groups"]:
        members, request = change.after["members"], change.request
        has_owner = any(member["role"] == "owner" for member in members.values())
        findings.assert_rule(has_owner, Rule.ACCESS, request, "the group has no owner")
        for uid in change.before.get("members", {}).keys() ^ members.keys():
            if uid in members:
                is_allowed = request.function in {"createGroup", "joinGroup"} and uid == request.uid
            else:
                findings.case_counts["members removed"] += 1
                role = change.before["members"].get(request.uid, {}).get("role")
                is_allowed = _get_removed_uid(request) == uid and (uid == request.uid or role == "owner")
            findings.assert_rule(is_allowed, Rule.ACCESS, request, f"the caller may not add or remove {uid}")
        for task_id in change.after["taskIds"]:
            task = database.timelines[f"tasks/{task_id}"].get_state_before(change.commit_index + 1)
            is_consistent = all(task.get(name) == change.after[name] for name in ("timeZone", "dayStartsAt"))
            message = f"timeZone or dayStartsAt of task {task_id} differs from its group's"
            findings.assert_rule(is_consistent, Rule.ONE_CHECK, request, message)


def _get_removed_uid(request: Request) -> str | None:
    return request.uid if request.function == "deleteAccount" else request.arguments.get("uid")


def _verify_task_edits(database: Database, findings: Findings) -> None:
    for change in database.changes["tasks"]:
        names = ("schedule", "timeZone", "dayStartsAt")
        if change.before and any(change.before[name] != change.after[name] for name in names):
            findings.case_counts["schedules or zones changed"] += 1
            is_edit = change.request.function in {"updateTask", "updateGroup"}
            findings.assert_rule(
                is_edit, Rule.RESPONSES, change.request, "it overwrote a schedule or zone change"
            )
    for request in database.find_successful_requests("updateTask"):
        expected_schedule = {"every": 1, "slots": None, "weekdays": None, "cycle": None} | request.arguments[
            "schedule"
        ]
        is_applied = any(
            all(task["schedule"].get(name) == value for name, value in expected_schedule.items())
            for task in filter(None, database.get_target_states(request))
        )
        findings.assert_rule(is_applied, Rule.RESPONSES, request, "the task never had the requested schedule")


def _verify_http_status(findings: Findings, request: Request) -> None:
    # Clients retry 0 and 503. `verify_tap_responses` verifies the client errors of taps.
    # A `joinGroup` can arrive after the group's deletion, and a `deleteAccount` after a clock step.
    is_expected = (
        request.http_status in {0, 200, 503}
        or request.error_reason in {"forbidden", "lock_held", "lock_lost", "stale_check"}
        or (request.error_reason and request.function in {*TAP_FUNCTIONS, "joinGroup", "deleteAccount"})
    )
    findings.assert_rule(
        is_expected, Rule.RESPONSES, request, f"HTTP {request.http_status}: {request.response}"
    )


def _verify_authorization(
    database: Database, findings: Findings, request: Request, *, has_committed: bool
) -> None:
    if not (timeline := database.find_target(request)):
        return
    if request.function == "removeMember" and request.arguments["uid"] == request.uid:
        return  # Leaving is idempotent, so it also succeeds for a non-member.
    group_id = request.arguments.get("groupId") or timeline.changes[0].after["groupId"]
    roles = database.get_possible_roles(request, group_id, request.uid)
    allowed_roles = {"owner"} if request.function in _OWNER_FUNCTIONS else {"owner", "member"}
    if request.is_successful:
        is_replay = "requestId" in request.arguments and not has_committed
        is_repeatable = is_replay or request.function in _REPEATABLE_FUNCTIONS
        is_allowed = roles & allowed_roles or is_repeatable or request.status == "released"
        findings.assert_rule(is_allowed, Rule.ACCESS, request, "it succeeded for an unauthorised caller")
    elif request.error_reason == "forbidden":
        is_valid = roles - allowed_roles or _may_lack_target(database, request, group_id)
        findings.assert_rule(is_valid, Rule.RESPONSES, request, "it rejected an authorised caller")


def _may_lack_target(database: Database, request: Request, group_id: str) -> bool:
    if request.function == "setRole":
        return None in database.get_possible_roles(request, group_id, request.arguments["uid"])
    if request.function in {"restoreDocument", "purgeDocument"}:
        entries = database.timelines[f"deletedDocuments/{request.arguments['docId']}"].get_states_during(
            request.interval
        )
        if request.function == "purgeDocument":
            return not all(entries)
        # A restore also succeeds for a document that exists, so only a purge makes it fail.
        return any(entry.get("purgeAt") == 0 for entry in entries) or not any(
            [*entries, *database.get_target_states(request)]
        )
    return not all(database.get_target_states(request))
