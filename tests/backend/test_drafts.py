"""Server-side drafts: private to their account, ordered by `sequence`, and closed by a save or a discard."""

import pytest

from dibs.core.clock import DAY_MS
from tests.support.calls import acquire_lock, assert_rejected, save_document
from tests.support.documents import save_draft, save_text


@pytest.fixture
def doc_id(family):
    return family.create_document()


def to_versions(sequences):
    return [{"draftId": draft_id, "sequence": sequence} for draft_id, sequence in sequences.items()]


def list_drafts(user, doc_id, **known_sequences):
    """The texts that the device lacks, and the IDs of the drafts that it should delete."""
    result = user.call("listDrafts", docId=doc_id, drafts=to_versions(known_sequences))
    return [draft["content"] for draft in result["drafts"]], result["closedDraftIds"]


def test_only_its_author_reads_or_discards_a_draft(backend, family, doc_id):
    save_draft(family.mum, doc_id, "laptop", 3, "쓰던 글")
    assert list_drafts(family.dad, doc_id) == ([], [])
    family.dad.call("discardDrafts", docId=doc_id, drafts=to_versions({"laptop": 3}))
    expected = {"draftId": "laptop", "sequence": 3, "title": " ", "content": "쓰던 글", "baseVersion": 1}
    assert family.mum.call("listDrafts", docId=doc_id)["drafts"] == [{**expected, "changedAt": backend.now}]
    family.dad.call("removeMember", groupId=family.id, uid=family.mum.uid)
    with assert_rejected("forbidden"):
        list_drafts(family.mum, doc_id)
    with assert_rejected("forbidden"):
        save_draft(family.mum, doc_id, "laptop", 4)


def test_a_delayed_upload_does_not_replace_a_later_one(family, doc_id):
    save_draft(family.mum, doc_id, "laptop", 5, "later")
    save_draft(family.mum, doc_id, "laptop", 4, "earlier")
    assert list_drafts(family.mum, doc_id, laptop=4) == (["later"], [])
    assert list_drafts(family.mum, doc_id, laptop=5) == ([], [])
    for sequence, expected_ids in ((5, ["new"]), (6, ["laptop", "new"])):
        result = family.mum.call(
            "listDrafts", docId=doc_id, drafts=to_versions({"laptop": sequence, "new": 1})
        )
        assert result["missingDraftIds"] == expected_ids


def test_a_save_closes_its_draft_even_against_a_delayed_upload(backend, family, doc_id):
    save_draft(family.mum, doc_id, "phone", 2, "secret")
    (own_draft,) = to_versions({"phone": 3})
    backend.store.run_before_next_commit(lambda: save_text(family.mum, doc_id, 1, "saved", draft=own_draft))
    save_draft(family.mum, doc_id, "phone", 3, "secret")
    assert list_drafts(family.mum, doc_id, phone=3) == ([], ["phone"])
    assert "secret" not in str(backend.read_collection("documentDrafts"))
    save_draft(family.mum, doc_id, "phone", 4, "typed after the save")
    assert list_drafts(family.mum, doc_id, phone=3)[0] == ["typed after the save"]


def test_a_conflicting_save_keeps_the_draft(family, doc_id):
    save_draft(family.mum, doc_id, "laptop", 1)
    acquire_lock(family.kid, doc_id)
    result = save_text(family.mum, doc_id, 1, "unsaved", draft={"draftId": "laptop", "sequence": 1})
    assert (result["status"], list_drafts(family.mum, doc_id)) == ("conflict", (["unsaved"], []))


def test_a_discard_keeps_a_draft_that_has_changed_since(family, doc_id):
    save_draft(family.mum, doc_id, "laptop", 7, "abc")
    save_draft(family.mum, doc_id, "phone", 1, "abX")
    family.mum.call("discardDrafts", docId=doc_id, drafts=to_versions({"laptop": 5}))
    assert list_drafts(family.mum, doc_id, phone=1) == (["abc"], [])
    family.mum.call("discardDrafts", docId=doc_id, drafts=to_versions({"laptop": 7}))
    assert list_drafts(family.mum, doc_id, laptop=7) == (["abX"], ["laptop"])
    assert list_drafts(family.mum, doc_id, laptop=8, phone=1) == ([], [])


def test_an_upload_is_one_write_and_keeps_the_ticket_valid(backend, family, doc_id):
    acquire_lock(family.dad, family.create_document())  # creates the ticket key
    lock = acquire_lock(family.mum, doc_id)
    save_draft(family.mum, doc_id, "laptop", 1)
    backend.store.reset_counters()
    save_draft(family.mum, doc_id, "laptop", 2)
    assert (backend.store.round_trips, len(backend.store.committed_writes)) == ({"read": 1, "commit": 1}, 1)
    backend.store.reset_counters()
    save_document(family.mum, doc_id, lock, ticket=lock["ticket"], draft={"draftId": "laptop", "sequence": 2})
    assert backend.store.round_trips == {"commit": 1}


@pytest.mark.parametrize("has_record", [False, True])
def test_an_upload_that_races_with_a_purge_leaves_no_text(backend, family, doc_id, has_record):
    def purge_document():
        family.dad.call("deleteDocument", docId=doc_id)
        family.dad.call("purgeDocument", docId=doc_id)

    if has_record:
        save_draft(family.mum, doc_id, "laptop", 1)
    backend.store.run_before_next_commit(purge_document)
    with assert_rejected("forbidden"):
        save_draft(family.mum, doc_id, "laptop", 2)
    assert backend.read_collection("documentDrafts") == {}


def test_the_two_newest_drafts_are_returned_until_they_expire(backend, family, doc_id):
    for name in ("first", "second", "third"):
        backend.now += DAY_MS
        save_draft(family.mum, doc_id, name, 1, name)
    assert list_drafts(family.mum, doc_id)[0] == ["third", "second"]
    assert list_drafts(family.mum, doc_id, third=1)[0] == ["second", "first"]
    backend.now += 29 * DAY_MS
    assert list_drafts(family.mum, doc_id)[0] == ["third"]


def test_two_large_drafts_are_returned_one_at_a_time(backend, family, doc_id):
    for name in ("a", "b"):
        backend.now += 1
        save_draft(family.mum, doc_id, name, 1, name * 500_000)
    assert list_drafts(family.mum, doc_id)[0] == ["b" * 500_000]
    assert list_drafts(family.mum, doc_id, b=1)[0] == ["a" * 500_000]


def test_the_daily_quota_limits_only_new_drafts(backend, family, doc_id):
    save_draft(family.mum, doc_id, "laptop", 1)
    backend.write_document(f"usage/{family.mum.uid}_{backend.now // DAY_MS}", drafts=500)
    save_draft(family.mum, doc_id, "laptop", 2, "changed")
    with assert_rejected("quota_exceeded", "500 new drafts", permanent=False):
        save_draft(family.mum, doc_id, "phone", 1)
    assert list_drafts(family.mum, doc_id)[0] == ["changed"]
