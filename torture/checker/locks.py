"""Verifies that each change of a lock's holder is a documented transition."""

from collections import defaultdict
from dataclasses import dataclass

from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.history import MINUTE_MS, Json, Request

LOCK_TTL_MS = 30 * MINUTE_MS
# The documented number of ended locks whose repeated requests a document recognises.
_ENDED_LOCK_WINDOW = 10
_RELEASE_CAUSES = frozenset({"saved", "released", "released by a member's removal"})

type Editor = tuple[str, str | None]  # `uid` and `lockId`


@dataclass(frozen=True)
class EndedLock:
    editor: Editor
    change: Change
    is_released: bool  # False if it expired or was taken over, after which a `keepLock` save may lock again


class EndedLocks:
    """The locks that have ended on each document, including those released before their acquire."""

    def __init__(self) -> None:
        self._locks: defaultdict[str, list[EndedLock]] = defaultdict(list)

    def add_lock(self, lock: EndedLock) -> None:
        self._locks[lock.change.id].append(lock)

    def find_locks(self, document_id: str, editor: Editor) -> list[EndedLock]:
        return [lock for lock in self._locks[document_id] if lock.editor == editor]

    def is_recognized(self, document_id: str, editor: Editor, *, require_release: bool) -> bool:
        """Whether the editor's first lock that ended is within the window. Later ones need not extend it."""
        locks = [
            lock for lock in self.find_locks(document_id, editor) if lock.is_released or not require_release
        ]
        return bool(locks) and any(
            lock is locks[0] for lock in self._locks[document_id][-_ENDED_LOCK_WINDOW:]
        )


def get_holder(document: Json) -> Editor | None:
    return (document["editingBy"], document["editingLockId"]) if document.get("editingBy") else None


def get_editor(request: Request) -> Editor:
    return request.uid, request.arguments.get("lockId")


def get_expiry_ms(document: Json) -> int:
    return int(document["editingAt"]) + LOCK_TTL_MS


def is_releasable(document: Json, request: Request) -> bool:
    """A release without a `lockId` applies to any lock of the caller."""
    holder = get_holder(document)
    return holder is not None and get_editor(request) in {holder, (holder[0], None)}


def verify_lock_changes(database: Database, findings: Findings) -> EndedLocks:
    ended_locks = EndedLocks()
    for change in database.changes["documents"]:
        request, editor = change.request, get_editor(change.request)
        old_holder, new_holder = get_holder(change.before), get_holder(change.after)
        if new_holder and (
            new_holder != old_holder or change.before["editingAt"] != change.after["editingAt"]
        ):
            _verify_acquire_or_renewal(database, findings, change)
        if new_holder and new_holder != old_holder:
            has_ended = ended_locks.is_recognized(
                change.id, new_holder, require_release=request.function == "saveDocument"
            )
            findings.assert_rule(
                not has_ended, Rule.IDEMPOTENCY, request, "an ended lockId acquired the lock"
            )
        if request.function == "saveDocument" and not new_holder and old_holder != editor:
            findings.case_counts["saves after the lock was lost"] += 1
            ended_locks.add_lock(EndedLock(editor, change, is_released=True))
        elif request.function == "releaseLock" and old_holder == new_holder:
            findings.case_counts["releases of a lock that was not held"] += 1
            ended_locks.add_lock(EndedLock(editor, change, is_released=True))
        if old_holder and old_holder != new_holder:
            cause = _find_end_cause(database, change, old_holder)
            rule = Rule.CLEANUP if request.function == "cleanupExpiredLocks" else Rule.MUTUAL_EXCLUSION
            findings.assert_rule(cause, rule, request, f"it ended the unexpired lock of {old_holder}")
            findings.case_counts[f"locks {cause or 'ended without a cause'}"] += 1
            ended_locks.add_lock(EndedLock(old_holder, change, cause in _RELEASE_CAUSES))
    return ended_locks


def _verify_acquire_or_renewal(database: Database, findings: Findings, change: Change) -> None:
    request, before, after = change.request, change.before, change.after
    rule, holder = Rule.MUTUAL_EXCLUSION, get_holder(after)
    is_renewal = get_holder(before) == holder
    may_acquire = request.function == "acquireLock" or request.arguments.get("keepLock")
    is_allowed = holder == get_editor(request) and (
        may_acquire or (is_renewal and request.function == "renewLock")
    )
    findings.assert_rule(is_allowed, rule, request, f"it assigned the lock to {holder}")
    min_time_ms, max_time_ms = (
        database.get_min_time_ms(request.interval),
        database.get_max_decision_time_ms(change),
    )
    findings.assert_rule(
        min_time_ms <= after["editingAt"] <= max_time_ms,
        rule,
        request,
        "editingAt is outside the request's interval",
    )
    if is_renewal:
        is_extended = (
            after["editingSince"] == before["editingSince"] and after["editingAt"] > before["editingAt"]
        )
        findings.assert_rule(is_extended, rule, request, "it changed editingSince or decreased editingAt")
        findings.case_counts["expired locks renewed"] += after["editingAt"] > get_expiry_ms(before)


def _find_end_cause(database: Database, change: Change, holder: Editor) -> str | None:
    """None if no documented rule lets the request end the lock of `holder`."""
    request, before = change.request, change.before
    function = request.function
    if function == "saveDocument" and get_editor(request) == holder:
        return "saved"
    if function == "releaseLock" and is_releasable(before, request):
        return "released"
    if function == "removeMember" and request.arguments["uid"] == holder[0]:
        return "released by a member's removal"
    if database.get_max_decision_time_ms(change) > get_expiry_ms(before):
        if function == "cleanupExpiredLocks":
            return "cleared by cleanup"
        if function in {"acquireLock", "saveDocument", "deleteDocument"}:
            return "replaced after expiry"
    if function == "acquireLock" and request.arguments.get("takeOver") == before["editingSince"]:
        role = (
            database.get_members_before(before["groupId"], change.commit_index)
            .get(request.uid, {})
            .get("role")
        )
        if request.uid == holder[0] or role == "owner":
            return "taken over"
    return None
