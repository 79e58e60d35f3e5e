"""How a lock ends: its TTL, releases that arrive out of order, and locks of server code."""

from datetime import timedelta

import pytest

import dibs
from dibs.core.clock import MINUTE_MS, to_epoch_ms
from dibs.testing import wait_until
from tests.support.calls import acquire_lock, assert_rejected, save_document
from tests.support.host_app import NOTE, HostApp

pytestmark = pytest.mark.usefixtures("dibs_emulators")


def test_a_release_that_overtakes_its_acquire_leaves_no_lock(backend, family):
    doc_id = family.create_document()
    assert family.mum.call("releaseLock", docId=doc_id, lockId="tab")["status"] == "not_held"
    assert acquire_lock(family.mum, doc_id, lockId="tab")["status"] == "ended"
    assert backend.read_document(f"documents/{doc_id}")["editingBy"] is None


def test_a_release_that_overtakes_its_keep_lock_save_leaves_the_text_and_no_lock(backend, family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    family.mum.call("releaseLock", docId=doc_id, lockId=lock["lockId"])
    assert save_document(family.mum, doc_id, lock, "second", keepLock=True)["status"] == "saved"
    expected = {"content": "second", "editingBy": None}
    assert backend.read_document(f"documents/{doc_id}").items() >= expected.items()


def test_an_ended_lock_id_neither_acquires_nor_takes_over(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.dad, doc_id, lockId="tab")
    backend.now += 31 * MINUTE_MS
    backend.run_job("cleanupExpiredLocks")
    assert acquire_lock(family.dad, doc_id, lockId="tab")["status"] == "ended"
    acquire_lock(family.mum, doc_id)
    assert acquire_lock(family.dad, doc_id, lockId="tab", takeOver=backend.now)["status"] == "held"


def test_a_save_id_that_is_reused_with_other_text_is_invalid(family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    save_document(family.mum, doc_id, lock, "second", saveId="once")
    with assert_rejected("invalid", "saveId: once"):
        save_document(family.mum, doc_id, lock, "corrected", saveId="once")


def test_expiry_and_cleanup_follow_the_collections_ttl():
    app = HostApp(ttl=timedelta(minutes=2))
    assert acquire_lock(app.bob, NOTE)["expiresAt"] == app.backend.now + 2 * MINUTE_MS
    assert app.read_note()["editingTtlMs"] == 2 * MINUTE_MS
    app.backend.now += 2 * MINUTE_MS
    assert (acquire_lock(app.ann, NOTE)["status"], app.backend.run_job("cleanupExpiredLocks")) == ("held", 0)
    app.backend.now += 1
    assert app.backend.run_job("cleanupExpiredLocks") == 1
    assert app.backend.runtime.jobs["cleanupExpiredLocks"].interval_minutes == 1


def test_a_holder_who_has_lost_access_can_release_and_nothing_else():
    app = HostApp()
    lock = acquire_lock(app.bob, NOTE)
    app.backend.write_document("teams/blue", roles={})
    with assert_rejected("forbidden"):
        app.bob.call("renewLock", docId=NOTE, lockId=lock["lockId"])
    with assert_rejected("forbidden"):
        app.ann.call("releaseLock", docId=NOTE, lockId="other")
    assert app.bob.call("releaseLock", docId=NOTE, lockId=lock["lockId"])["status"] == "released"
    assert app.read_note()["editingBy"] is None


def test_a_server_lock_blocks_users_saves_repeatedly_and_is_released_after_an_error():
    app = HostApp(version_field="rev")

    def run_import():
        with app.locks.hold_lock(NOTE, display_name="Nightly import") as lock:
            assert acquire_lock(app.bob, NOTE)["holder"]["name"] == "Nightly import"
            lock.save_document({"text": "second"})
            lock.save_document({"meta.reviewed": True})
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        run_import()
    expected = {"text": "second", "meta": {"reviewed": True}, "rev": 2, "editingBy": None}
    assert app.read_note().items() >= expected.items()


def test_a_server_lock_renews_itself():
    app = HostApp(ttl=timedelta(seconds=1))
    with app.locks.hold_lock(NOTE, display_name="Import"):
        app.backend.now += 900
        wait_until(lambda: to_epoch_ms(app.read_note()["editingAt"]) == app.backend.now)


def test_a_server_lock_does_not_displace_an_editor_until_it_is_forced():
    app = HostApp(dibs.Notifications())
    lock = acquire_lock(app.bob, NOTE)
    app.ann.call("watchLock", docId=NOTE)
    with pytest.raises(dibs.LockHeldError) as caught, app.locks.hold_lock(NOTE, display_name="Import"):
        pass
    assert caught.value.holder["name"] == "Bob"
    assert [app.locks.force_release_lock(NOTE) for _ in range(2)] == [True, False]
    assert app.save_fields(app.bob, lock, {"text": "late"})["reason"] == "lock_lost"
    assert app.backend.read_inbox_kinds(app.ann) == ["lock_free"]


def test_a_server_lock_that_was_taken_over_cannot_save():
    app = HostApp(version_field="rev")
    with app.locks.hold_lock(NOTE, display_name="Import") as lock:
        acquire_lock(app.ann, NOTE, takeOver=app.backend.now)
        with pytest.raises(dibs.LockLostError):
            lock.save_document({"text": "imported"})
    assert (app.read_note()["text"], app.read_note()["editingBy"]) == ("first", app.ann.uid)
