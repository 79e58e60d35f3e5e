"""Verifies that each version has exactly one revision, and that the trash neither loses nor keeps text."""

import zlib
from collections import defaultdict

from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.history import Json

_MAX_REVISIONS = 100
_CONTENT_FIELDS = ("groupId", "title", "content", "version")


def verify_revisions(database: Database, findings: Findings) -> None:
    # The change that created each version, by `docId` and version.
    versions: defaultdict[str, dict[int, Change]] = defaultdict(dict)
    for change in database.changes["documents"]:
        if change.request.function in {"createDocument", "saveDocument"}:
            versions[change.id][change.after["version"]] = change
    _verify_revision_writes(database, findings, versions)
    _verify_revision_reads(database, findings, versions)
    _verify_trash(database, findings)
    _verify_final_records(database, findings, versions)


def _decompress_content(revision: Json) -> str:
    return zlib.decompress(bytes.fromhex(revision["compressedContent"])).decode()


def _verify_revision_writes(
    database: Database, findings: Findings, versions: dict[str, dict[int, Change]]
) -> None:
    revisions_by_commit: defaultdict[int, list[Change]] = defaultdict(list)
    for change in database.changes["documentRevisions"]:
        if change.after:
            revisions_by_commit[change.commit_index].append(change)
    for save in (change for changes in versions.values() for change in changes.values()):
        actual = [
            (
                change.after["docId"],
                change.after["version"],
                change.after["by"],
                _decompress_content(change.after),
            )
            for change in revisions_by_commit.pop(save.commit_index, ())
        ]
        expected = [(save.id, save.after["version"], save.request.uid, save.after["content"])]
        findings.assert_rule(
            actual == expected, Rule.REVISIONS, save.request, f"its revisions are {actual}, not {expected}"
        )
        findings.case_counts["revisions"] += 1
    for change, *_ in revisions_by_commit.values():
        findings.add_violation(Rule.REVISIONS, change.request, f"it wrote {change.path} without a save")


def _verify_revision_reads(
    database: Database, findings: Findings, versions: dict[str, dict[int, Change]]
) -> None:
    for request in database.find_successful_requests("getRevision"):
        save = versions[request.arguments["docId"]].get(request.arguments["version"])
        is_valid = save and save.after["content"] == request.response["content"]
        findings.assert_rule(is_valid, Rule.REVISIONS, request, "its content differs from that version's")
    for request in database.find_successful_requests("listRevisions"):
        listed = [revision["version"] for revision in request.response["revisions"]]
        states = database.get_target_states(request)
        is_current = any(state.get("version") == listed[0] for state in states)
        # A concurrent purge deletes revisions, so only a document that exists throughout must have all.
        is_complete = listed == list(range(listed[0], listed[-1] - 1, -1)) and (
            listed[-1] == 1 or request.response["cursor"]
        )
        findings.assert_rule(
            is_current and (is_complete or not all(states)), Rule.REVISIONS, request, f"it listed {listed}"
        )


def _verify_trash(database: Database, findings: Findings) -> None:
    last_states: dict[str, Json] = {}
    for change in database.changes["documents"]:
        request = change.request
        if not change.after:
            findings.case_counts["documents deleted"] += 1
            entry = database.timelines[f"deletedDocuments/{change.id}"].get_state_before(
                change.commit_index + 1
            )
            findings.assert_rule(
                request.function == "deleteDocument" and entry, Rule.TRASH, request, "it bypassed the trash"
            )
            last_states[change.id] = change.before
        elif not change.before and change.id in last_states:
            findings.case_counts["documents restored"] += 1
            is_unchanged = all(change.after[name] == last_states[change.id][name] for name in _CONTENT_FIELDS)
            findings.assert_rule(
                is_unchanged, Rule.TRASH, request, "the restored document differs from the deleted one"
            )
    for change in database.changes["deletedDocuments"]:
        if change.request.function == "purgeDocument" and change.after:
            member = database.get_members_before(change.after["groupId"], change.commit_index).get(
                change.request.uid
            )
            findings.assert_rule(
                member and member["role"] == "owner", Rule.ACCESS, change.request, "a non-owner purged it"
            )


def _verify_final_records(
    database: Database, findings: Findings, versions: dict[str, dict[int, Change]]
) -> None:
    """A document that was purged has no records left. Any other has its latest revisions."""
    purged_ids = {
        change.id
        for change in database.changes["deletedDocuments"]
        if change.request.function == "purgeDocument"
    } | {request.arguments["docId"] for request in database.find_successful_requests("purgeDocument")}
    findings.case_counts["documents purged"] = len(purged_ids)
    stored_versions: defaultdict[str, list[int]] = defaultdict(list)
    for path, document in database.documents.items():
        collection_id, _, record_id = path.partition("/")
        if document and collection_id.startswith(("document", "deletedDocument")):
            document_id = document.get("docId", record_id)
            findings.assert_rule(
                document_id not in purged_ids, Rule.TRASH, None, f"{path} remains after its purge"
            )
            if collection_id == "documentRevisions":
                stored_versions[document_id].append(document["version"])
    for document_id, changes in versions.items():
        if document_id not in purged_ids and database.documents[f"groups/{changes[1].after['groupId']}"]:
            is_complete = sorted(stored_versions[document_id]) == sorted(changes)[-_MAX_REVISIONS:]
            findings.assert_rule(
                is_complete, Rule.REVISIONS, None, f"{document_id} lacks some of its latest revisions"
            )
