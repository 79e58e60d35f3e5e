"""Verifies that deleting a group or an account removes everything stored for it, and nothing else."""

import json
import re

from torture.checker.database import Database
from torture.checker.findings import Findings, Rule
from torture.history import Json

_PERSONAL_PATH_PREFIXES = ("users/", "notificationSettings/", "devices/", "pushes/", "documentDrafts/")


def verify_deletions(database: Database, findings: Findings) -> None:
    deletions = [change for change in database.deletion_changes if change.path.startswith("groups/")]
    findings.case_counts["groups deleted"] = len(deletions)
    for change in deletions:
        is_owner = change.before["members"].get(change.request.uid, {}).get("role") == "owner"
        findings.assert_rule(is_owner, Rule.ACCESS, change.request, "a non-owner deleted the group")
    group_ids = {change.id for change in deletions}
    for request in database.find_successful_requests("deleteGroup"):
        findings.assert_rule(
            request.arguments["groupId"] in group_ids, Rule.DELETION, request, "the group still exists"
        )
    # The IDs are random, so any record that contains one belongs to a deleted group.
    deleted_ids = group_ids | {
        change.id
        for collection_id in ("documents", "tasks")
        for change in database.changes[collection_id]
        if change.after.get("groupId") in group_ids
    }

    deleted_uids = {
        change.request.uid
        for change in database.changes["groups"]
        if change.request.function == "deleteAccount"
    }
    findings.case_counts["accounts deleted"] = len(deleted_uids)
    deleted_uids |= {request.uid for request in database.find_successful_requests("deleteAccount")}
    for path, document in database.documents.items():
        # A group keeps the uid of a former member in its records of what they did.
        is_personal = path.startswith(_PERSONAL_PATH_PREFIXES)
        is_owned = document and _contains_id(
            path, document, deleted_ids | deleted_uids if is_personal else deleted_ids
        )
        findings.assert_rule(not is_owned, Rule.DELETION, None, f"{path} remains: {document}")
    for change in database.deletion_changes:
        is_owned = _contains_id(change.path, change.before, deleted_ids | deleted_uids)
        findings.assert_rule(
            is_owned, Rule.DELETION, change.request, f"it deleted {change.path} of another group"
        )


def _contains_id(path: str, document: Json, ids: set[str]) -> bool:
    return not ids.isdisjoint(re.findall(r"[A-Za-z0-9]+", f"{path} {json.dumps(document)}"))
