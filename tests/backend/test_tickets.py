"""A ticket saves a read, and grants no other right."""

import pytest

from dibs.core.clock import MINUTE_MS
from tests.support.calls import (
    acquire_lock,
    assert_rejected,
    save_document,
)


@pytest.fixture
def doc_id(family):
    acquire_lock(family.dad, family.create_document())  # the first call ever makes the key
    return family.create_document()


def test_an_edit_cycle_takes_four_round_trips(backend, family, doc_id):
    backend.store.reset_counters()
    lock = acquire_lock(family.mum, doc_id)
    backend.now += 5 * MINUTE_MS
    renewed = family.mum.call("renewLock", docId=doc_id, lockId=lock["lockId"], ticket=lock["ticket"])
    assert save_document(family.mum, doc_id, lock, ticket=renewed["ticket"])["version"] == 2
    assert backend.store.round_trips == {"read": 1, "commit": 3}


def test_tickets_pass_between_functions(http_family, read_document):
    acquire_lock(http_family.dad, http_family.create_document())
    doc_id = http_family.create_document()
    lock = result = acquire_lock(http_family.mum, doc_id)
    for _ in range(3):
        result = http_family.mum.call(
            "renewLock", docId=doc_id, lockId=lock["lockId"], ticket=result["ticket"]
        )
    save_document(http_family.mum, doc_id, lock, ticket=result["ticket"])
    assert read_document(f"documents/{doc_id}").items() >= {"content": "changed", "editingBy": None}.items()


def test_an_old_ticket_does_not_outlive_a_takeover(backend, family, doc_id):
    lock = acquire_lock(family.mum, doc_id)
    acquire_lock(family.dad, doc_id, takeOver=backend.now)
    assert (
        family.mum.call("renewLock", docId=doc_id, lockId=lock["lockId"], ticket=lock["ticket"])["status"]
        == "lost"
    )
    assert save_document(family.mum, doc_id, lock, ticket=lock["ticket"])["reason"] == "locked"


def test_an_outdated_ticket_neither_saves_twice_nor_rejects_a_valid_save(backend, family, doc_id):
    lock = acquire_lock(family.mum, doc_id)
    for _ in range(2):
        assert (
            save_document(family.mum, doc_id, lock, ticket=lock["ticket"], saveId="once", keepLock=True)[
                "version"
            ]
            == 2
        )
    assert save_document(family.mum, doc_id, lock, ticket=lock["ticket"], baseVersion=2)["version"] == 3


def test_a_watcher_added_after_the_ticket_is_notified(backend, family, doc_id):
    lock = acquire_lock(family.mum, doc_id)
    family.kid.call("watchLock", docId=doc_id)
    save_document(family.mum, doc_id, lock, ticket=lock["ticket"])
    assert backend.read_inbox_kinds(family.kid) == ["lock_free"]


def test_a_removed_members_ticket_is_rejected_even_before_their_lock_is_released(backend, family, doc_id):
    lock = acquire_lock(family.mum, doc_id)
    backend.write_document(f"memberships/{family.mum.uid}", groups={})
    with assert_rejected("forbidden"):
        save_document(family.mum, doc_id, lock, ticket=lock["ticket"])


def test_a_ticket_of_another_user_or_document_grants_nothing(backend, family, doc_id):
    lock, other = acquire_lock(family.mum, doc_id), family.create_document()
    assert save_document(family.kid, doc_id, lock, ticket=lock["ticket"])["reason"] == "locked"
    with assert_rejected("forbidden"):
        save_document(backend.sign_up("Stranger"), doc_id, lock, ticket=lock["ticket"])
    acquire_lock(family.kid, other)
    assert save_document(family.mum, other, lock, ticket=lock["ticket"])["reason"] == "locked"


def test_a_corrupt_ticket_falls_back_to_a_read(backend, family, doc_id):
    lock = acquire_lock(family.mum, doc_id)
    real = lock["ticket"]
    for ticket in ("", "a", "한글", real[:-8], real[:40] + real[40:].swapcase(), "A" * 100_000):
        backend.now += 1
        backend.store.reset_counters()
        assert (
            family.mum.call("renewLock", docId=doc_id, lockId=lock["lockId"], ticket=ticket)["status"]
            == "renewed"
        )
        assert backend.store.round_trips == {"read": 1, "commit": 1}
