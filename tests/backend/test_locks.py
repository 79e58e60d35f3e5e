"""Edit locks: over HTTP, and in process where a test moves the clock."""

from datetime import UTC, datetime, timedelta

from dibs.core.clock import MINUTE_MS
from dibs.testing import race
from tests.support.calls import (
    acquire_lock,
    assert_rejected,
    save_document,
)

FREE = dict.fromkeys(["editingBy", "editingByName", "editingAt", "editingSince"])


def test_race_for_a_lock(large_group, read_document):
    group, users = large_group
    doc_id = group.create_document()
    results = race(*[lambda user=user: acquire_lock(user, doc_id) for user in users])
    (winner,) = (user for user, result in zip(users, results, strict=True) if result["status"] == "acquired")
    reported = [
        (result["holder"]["uid"], result["holder"]["name"]) for result in results if "holder" in result
    ]
    assert reported == [(winner.uid, winner.name)] * 31
    assert read_document(f"documents/{doc_id}")["editingBy"] == winner.uid


def test_race_to_save_one_version(large_group, read_document):
    group, users = large_group
    doc_id, unlocked = group.create_document(), {"lockId": "ran-out", "version": 1}
    results = race(*[lambda user=user: save_document(user, doc_id, unlocked, user.name) for user in users])
    (winner,) = (user for user, result in zip(users, results, strict=True) if result["status"] == "saved")
    assert read_document(f"documents/{doc_id}").items() >= {"content": winner.name, "version": 2}.items()


def test_acquire_renew_and_save_update_the_document_and_its_summary(http_family, read_document):
    doc_id = http_family.create_document()
    assert read_document(f"documents/{doc_id}").items() >= FREE.items()
    lock = acquire_lock(http_family.mum, doc_id)
    held = read_document(f"documents/{doc_id}")
    assert (held["editingBy"], held["editingByName"], lock["version"]) == (http_family.mum.uid, "엄마", 1)
    assert lock["expiresAt"] == round(held["editingAt"].timestamp() * 1000) + 30 * MINUTE_MS
    assert http_family.mum.call("renewLock", docId=doc_id, lockId=lock["lockId"])["status"] == "renewed"
    assert read_document(f"documents/{doc_id}")["editingSince"] == held["editingSince"]
    assert save_document(http_family.mum, doc_id, lock, "second", title="New")["version"] == 2
    saved = read_document(f"documents/{doc_id}")
    assert saved.items() >= {**FREE, "content": "second", "title": "New", "version": 2}.items()
    summary = read_document(f"documentSummaries/{doc_id}")
    assert "content" not in summary
    assert saved.items() >= summary.items() >= {**FREE, "title": "New", "version": 2}.items()


def test_two_tabs_are_two_editors_and_the_lock_can_move(http_family):
    doc_id = http_family.create_document()
    first = acquire_lock(http_family.mum, doc_id, lockId="tab-1")
    holder = acquire_lock(http_family.mum, doc_id, lockId="tab-2")["holder"]
    assert holder["isYou"]
    assert (
        acquire_lock(http_family.mum, doc_id, lockId="tab-2", takeOver=holder["since"])["status"]
        == "acquired"
    )
    assert save_document(http_family.mum, doc_id, first)["reason"] == "locked"
    assert http_family.mum.call("renewLock", docId=doc_id, lockId="tab-1")["status"] == "lost"
    assert http_family.mum.call("releaseLock", docId=doc_id, lockId="tab-1")["status"] == "not_held"


def test_a_tab_whose_lock_was_taken_cannot_save(http_family, read_document):
    doc_id = http_family.create_document()
    lock = acquire_lock(http_family.mum, doc_id)
    since = acquire_lock(http_family.dad, doc_id)["holder"]["since"]
    assert acquire_lock(http_family.kid, doc_id, takeOver=since)["status"] == "held"
    assert acquire_lock(http_family.dad, doc_id, takeOver=since)["status"] == "acquired"
    result = save_document(http_family.mum, doc_id, lock)
    assert (result["status"], result["reason"], result["holder"]["name"]) == ("conflict", "locked", "아빠")
    assert read_document(f"documents/{doc_id}")["content"] == "first"


def test_an_acquire_returns_the_current_version(http_family):
    doc_id = http_family.create_document()
    save_document(http_family.mum, doc_id, acquire_lock(http_family.mum, doc_id))
    lock = acquire_lock(http_family.dad, doc_id)
    assert lock["version"] == 2
    result = save_document(http_family.dad, doc_id, lock, baseVersion=1)
    assert (result["reason"], result["version"], result["holder"]["isYou"]) == ("stale_version", 2, True)
    assert save_document(http_family.dad, doc_id, lock)["version"] == 3


def test_an_expired_lock_is_free_before_cleanup(http_family, dibs_emulators):
    doc_id = http_family.create_document()
    acquire_lock(http_family.mum, doc_id)
    expired_at = datetime.now(UTC) - timedelta(minutes=31)
    dibs_emulators.firestore.document(f"documents/{doc_id}").update({"editingAt": expired_at})
    assert acquire_lock(http_family.kid, doc_id)["status"] == "acquired"


