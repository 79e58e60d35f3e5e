"""Who receives which notification. In process, each event's trigger runs twice."""

import pytest

from dibs.core.clock import MINUTE_MS
from dibs.testing import wait_until
from tests.support.calls import (
    acquire_lock,
    check_task,
    save_document,
    undo_check,
)


def read_inbox(user):
    return [entry.to_dict() for entry in user.firestore.collection(f"users/{user.uid}/notifications").get()]


def test_a_watcher_is_notified_through_the_real_trigger(http_family):
    doc_id = http_family.create_document()
    http_family.kid.call(
        "registerDevice", fid=http_family.kid.uid
    )  # with no push set up, which must do no harm
    lock = acquire_lock(http_family.mum, doc_id)
    assert http_family.kid.call("watchLock", docId=doc_id)["status"] == "watching"
    save_document(http_family.mum, doc_id, lock)
    (reported,) = wait_until(lambda: read_inbox(http_family.kid))
    assert (
        reported.items()
        >= {"kind": "lock_free", "groupId": http_family.id, "docId": doc_id, "title": "회의록"}.items()
    )


def test_the_sweep_delivers_an_event_whose_trigger_failed(backend, family):
    check_task(family.dad, family.create_task())
    backend.now += 5 * MINUTE_MS
    backend.run_job_and_messages("sweepNotifications")
    assert (
        len(backend.read_collection("notifications", f"users/{family.kid.uid}")),
        backend.read_collection("announcements"),
    ) == (1, {})


@pytest.mark.parametrize("ending", ["save", "release", "removal", "cleanup"])
def test_each_watcher_is_notified_once_however_the_lock_ends(backend, family, ending):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    for watcher in (family.kid, family.kid, family.dad):
        watcher.call("watchLock", docId=doc_id)
    assert backend.read_inbox_kinds(family.mum) == ["lock_wanted"] * 2
    backend.now += 31 * MINUTE_MS * (ending == "cleanup")
    {
        "save": lambda: save_document(family.mum, doc_id, lock),
        "release": lambda: family.mum.call("releaseLock", docId=doc_id),
        "removal": lambda: family.dad.call("removeMember", groupId=family.id, uid=family.mum.uid),
        "cleanup": lambda: backend.run_job("cleanupExpiredLocks"),
    }[ending]()
    save_document(family.dad, doc_id, acquire_lock(family.dad, doc_id))
    assert backend.read_inbox_kinds(family.kid) == backend.read_inbox_kinds(family.dad) == ["lock_free"]


def test_race_between_a_watch_and_a_release(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id)
    backend.store.run_before_next_commit(lambda: family.mum.call("releaseLock", docId=doc_id))
    assert (family.kid.call("watchLock", docId=doc_id)["status"], backend.read_inbox_kinds(family.kid)) == (
        "free",
        [],
    )
    acquire_lock(family.mum, doc_id)
    backend.store.run_before_next_commit(lambda: family.kid.call("watchLock", docId=doc_id))
    family.mum.call("releaseLock", docId=doc_id)
    assert backend.read_inbox_kinds(family.kid) == ["lock_free"]


def test_a_watch_can_be_cancelled(backend, family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    family.kid.call("watchLock", docId=doc_id)
    assert family.kid.call("watchLock", docId=doc_id, watch=False)["status"] == "not_watching"
    save_document(family.mum, doc_id, lock)
    assert backend.read_inbox_kinds(family.kid) == []


def test_a_takeover_notifies_the_former_holder_and_keeps_the_watchers(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id)
    family.kid.call("watchLock", docId=doc_id)
    acquire_lock(family.mum, doc_id, takeOver=backend.now)
    lock = acquire_lock(family.dad, doc_id, takeOver=backend.now + 1)
    assert (backend.read_inbox_kinds(family.mum), backend.read_inbox_kinds(family.kid)) == (
        ["lock_taken", "lock_wanted"],
        [],
    )
    save_document(family.dad, doc_id, lock)
    assert backend.read_inbox_kinds(family.kid) == ["lock_free"]


def test_a_renewal_enqueues_no_event(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id, lockId="tab")
    family.kid.call("watchLock", docId=doc_id)
    backend.deliver_events()
    backend.now += 5 * MINUTE_MS
    family.mum.call("renewLock", docId=doc_id, lockId="tab")
    assert backend.read_collection("announcements") == {}


def test_a_check_notifies_the_other_members_and_a_duplicate_all_members(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="dad")
    check_task(family.mum, task_id, tapId="mum", doneAnyway=True)
    undo_check(family.mum, task_id, "mum")
    undo_check(family.mum, task_id, "dad")
    assert backend.read_inbox_kinds(family.dad) == ["possible_double", "task_reopened"]
    assert backend.read_inbox_kinds(family.mum) == ["possible_double", "task_checked"]


def test_a_trigger_that_overlaps_itself_delivers_once(backend, family):
    check_task(family.dad, family.create_task())
    backend.store.run_before_next_commit(backend.deliver_events)
    assert backend.read_inbox_kinds(family.mum) == ["task_checked"]


def test_a_member_who_leaves_during_delivery_is_not_notified(backend, family):
    check_task(family.dad, family.create_task())
    backend.store.run_before_next_commit(
        lambda: family.kid.call("removeMember", groupId=family.id, uid=family.kid.uid)
    )
    assert (backend.read_inbox_kinds(family.kid), backend.read_inbox_kinds(family.mum)) == (
        [],
        ["task_checked"],
    )


def test_notifications_are_marked_as_read_by_id_or_all_at_once(backend, family):
    for _ in range(3):
        check_task(family.dad, family.create_task())
    backend.deliver_events()
    first = min(backend.read_collection("notifications", f"users/{family.mum.uid}"))
    family.mum.call("markNotificationsRead", ids=[first, "no-such-one"])
    assert sorted(entry["read"] for entry in backend.read_inbox(family.mum)) == [False, False, True]
    family.mum.call("markNotificationsRead")
    assert [entry["read"] for entry in backend.read_inbox(family.mum) + backend.read_inbox(family.kid)] == [
        True
    ] * 3 + [False] * 3
