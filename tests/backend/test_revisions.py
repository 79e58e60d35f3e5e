"""Each save stores a revision in its own commit, and storage is bounded."""

import pytest

from dibs.core.clock import MINUTE_MS
from tests.support.calls import acquire_lock, assert_rejected, save_document
from tests.support.documents import create_format_1_document, list_versions, read_revision_text, save_text


def test_each_version_is_listed_with_its_author_and_time(backend, family):
    doc_id, created_at = family.create_document("하나\r\n"), backend.now
    backend.now += MINUTE_MS
    save_text(family.mum, doc_id, 1, "둘", title="새 제목")
    save_text(family.kid, doc_id, 2, "")
    assert family.kid.call("listRevisions", docId=doc_id)["revisions"] == [
        {"version": 3, "title": "새 제목", "by": family.kid.uid, "byName": "지민", "at": backend.now},
        {"version": 2, "title": "새 제목", "by": family.mum.uid, "byName": "엄마", "at": backend.now},
        {"version": 1, "title": "회의록", "by": family.dad.uid, "byName": "아빠", "at": created_at},
    ]
    assert [read_revision_text(family.mum, doc_id, version) for version in (1, 2, 3)] == [
        "하나\r\n",
        "둘",
        "",
    ]


def test_only_the_last_100_versions_are_stored(backend, family):
    doc_id = family.create_document("1")
    for version in range(1, 103):
        save_text(family.mum, doc_id, version, str(version + 1))
    backend.store.reset_counters()
    assert list_versions(family.kid, doc_id) == list(range(103, 3, -1))
    assert not any(
        {"content", "compressedContent"} & snapshot.fields.keys() for snapshot in backend.store.read_snapshots
    )
    assert len(backend.read_collection("documentRevisions")) == 100
    assert read_revision_text(family.kid, doc_id, 4) == "4"
    for missing_version in (3, 104):
        with assert_rejected("invalid", "version:"):
            read_revision_text(family.kid, doc_id, missing_version)


def test_a_repeated_or_conflicting_save_stores_no_revision(backend, family):
    doc_id = family.create_document()
    backend.store.drop_next_commit_response()
    assert save_text(family.mum, doc_id, 1, "second")["version"] == 2
    assert save_text(family.kid, doc_id, 1, "stale")["status"] == "conflict"
    assert len(backend.read_collection("documentRevisions")) == 2
    assert read_revision_text(family.kid, doc_id, 2) == "second"


@pytest.mark.parametrize("uses_ticket", [False, True])
def test_a_format_1_text_survives_its_first_save(backend, family, uses_ticket):
    acquire_lock(family.dad, family.create_document())  # creates the ticket key
    doc_id = create_format_1_document(backend, family, "original", version=7)
    assert (list_versions(family.kid, doc_id), read_revision_text(family.kid, doc_id, 7)) == ([7], "original")
    lock = acquire_lock(family.mum, doc_id)
    save_document(family.mum, doc_id, lock, ticket=lock["ticket"] if uses_ticket else None)
    revisions = family.kid.call("listRevisions", docId=doc_id)["revisions"]
    assert [(revision["version"], revision["by"]) for revision in revisions] == [
        (8, family.mum.uid),
        (7, None),
    ]
    assert read_revision_text(family.kid, doc_id, 7) == "original"


def test_only_members_read_revisions(backend, family):
    doc_id = family.create_document()
    family.dad.call("removeMember", groupId=family.id, uid=family.kid.uid)
    for user in (family.kid, backend.sign_up("Stranger")):
        with assert_rejected("forbidden"):
            list_versions(user, doc_id)
        with assert_rejected("forbidden"):
            read_revision_text(user, doc_id, 1)
