"""The limits and quotas on what one account can create."""

import pytest

from dibs.core.clock import DAY_MS, HOUR_MS
from dibs.documents.models import MAX_DOCUMENTS
from dibs.groups.membership import CREATE_QUOTA
from dibs.groups.models import MAX_GROUPS_PER_ACCOUNT, MAX_OPEN_INVITES
from dibs.locks.service import WATCH_QUOTA
from dibs.tasks.records import ACT_QUOTA
from tests.support.calls import (
    acquire_lock,
    assert_rejected,
    check_task,
    save_document,
    undo_check,
)


def test_an_account_has_at_most_100_groups(family):
    for _ in range(MAX_GROUPS_PER_ACCOUNT - 1):
        family.kid.call("createGroup", name="G", timeZone="UTC", memberName="M")
    with assert_rejected("invalid", "100 groups"):
        family.kid.call("createGroup", name="G", timeZone="UTC", memberName="M")


def test_expired_invites_do_not_count_towards_the_limit(backend, family):
    backend.write_document(
        f"groups/{family.id}", invites={str(key): backend.now + DAY_MS for key in range(MAX_OPEN_INVITES)}
    )
    with assert_rejected("invalid", "open invites"):
        family.dad.call("createInvite", groupId=family.id)
    backend.now += DAY_MS
    family.dad.call("createInvite", groupId=family.id)
    assert len(backend.read_document(f"groups/{family.id}")["invites"]) == 1


def test_a_group_has_at_most_10000_documents(backend, family):
    backend.write_document(f"groups/{family.id}", documentCount=MAX_DOCUMENTS - 1)
    last = family.create_document()
    with assert_rejected("invalid", "10,000 documents"):
        family.create_document()
    family.dad.call("deleteDocument", docId=last)
    family.create_document()


def test_a_zone_change_updates_the_maximum_number_of_tasks(backend, family):
    tasks = [family.create_task() for _ in range(200)]
    with assert_rejected("invalid", "200 tasks"):
        family.create_task()
    family.dad.call("updateGroup", groupId=family.id, timeZone="Europe/Berlin")
    assert [task_id["timeZone"] for task_id in backend.read_collection("tasks").values()] == [
        "Europe/Berlin"
    ] * 200
    family.dad.call("deleteTask", taskId=tasks[0])
    family.create_task()


@pytest.mark.parametrize("quota", [CREATE_QUOTA, ACT_QUOTA], ids=["creates", "acts"])
def test_daily_limits_start_again_the_next_day(backend, family, quota):
    task_id = family.create_task()
    act = (
        family.create_document
        if quota is CREATE_QUOTA
        else lambda: undo_check(family.dad, task_id, str(backend.now))
    )
    backend.write_document(
        f"usage/{family.dad.uid}_{backend.now // DAY_MS}", **{quota.field: quota.daily_limit - 1}
    )
    act()
    backend.now += 1
    with assert_rejected("quota_exceeded", "account: has reached its limit", permanent=False):
        act()
    backend.now += DAY_MS
    act()


def test_watches_have_a_daily_quota(backend, family):
    doc_id = family.create_document()
    acquire_lock(family.dad, doc_id)
    backend.write_document(f"usage/{family.mum.uid}_{backend.now // DAY_MS}", watches=WATCH_QUOTA.daily_limit)
    with assert_rejected("quota_exceeded", "account: has reached its limit", permanent=False):
        family.mum.call("watchLock", docId=doc_id)


def test_a_period_has_at_most_100_duplicate_taps(backend, family):
    task_id = family.create_task()
    for _ in range(101):
        check_task(family.mum, task_id, tappedAt=backend.now - HOUR_MS)
    with assert_rejected("invalid", "100 duplicate taps"):
        check_task(family.mum, task_id, doneAnyway=True)


def test_the_oldest_device_is_evicted_at_the_limit(backend, family):
    for number in range(23):
        backend.now += 1
        family.dad.call("registerDevice", fid=f"device-{number}")
    devices = backend.read_document(f"notificationSettings/{family.dad.uid}")["devices"].values()
    assert {record["address"] for record in devices} == {f"device-{number}" for number in range(3, 23)}
    assert len(backend.read_collection("devices")) == 20


def test_a_document_does_not_grow_with_its_edits(backend, family):
    doc_id = family.create_document()
    for _ in range(12):
        save_document(family.dad, doc_id, acquire_lock(family.dad, doc_id))
    kept = backend.read_document(f"documents/{doc_id}")
    assert (len(kept["editingSaves"]), len(kept["editingFinished"])) == (5, 10)


def test_temporary_records_have_an_expiry_time(backend, family):
    check_task(family.dad, family.create_task())
    for collection in ("replays", "usage", "announcements"):
        expiries = {
            record["expiresAt"].timestamp() * 1000 for record in backend.read_collection(collection).values()
        }
        assert expiries == {backend.now + 30 * DAY_MS}
