"""Verifies that each response about a lock matches a state of its document during the request."""

from itertools import pairwise

from torture.checker.database import Database
from torture.checker.findings import Findings, Rule
from torture.checker.locks import EndedLocks, get_editor, get_expiry_ms, get_holder, is_releasable
from torture.history import Json, Request


def verify_lock_responses(database: Database, findings: Findings, ended_locks: EndedLocks) -> None:
    for request in database.find_successful_requests("acquireLock", "renewLock", "releaseLock", "watchLock"):
        own_locks = ended_locks.find_locks(request.arguments["docId"], get_editor(request))
        may_have_ended = any(lock.change.may_precede(request.interval.end) for lock in own_locks)
        states = database.get_target_states(request)
        if request.status == "released":
            is_valid = any(
                is_releasable(before, request) and get_holder(after) != get_holder(before)
                for before, after in pairwise(states)
            )
        else:
            is_valid = any(
                _matches_state(database, request, state, may_have_ended=may_have_ended)
                for state in states
                if state
            )
        rule = Rule.MUTUAL_EXCLUSION if request.status in {"acquired", "renewed"} else Rule.RESPONSES
        findings.assert_rule(is_valid, rule, request, f"status {request.status} matches no state")
    _verify_bulk_releases(database, findings)


def _matches_state(database: Database, request: Request, document: Json, *, may_have_ended: bool) -> bool:
    response, holder = request.response, get_holder(document)
    is_holder = holder == get_editor(request)
    may_be_live = holder is not None and database.get_min_time_ms(request.interval) <= get_expiry_ms(document)
    may_be_free = holder is None or database.get_max_time_ms(request.interval) > get_expiry_ms(document)
    match request.status:
        case "acquired" | "renewed":
            is_same_version = response.get("version", document["version"]) == document["version"]
            return is_holder and is_same_version and response["expiresAt"] == get_expiry_ms(document)
        case "held":
            reported_holder = (response["holder"]["uid"], response["holder"]["since"])
            return (
                may_be_live
                and reported_holder == (document["editingBy"], document["editingSince"])
                and not is_holder
                and (may_have_ended or not _is_valid_takeover(database, request, document))
            )
        case "lost":
            return not is_holder
        case "not_held":
            # It must have ended the `lockId`, or a delayed acquire could still lock the document.
            return not is_releasable(document, request) and (
                may_have_ended or "lockId" not in request.arguments
            )
        case "ended":
            return may_have_ended and may_be_free
        case "free":
            return may_be_free
        case "watching":
            return may_be_live and request.uid in document.get("editingWatchers", ())
        case "not_watching":
            return request.uid not in document.get("editingWatchers", ())
    return False


def _is_valid_takeover(database: Database, request: Request, document: Json) -> bool:
    return request.arguments.get("takeOver") == document["editingSince"] and (
        request.uid == document["editingBy"]
        or database.get_possible_roles(request, document["groupId"], request.uid) == {"owner"}
    )


def _verify_bulk_releases(database: Database, findings: Findings) -> None:
    """A successful cleanup or member removal has released every lock that it applies to."""
    timelines = [
        database.timelines[f"documents/{document_id}"] for document_id in database.list_ids("documents")
    ]
    for request in database.find_successful_requests("cleanupExpiredLocks", "removeMember"):
        for states in (timeline.get_states_during(request.interval) for timeline in timelines):
            if not all(map(get_holder, states)):
                continue
            if request.function == "cleanupExpiredLocks":
                is_expired = max(map(get_expiry_ms, states)) < database.get_min_time_ms(request.interval)
                findings.assert_rule(
                    not is_expired, Rule.CLEANUP, request, "it did not clear an expired lock"
                )
            elif not _has_rejoined(database, request):
                membership = (request.arguments["groupId"], request.arguments["uid"])
                is_kept = all((state["groupId"], state["editingBy"]) == membership for state in states)
                findings.assert_rule(not is_kept, Rule.ACCESS, request, "the removed member kept a lock")


def _has_rejoined(database: Database, removal: Request) -> bool:
    """A user who joins again before the removal responds may keep their locks."""
    is_member = [
        removal.arguments["uid"] in group.get("members", ()) for group in database.get_target_states(removal)
    ]
    return (False, True) in pairwise(is_member)
