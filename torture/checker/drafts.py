"""Verifies that a draft is private, keeps its latest upload, and is erased only at its author's request."""

from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.history import Json, Request


def verify_drafts(database: Database, findings: Findings) -> None:
    for change in database.changes["documentDrafts"]:
        if change.after:
            _verify_draft_write(findings, change)
        else:
            is_purge = change.request.function.startswith("purge")
            findings.assert_rule(is_purge, Rule.DRAFTS, change.request, f"it deleted {change.path}")
    for request in database.find_successful_requests("saveDraft"):
        states = _get_draft_states(database, request, request.arguments["draftId"])
        is_stored = max(map(_get_highest_sequence, states)) >= request.arguments["sequence"]
        findings.assert_rule(is_stored, Rule.DRAFTS, request, "it was acknowledged, but not stored")
    for request in database.find_successful_requests("listDrafts"):
        for draft in request.response["drafts"]:
            findings.case_counts["drafts listed"] += 1
            is_stored = any(
                state.get("isOpen")
                and (state["sequence"], state["content"]) == (draft["sequence"], draft["content"])
                for state in _get_draft_states(database, request, draft["draftId"])
            )
            findings.assert_rule(
                is_stored, Rule.DRAFTS, request, f"{draft} is not an open draft of the caller"
            )


def _get_draft_states(database: Database, request: Request, draft_id: str) -> list[Json]:
    path = f"documentDrafts/{request.uid}_{request.arguments['docId']}_{draft_id}"
    return database.timelines[path].get_states_during(request.interval)


def _get_highest_sequence(draft: Json) -> int:
    return int(max(draft.get("sequence", 0), draft.get("closedSequence", 0)))


def _verify_draft_write(findings: Findings, change: Change) -> None:
    request, before, after = change.request, change.before, change.after
    arguments = request.arguments
    findings.assert_rule(request.uid == after["uid"], Rule.ACCESS, request, "it wrote another user's draft")
    if after["isOpen"] and after["content"] != before.get("content"):
        findings.case_counts["drafts uploaded"] += 1
        is_requested = all(after[name] == arguments.get(name) for name in ("draftId", "sequence", "content"))
        is_newer = after["sequence"] > _get_highest_sequence(before)
        findings.assert_rule(
            is_requested and is_newer, Rule.DRAFTS, request, "it stored an outdated or foreign text"
        )
    elif before.get("isOpen") and not after["isOpen"]:
        findings.case_counts["drafts closed"] += 1
        is_saved = arguments.get("draft", {}).get("draftId") == after["draftId"]
        is_discarded = any(
            draft["draftId"] == after["draftId"] and draft["sequence"] >= before["sequence"]
            for draft in arguments.get("drafts", ())
        )
        findings.assert_rule(
            is_saved or is_discarded, Rule.DRAFTS, request, "it erased a text that it did not name"
        )
