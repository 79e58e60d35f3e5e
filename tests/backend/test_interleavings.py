"""Rare interleavings of concurrent requests, forced at a read or at the commit."""

import pytest

from dibs.core.clock import DAY_MS, HOUR_MS
from tests.support.calls import (
    acquire_lock,
    assert_rejected,
    check_task,
    log_check,
    save_document,
    undo_check,
)
from tests.support.values import parse_instant


def test_race_between_a_removal_and_an_acquire(backend, family):
    doc_id = family.create_document()
    backend.store.run_before_next_commit(
        lambda: family.dad.call("removeMember", groupId=family.id, uid=family.mum.uid)
    )
    with assert_rejected("forbidden"):
        acquire_lock(family.mum, doc_id)
    assert backend.read_document(f"documents/{doc_id}")["editingBy"] is None


@pytest.mark.parametrize("removal", ["removeMember", "deleteAccount", "deleteGroup"])
@pytest.mark.parametrize("operation", ["checkTask", "undoCheck"])
def test_race_between_a_removal_and_a_tap(backend, family, monkeypatch, removal, operation):
    monkeypatch.setattr("dibs.groups.purge.start_purge", lambda *_: None)  # only the first commit runs
    task_id = family.create_task()
    removals = {
        "removeMember": lambda: family.dad.call("removeMember", groupId=family.id, uid=family.mum.uid),
        "deleteAccount": lambda: family.mum.call("deleteAccount"),
        "deleteGroup": lambda: family.dad.call("deleteGroup", groupId=family.id),
    }
    backend.store.run_before_next_commit(removals[removal])
    with assert_rejected("forbidden"):
        family.mum.call(operation, taskId=task_id, tapId="racing")
    assert backend.read_collection("acts") == {}


def test_a_delivery_that_races_a_group_deletion_writes_no_inbox(backend, family):
    family.mum.call("registerDevice", fid="phone")
    check_task(family.dad, family.create_task())
    backend.store.run_before_next_commit(lambda: family.dad.call("deleteGroup", groupId=family.id))
    backend.deliver_events()
    assert backend.read_inbox_kinds(family.mum) == []


def test_a_lock_taken_just_before_a_removal_commits_is_released(backend, family):
    doc_id = family.create_document()
    backend.store.run_before_next_commit(lambda: acquire_lock(family.mum, doc_id))
    family.dad.call("removeMember", groupId=family.id, uid=family.mum.uid)
    assert backend.read_document(f"documents/{doc_id}")["editingBy"] is None


def test_a_slow_removal_keeps_the_lock_of_a_member_who_has_rejoined(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id)

    def rejoin_group():
        code = family.dad.call("createInvite", groupId=family.id)["code"]
        family.mum.call("joinGroup", code=code, memberName="엄마")

    backend.store.run_before_next_commit(lambda: None)  # the removal itself
    backend.store.run_before_next_commit(rejoin_group)
    family.dad.call("removeMember", groupId=family.id, uid=family.mum.uid)
    assert backend.read_document(f"documents/{doc_id}")["editingBy"] == family.mum.uid


