"""A deleted document can be restored for 30 days, and is then purged with everything stored for it."""

import pytest

from dibs.core.clock import DAY_MS
from dibs.documents.models import MAX_DOCUMENTS
from tests.support.calls import acquire_lock, assert_rejected
from tests.support.documents import (
    create_format_1_document,
    list_versions,
    read_revision_text,
    save_draft,
    save_text,
)

COLLECTIONS = ("documents", "documentSummaries", "deletedDocuments", "documentRevisions", "documentDrafts")


@pytest.fixture
def deleted_id(family):
    """A document with 12 versions, which is more than one commit of a purge deletes, and a draft."""
    doc_id = family.create_document()
    for version in range(1, 12):
        save_text(family.mum, doc_id, version, f"version {version + 1}")
    save_draft(family.mum, doc_id, "draft", 1)
    family.kid.call("deleteDocument", docId=doc_id)
    return doc_id


def count_records(backend):
    return sum(len(backend.read_collection(name)) for name in COLLECTIONS)


def test_a_restored_document_has_the_same_fields_and_revisions(backend, family):
    doc_id = family.create_document()
    save_text(family.mum, doc_id, 1, "둘째 판", saveId="second")
    document = backend.read_document(f"documents/{doc_id}")
    summary = backend.read_document(f"documentSummaries/{doc_id}")
    acquire_lock(family.kid, doc_id, lockId="tab")
    family.kid.call("deleteDocument", docId=doc_id, lockId="tab")
    assert backend.read_collection("documents") == backend.read_collection("documentSummaries") == {}
    entry = backend.read_document(f"deletedDocuments/{doc_id}")
    assert (entry["title"], entry["deletedByName"], "둘째 판" in str(entry)) == ("회의록", "지민", False)

    backend.now += 30 * DAY_MS - 1
    backend.store.drop_next_commit_response()
    assert family.mum.call("restoreDocument", docId=doc_id).items() >= {"docId": doc_id, "version": 2}.items()
    assert backend.read_document(f"documents/{doc_id}").items() >= document.items()
    assert backend.read_document(f"documentSummaries/{doc_id}").items() >= summary.items()
    assert backend.read_document(f"groups/{family.id}")["documentCount"] == 1
    assert (backend.read_collection("deletedDocuments"), list_versions(family.dad, doc_id)) == ({}, [2, 1])
    assert save_text(family.mum, doc_id, 1, "둘째 판", saveId="second")["status"] == "saved"


def test_a_format_1_document_can_be_restored(backend, family):
    doc_id = create_format_1_document(backend, family, "original", version=7)
    family.kid.call("deleteDocument", docId=doc_id)
    family.kid.call("restoreDocument", docId=doc_id)
    assert backend.read_document(f"documents/{doc_id}")["content"] == "original"
    save_text(family.mum, doc_id, 7, "changed")
    assert read_revision_text(family.mum, doc_id, 7) == "original"


def test_the_other_members_are_notified(backend, family, deleted_id):
    (notification,) = backend.read_inbox(family.mum)
    expected = {"kind": "document_deleted", "docId": deleted_id, "title": "회의록", "byName": "지민"}
    assert notification.items() >= expected.items()
    assert backend.read_inbox(family.kid) == []


def test_a_removed_member_can_neither_restore_nor_repeat_an_undone_delete(family, deleted_id):
    family.dad.call("removeMember", groupId=family.id, uid=family.kid.uid)
    with assert_rejected("forbidden"):
        family.kid.call("restoreDocument", docId=deleted_id)
    family.mum.call("restoreDocument", docId=deleted_id)
    for operation_name in ("restoreDocument", "deleteDocument"):
        with assert_rejected("forbidden"):
            family.kid.call(operation_name, docId=deleted_id)


def test_a_full_group_rejects_a_restore(backend, family, deleted_id):
    backend.write_document(f"groups/{family.id}", documentCount=MAX_DOCUMENTS)
    with assert_rejected("invalid", "already has 10,000 documents"):
        family.mum.call("restoreDocument", docId=deleted_id)


def test_only_an_owner_purges_and_only_from_the_trash(backend, family, deleted_id):
    with assert_rejected("forbidden"):
        family.mum.call("purgeDocument", docId=deleted_id)
    for _ in range(2):
        assert family.dad.call("purgeDocument", docId=deleted_id)["status"] == "purged"
    assert count_records(backend) == 0
    with assert_rejected("forbidden"):
        family.dad.call("restoreDocument", docId=deleted_id)
    with assert_rejected("forbidden"):
        family.dad.call("purgeDocument", docId=family.create_document())


def test_the_job_purges_after_30_days(backend, family, deleted_id):
    backend.now += 30 * DAY_MS - 1
    assert backend.run_job("purgeDeletedDocuments") == 0
    backend.now += 1
    with assert_rejected("forbidden"):
        family.dad.call("restoreDocument", docId=deleted_id)
    assert (backend.run_job("purgeDeletedDocuments"), count_records(backend)) == (1, 0)


def test_the_job_finishes_an_interrupted_purge(backend, family, deleted_id):
    def raise_error():
        raise SystemError("The instance stopped.")

    backend.store.run_before_next_commit(lambda: None)
    backend.store.run_before_next_commit(raise_error)
    with pytest.raises(SystemError):
        family.dad.call("purgeDocument", docId=deleted_id)
    with assert_rejected("forbidden"):
        family.dad.call("restoreDocument", docId=deleted_id)
    assert (backend.run_job("purgeDeletedDocuments"), count_records(backend)) == (1, 0)


def test_a_restore_that_commits_during_a_purge_keeps_every_revision(backend, family, deleted_id):
    backend.store.run_before_next_commit(lambda: family.mum.call("restoreDocument", docId=deleted_id))
    with assert_rejected("forbidden"):
        family.dad.call("purgeDocument", docId=deleted_id)
    assert len(list_versions(family.mum, deleted_id)) == 12
