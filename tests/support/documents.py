"""Shorthands for documents, their revisions and their drafts."""

from dibs.core.clock import to_datetime
from tests.support.calls import save_document


def save_text(user, doc_id, base_version, content, **arguments):
    """Saves without acquiring the lock."""
    return save_document(user, doc_id, {"lockId": "tab", "version": base_version}, content, **arguments)


def list_versions(user, doc_id, cursor=None):
    page = user.call("listRevisions", docId=doc_id, cursor=cursor)
    versions = [revision["version"] for revision in page["revisions"]]
    return versions + (list_versions(user, doc_id, page["cursor"]) if page["cursor"] else [])


def read_revision_text(user, doc_id, version):
    return user.call("getRevision", docId=doc_id, version=version)["content"]


def save_draft(user, doc_id, draft_id, sequence, content="unsaved", **arguments):
    draft = {"draftId": draft_id, "sequence": sequence, "title": " ", "content": content, "baseVersion": 1}
    return user.call("saveDraft", docId=doc_id, **draft | arguments)


def create_format_1_document(backend, family, content, version):
    fields = {"groupId": family.id, "title": "Old", "version": version, "updatedByName": "아빠"}
    fields["updatedAt"] = to_datetime(backend.now)
    backend.write_documents(
        {"documents/old": {**fields, "content": content}, "documentSummaries/old": fields}
    )
    return "old"
