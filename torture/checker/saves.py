"""Verifies that versions are consecutive, and that each acknowledged save is applied exactly once."""

from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.checker.locks import EndedLocks, get_editor, get_expiry_ms, get_holder
from torture.history import Json, Request

# The documented number of saves whose repeated requests a document recognises.
_SAVE_WINDOW = 5

type SaveKey = tuple[str, str, str]  # `docId`, `uid` and `saveId`


def verify_saves(database: Database, findings: Findings, ended_locks: EndedLocks) -> None:
    applied_versions: dict[SaveKey, int] = {}
    for change in database.changes["documents"]:
        request, before, after = change.request, change.before, change.after
        if not before or not after:
            continue
        if request.function != "saveDocument":
            is_unchanged = all(before[name] == after[name] for name in ("version", "content", "updatedAt"))
            findings.assert_rule(
                is_unchanged, Rule.VERSIONS, request, "it is not a save, but changed the content"
            )
            continue
        _verify_applied_save(findings, change, ended_locks)
        key = _get_save_key(request)
        findings.assert_rule(key not in applied_versions, Rule.SAVES, request, "it was applied twice")
        applied_versions[key] = after["version"]
    for request in database.find_successful_requests("saveDocument"):
        _verify_save_response(database, findings, request, applied_versions.get(_get_save_key(request)))


def _get_save_key(request: Request) -> SaveKey:
    return request.arguments["docId"], request.uid, request.arguments["saveId"]


def _verify_applied_save(findings: Findings, change: Change, ended_locks: EndedLocks) -> None:
    request, before, after = change.request, change.before, change.after
    findings.case_counts["saves applied"] += 1
    is_consecutive = request.arguments["baseVersion"] == before["version"] == after["version"] - 1
    findings.assert_rule(
        is_consecutive, Rule.VERSIONS, request, f"version {before['version']} became {after['version']}"
    )
    is_stored = after["content"] == request.arguments["content"]
    findings.assert_rule(is_stored, Rule.SAVES, request, "the stored content differs from the request's")
    editor, keeps_lock = get_editor(request), request.arguments.get("keepLock")
    was_released = any(
        lock.is_released and lock.change.commit_index < change.commit_index
        for lock in ended_locks.find_locks(change.id, editor)
    )
    # `verify_lock_changes` verifies that a released `lockId` takes no lock.
    is_expected = (
        (keeps_lock and holder == editor)
        if (holder := get_holder(after))
        else (not keeps_lock or was_released)
    )
    findings.assert_rule(
        is_expected, Rule.MUTUAL_EXCLUSION, request, f"the holder is {holder}, and keepLock is {keeps_lock}"
    )


def _verify_save_response(
    database: Database, findings: Findings, request: Request, applied_version: int | None
) -> None:
    reported_version, states = request.response["version"], database.get_target_states(request)
    if request.status == "saved":
        is_applied = applied_version == reported_version and any(
            state.get("version", 0) >= reported_version for state in states
        )
        message = f"it was acknowledged as version {reported_version}, but applied as {applied_version}"
        findings.assert_rule(is_applied, Rule.SAVES, request, message)
    elif applied_version and applied_version <= reported_version < applied_version + _SAVE_WINDOW:
        message = f"it was applied as version {applied_version}, but its repeat returned conflict"
        findings.add_violation(Rule.IDEMPOTENCY, request, message)
    else:
        is_valid = any(
            _has_conflict(database, request, state)
            for state in states
            if state.get("version") == reported_version
        )
        findings.assert_rule(is_valid, Rule.RESPONSES, request, "the conflict matches no state")


def _has_conflict(database: Database, request: Request, document: Json) -> bool:
    has_other_holder = get_holder(document) not in {None, get_editor(request)}
    if request.response["reason"] == "locked":
        return has_other_holder and database.get_min_time_ms(request.interval) <= get_expiry_ms(document)
    must_be_locked = has_other_holder and database.get_max_time_ms(request.interval) <= get_expiry_ms(
        document
    )
    return not must_be_locked and document["version"] != request.arguments["baseVersion"]
