"""Data that a released version stored must keep working. Never regenerate the sample: add another."""

import pytest

from dibs.core.clock import HOUR_MS
from tests.support.calls import (
    acquire_lock,
    check_task,
    save_document,
    undo_check,
)
from tests.support.format_1 import load_format_1_sample
from tests.support.in_process_backend import InProcessUser

DATES = {"from": "2027-01-01", "to": "2027-01-31"}


@pytest.fixture
def sample(backend):
    return load_format_1_sample(backend), *(InProcessUser(backend, uid, uid) for uid in ("dad", "mum", "kid"))


def test_format_1_groups_documents_and_locks_still_work(backend, sample):
    ids, dad, mum, kid = sample
    doc_id = ids["doc"]
    assert (
        backend.sign_up("New").call("joinGroup", code=ids["code"], memberName="New")["groupId"]
        == ids["group"]
    )
    assert dad.call("createDocument", groupId=ids["group"], title="T", requestId="made")["docId"] == doc_id
    assert save_document(dad, doc_id, {"lockId": "done", "version": 1}, saveId="saved")["status"] == "saved"
    assert (
        acquire_lock(dad, doc_id)["holder"]["name"],
        backend.read_document(f"documents/{doc_id}")["content"],
    ) == (
        "엄마",
        "둘째 판",
    )
    assert save_document(mum, doc_id, {"lockId": "open", "version": 2})["version"] == 3
    assert "lock_free" in backend.read_inbox_kinds(kid)


def test_format_1_checks_keep_their_history(backend, sample):
    ids, dad, mum, _ = sample
    task_id = ids["task"]
    replies = [
        check_task(dad, task_id, tapId=tap_id)["status"] for tap_id in ("yesterday", "slip", "early", "first")
    ]
    assert replies == ["checked", "undone", "undone", "checked"]
    for history_task_id, states in ((task_id, ["done", "doubled"]), (ids["deletedTask"], ["missed", "done"])):
        entries = mum.call("getHistory", taskId=history_task_id, **DATES)["entries"]
        assert [entry["state"] for entry in entries] == ["missed", "missed", *states]
    assert len(mum.call("exportHistory", groupId=ids["group"], **DATES)["csv"].splitlines()) == 8
    undo_check(mum, task_id, "first")
    assert check_task(mum, task_id, tapId="second")["status"] == "checked"


def test_format_1_events_and_pushes_are_delivered(backend, sample):
    *_, kid = sample
    assert "possible_double" in backend.read_inbox_kinds(kid)
    backend.now += 7 * HOUR_MS
    assert backend.read_collection("pushes")
    backend.run_job_and_messages("sweepNotifications")
    assert backend.read_collection("pushes") == {}
    backend.run_job_and_messages("sendReminders")
    assert "task_due" in backend.read_inbox_kinds(kid)