def test_the_holder_resumes_at_once_on_another_device(http_family):
    doc_id = http_family.create_document()
    acquire_lock(http_family.kid, doc_id, lockId="laptop")
    phone = acquire_lock(
        http_family.kid,
        doc_id,
        lockId="phone",
        takeOver=acquire_lock(http_family.kid, doc_id)["holder"]["since"],
    )
    assert save_document(http_family.kid, doc_id, phone)["status"] == "saved"


def test_lock_traffic_changes_neither_version_nor_update_time(http_family, read_document):
    doc_id = http_family.create_document()
    before = read_document(f"documents/{doc_id}")
    http_family.mum.call("renewLock", docId=doc_id, lockId=acquire_lock(http_family.mum, doc_id)["lockId"])
    assert http_family.kid.call("releaseLock", docId=doc_id)["status"] == "not_held"
    assert http_family.mum.call("releaseLock", docId=doc_id)["status"] == "released"
    assert read_document(f"documents/{doc_id}").items() >= before.items()


def test_only_the_lock_holder_can_delete_a_locked_document(http_family, read_document):
    doc_id = http_family.create_document()
    lock = acquire_lock(http_family.mum, doc_id)
    assert (
        http_family.dad.call("deleteDocument", docId=doc_id, lockId=lock["lockId"])["holder"]["name"]
        == "엄마"
    )
    assert http_family.mum.call("deleteDocument", docId=doc_id)["holder"]["isYou"]
    for _ in range(2):
        assert (
            http_family.mum.call("deleteDocument", docId=doc_id, lockId=lock["lockId"])["status"] == "deleted"
        )
    assert (read_document(f"documents/{doc_id}"), read_document(f"documentSummaries/{doc_id}")) == (
        None,
        None,
    )
    with assert_rejected("forbidden"):
        http_family.dad.call("deleteDocument", docId=doc_id)


def test_a_lock_lasts_exactly_30_minutes(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id)
    backend.now += 30 * MINUTE_MS
    assert acquire_lock(family.kid, doc_id)["status"] == "held"
    backend.now += 1
    assert acquire_lock(family.kid, doc_id)["status"] == "acquired"


def test_a_renewal_revives_an_expired_lock_but_takes_no_free_one(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id, lockId="tab")
    backend.now += 40 * MINUTE_MS
    assert (
        family.mum.call("renewLock", docId=doc_id, lockId="tab")["expiresAt"] == backend.now + 30 * MINUTE_MS
    )
    backend.now += 40 * MINUTE_MS
    backend.run_job("cleanupExpiredLocks")
    assert (
        family.mum.call("renewLock", docId=doc_id, lockId="tab").items()
        >= {"status": "lost", "holder": None}.items()
    )


def test_an_editor_whose_lock_expired_saves_if_the_version_is_unchanged(backend, family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    backend.now += 40 * MINUTE_MS
    other = acquire_lock(family.kid, doc_id)
    backend.now += 40 * MINUTE_MS
    assert save_document(family.mum, doc_id, lock, keepLock=True)["version"] == 2
    assert acquire_lock(family.dad, doc_id)["holder"]["name"] == "엄마"
    family.mum.call("releaseLock", docId=doc_id)
    assert save_document(family.kid, doc_id, other)["reason"] == "stale_version"


def test_a_delayed_takeover_cannot_displace_a_later_holder(family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id)
    since = acquire_lock(family.dad, doc_id)["holder"]["since"]
    acquire_lock(family.mum, doc_id, takeOver=since)  # within the same millisecond
    assert acquire_lock(family.dad, doc_id, takeOver=since)["status"] == "held"


def test_a_repeated_acquire_changes_nothing_even_after_its_edit_is_over(backend, family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id, lockId="tab")
    backend.now += MINUTE_MS
    assert acquire_lock(family.mum, doc_id, lockId="tab")["expiresAt"] == lock["expiresAt"]
    save_document(family.mum, doc_id, lock)
    assert acquire_lock(family.mum, doc_id, lockId="tab")["status"] == "ended"
    assert backend.read_document(f"documents/{doc_id}")["editingBy"] is None


def test_a_delayed_duplicate_acquire_does_not_restore_a_displaced_lock(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id, lockId="tab")
    save_document(family.dad, doc_id, acquire_lock(family.dad, doc_id, takeOver=backend.now))
    acquire_lock(family.mum, doc_id, lockId="tab")
    assert backend.read_document(f"documents/{doc_id}")["editingBy"] is None


def test_a_repeated_save_returns_its_own_version_and_writes_nothing(backend, family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    save_document(family.mum, doc_id, lock, saveId="once")
    save_document(family.kid, doc_id, acquire_lock(family.kid, doc_id), "later", keepLock=True)
    before = backend.read_document(f"documents/{doc_id}")
    assert (
        save_document(family.mum, doc_id, lock, saveId="once").items()
        >= {"status": "saved", "version": 2}.items()
    )
    assert save_document(family.dad, doc_id, lock, saveId="once")["status"] == "conflict"
    assert backend.read_document(f"documents/{doc_id}") == before
