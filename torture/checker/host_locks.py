"""Verifies an adopter's locks: their own TTL, `require_lock`, `on_save` and server-side locks."""

from collections import Counter

from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.checker.locks import get_editor, get_holder
from torture.history import MINUTE_MS, Json, Request

_TTL_MS = 20 * MINUTE_MS


def verify_host_locks(database: Database, findings: Findings) -> None:
    saves = []
    for change in database.changes["protocols"]:
        request, before, after = change.request, change.before, change.after
        if not before:
            continue
        if get_holder(before) and get_holder(before) != get_holder(after):
            findings.assert_rule(
                _may_end_lock(database, change),
                Rule.MUTUAL_EXCLUSION,
                request,
                "it ended another editor's live lock",
            )
        if (before["text"], before["version"]) != (after["text"], after["version"]):
            findings.case_counts[f"saves by {request.function}"] += 1
            findings.assert_rule(
                _is_holder(before, request), Rule.MUTUAL_EXCLUSION, request, "it saved without the lock"
            )
            is_next_version = after["version"] == before["version"] + 1 and after["text"] == _get_text(
                request
            )
            findings.assert_rule(
                is_next_version, Rule.VERSIONS, request, "it did not store its text as the next version"
            )
            saves.append((change.commit_index, after["text"]))

    audit_entries = Counter(
        (change.commit_index, change.after["text"]) for change in database.changes["audit"]
    )
    for _, text in (audit_entries - Counter(saves)) + (Counter(saves) - audit_entries):
        findings.add_violation(
            Rule.HOOKS, None, f"the commit of {text!r} does not have one save and one audit entry"
        )

    save_counts = Counter(text for _, text in saves)
    for request in database.find_successful_requests("saveProtocol", "importProtocol"):
        save_count = save_counts[_get_text(request)]
        is_valid = save_count == 1 if request.status == "saved" else save_count <= 1
        findings.assert_rule(is_valid, Rule.SAVES, request, f"it was applied {save_count} times")
        if request.function == "importProtocol":
            states = database.timelines[f"protocols/{request.arguments['docId']}"].get_states_during(
                request.interval
            )
            findings.assert_rule(
                not _is_holder(states[-1], request), Rule.MUTUAL_EXCLUSION, request, "it kept the lock"
            )


def _get_text(request: Request) -> str:
    return str(request.arguments.get("text", f"import {request.id}"))


def _is_holder(document: Json, request: Request) -> bool:
    if request.function == "importProtocol":
        return document.get("editingByName") == _get_text(request)
    return get_holder(document) == get_editor(request)


def _may_end_lock(database: Database, change: Change) -> bool:
    return (
        _is_holder(change.before, change.request)
        or change.request.function == "forceReleaseProtocol"
        or database.get_max_decision_time_ms(change) > change.before["editingAt"] + _TTL_MS
    )