def test_race_between_a_takeover_and_a_save(backend, family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    backend.store.run_before_next_commit(lambda: acquire_lock(family.dad, doc_id, takeOver=backend.now))
    assert save_document(family.mum, doc_id, lock)["reason"] == "locked"
    assert backend.read_document(f"documents/{doc_id}")["content"] == "first"


def test_lock_calls_whose_response_is_lost_report_their_success(backend, family):
    doc_id = family.create_document()
    backend.store.drop_next_commit_response()
    lock = acquire_lock(family.mum, doc_id)
    backend.store.drop_next_commit_response(
        before_retry=lambda: save_document(family.kid, doc_id, acquire_lock(family.kid, doc_id), "later")
    )
    assert save_document(family.mum, doc_id, lock).items() >= {"status": "saved", "version": 2}.items()
    assert backend.read_document(f"documents/{doc_id}").items() >= {"content": "later", "version": 3}.items()
    acquire_lock(family.mum, doc_id)
    backend.store.drop_next_commit_response()
    assert family.mum.call("releaseLock", docId=doc_id)["status"] == "released"
    backend.store.drop_next_commit_response()
    assert family.mum.call("deleteDocument", docId=doc_id)["status"] == "deleted"
    assert backend.read_document(f"groups/{family.id}")["documentCount"] == 0


def test_a_release_that_is_retried_frees_a_lock_that_had_ended_once_before(backend, family):
    doc_id = family.create_document()
    lock = acquire_lock(family.mum, doc_id)
    acquire_lock(family.dad, doc_id, takeOver=backend.now)
    family.dad.call("releaseLock", docId=doc_id)
    assert save_document(family.mum, doc_id, lock, keepLock=True)["status"] == "saved"
    backend.store.run_before_next_commit(lambda: family.kid.call("watchLock", docId=doc_id))
    assert family.mum.call("releaseLock", docId=doc_id, lockId=lock["lockId"])["status"] == "released"
    assert backend.read_document(f"documents/{doc_id}")["editingBy"] is None


@pytest.mark.parametrize("edits_between", [0, 6])
def test_a_retried_release_keeps_the_callers_next_lock(backend, family, edits_between):
    doc_id = family.create_document()
    acquire_lock(family.mum, doc_id)

    def edit_again():
        for _ in range(edits_between):
            save_document(family.kid, doc_id, acquire_lock(family.kid, doc_id))
        acquire_lock(family.mum, doc_id, lockId="next")

    backend.store.drop_next_commit_response(before_retry=edit_again)
    assert family.mum.call("releaseLock", docId=doc_id)["status"] == "released"
    assert backend.read_document(f"documents/{doc_id}")["editingLockId"] == "next"


def test_a_create_whose_response_is_lost_makes_one_resource(backend, family):
    for create_resource, collection in ((family.create_document, "documents"), (family.create_task, "tasks")):
        backend.store.drop_next_commit_response()
        assert [create_resource()] == list(backend.read_collection(collection))


def test_a_tap_whose_response_is_lost_is_recorded_and_notified_once(backend, family):
    task_id = family.create_task()
    backend.store.drop_next_commit_response()
    first = check_task(family.mum, task_id, tapId="once")
    backend.now += 2 * DAY_MS
    again = check_task(family.mum, task_id, tapId="once", tappedAt=backend.now)
    assert (first["status"], again["status"], again["check"]) == ("checked", "checked", first["check"])
    assert backend.read_inbox_kinds(family.dad) == ["task_checked"]


def test_race_between_a_tap_and_its_undo(backend, family):
    task_id = family.create_task()
    backend.store.run_before_next_commit(lambda: undo_check(family.dad, task_id, "slip"))
    assert check_task(family.mum, task_id, tapId="slip")["status"] == "undone"
    backend.store.run_before_next_commit(lambda: check_task(family.mum, task_id, tapId="other"))
    undo_check(family.dad, task_id, "other")
    assert backend.read_collection("checks") == {}


def test_a_late_tap_becomes_the_check_if_that_is_undone_meanwhile(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="first")
    backend.store.run_before_next_commit(lambda: undo_check(family.dad, task_id, "first"))
    assert check_task(family.mum, task_id, tappedAt=backend.now - HOUR_MS)["status"] == "checked"


def test_an_undo_promotes_a_tap_that_arrives_meanwhile(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="first")
    backend.store.run_before_next_commit(
        lambda: check_task(family.mum, task_id, tapId="late", doneAnyway=True)
    )
    undo_check(family.dad, task_id, "first")
    assert [check["tapId"] for check in backend.read_collection("checks").values()] == ["late"]


def test_race_between_a_tap_and_a_schedule_edit(backend, family):
    task_id = family.create_task()
    monday = check_task(family.dad, task_id)["check"]
    backend.now += DAY_MS
    weekly = {"repeat": "weekly", "repeatDay": 1}
    backend.store.run_before_next_commit(
        lambda: family.dad.call("updateTask", taskId=task_id, schedule=weekly)
    )
    assert check_task(family.mum, task_id).items() >= {"status": "already_done", "check": monday}.items()


def test_race_between_two_restores(backend, family, monkeypatch):
    doc_id = family.create_document()
    family.dad.call("deleteDocument", docId=doc_id)
    read_documents = backend.store.read_documents

    def restore_after_reading(*arguments, **options):
        monkeypatch.undo()
        snapshots = read_documents(*arguments, **options)
        family.dad.call("restoreDocument", docId=doc_id)
        return snapshots

    monkeypatch.setattr(backend.store, "read_documents", restore_after_reading)
    assert family.mum.call("restoreDocument", docId=doc_id)["version"] == 1


def test_race_between_a_tap_and_a_zone_change(backend, family):
    task_id = family.create_task()
    backend.store.run_before_next_commit(
        lambda: family.dad.call("updateGroup", groupId=family.id, timeZone="America/Denver")
    )
    assert check_task(family.mum, task_id)["check"]["period"]["end"] == parse_instant(
        "2027-01-04T00:00-07:00"
    )


@pytest.mark.parametrize("concurrent_action", ["tap", "create", "delete"])
def test_a_zone_change_reaches_every_task_whatever_happens_meanwhile(backend, family, concurrent_action):
    task_id, _ = family.create_task(), family.create_task()
    actions = {
        "tap": lambda: check_task(family.mum, task_id),
        "create": family.create_task,
        "delete": lambda: family.dad.call("deleteTask", taskId=task_id),
    }
    backend.store.run_before_next_commit(actions[concurrent_action])
    family.dad.call("updateGroup", groupId=family.id, timeZone="UTC")
    tasks = backend.read_collection("tasks")
    assert tasks.keys() == set(backend.read_document(f"groups/{family.id}")["taskIds"])
    assert {stored_task["timeZone"] for stored_task in tasks.values()} == {"UTC"}
    assert sum(len(stored_task["recent"]) for stored_task in tasks.values()) == (concurrent_action == "tap")


def test_a_task_made_during_a_zone_change_gets_the_new_zone(backend, family):
    backend.store.run_before_next_commit(
        lambda: family.dad.call("updateGroup", groupId=family.id, timeZone="UTC")
    )
    assert backend.read_document(f"tasks/{family.create_task()}")["timeZone"] == "UTC"


def test_a_tap_does_not_lose_to_its_own_duplicate(backend, family, monkeypatch):
    task_id, at = family.create_task(), backend.now - 20 * DAY_MS
    for days_ago in range(5):
        log_check(family.dad, task_id, backend.now - days_ago * DAY_MS)

    def commit_duplicate_first(*args, **kwargs):
        monkeypatch.undo()
        log_check(family.mum, task_id, at, tapId="twice", skip=True)
        return backend.store.run_query(*args, **kwargs)

    monkeypatch.setattr(backend.store, "run_query", commit_duplicate_first)
    assert log_check(family.mum, task_id, at, tapId="twice", skip=True)["status"] == "checked"
