"""Pushes, through the real firebase-admin SDK to a loopback FCM."""

import sys
import threading

import firebase_admin
import pytest
from firebase_admin import credentials, messaging
from google.auth.credentials import AnonymousCredentials
from urllib3 import Retry

import dibs
from dibs.core.clock import HOUR_MS, MINUTE_MS
from dibs.notifications import fcm as sender
from dibs.notifications import pushes, sweep
from dibs.notifications.quiet_hours import get_quiet_hours_end
from tests.support.calls import (
    acquire_lock,
    check_task,
    undo_check,
)
from tests.support.fcm_server import FcmServer
from tests.support.host_app import NOTE, HostApp
from tests.support.values import parse_instant, parse_seoul_time


class AnonymousCredential(credentials.Base, AnonymousCredentials):
    def get_credential(self):
        return self

    def refresh(self, request):
        """The SDK asks for this after a 401."""


@pytest.fixture
def fcm(backend, family, monkeypatch):
    """The server, with Mum's phone registered."""
    server = FcmServer()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1/projects/{{0}}/messages:send"
    monkeypatch.setattr(messaging._MessagingService, "FCM_URL", url)
    monkeypatch.setattr(Retry, "sleep", lambda *_: None)  # the SDK's own waits between its retries
    app = firebase_admin.initialize_app(
        AnonymousCredential(), {"projectId": backend.store.project}, backend.store.project
    )
    monkeypatch.setattr(sender, "get_messaging_app", lambda _: app)
    family.mum.call("registerDevice", fid="phone")
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def run_sweep_at(backend):
    def run_sweep(now):
        backend.deliver_events()
        backend.now = now
        backend.run_job_and_messages("sweepNotifications")

    return run_sweep


@pytest.mark.filterwarnings("ignore:Message.token is deprecated")
def test_each_device_gets_one_push_in_its_owners_language(backend, family, fcm):
    family.mum.call("updateNotificationSettings", language="ko")
    family.kid.call("registerDevice", token="older:kind")
    task_id = family.create_task()
    check_task(family.dad, task_id)
    check_task(family.kid, family.create_task(), skip=True)
    backend.deliver_events()
    assert sorted(fcm.list_bodies("phone")) == ["아빠가 했어요 · 12:00", "지민이 건너뛰었어요 · 12:00"]
    (message,) = fcm.accepted["older:kind"]
    assert message["notification"] == {"title": "강아지 밥", "body": "아빠 did it · 12:00"}
    assert message["data"].items() >= {"uid": family.kid.uid, "taskId": task_id, "groupId": family.id}.items()
    assert backend.read_collection("pushes") == {}


def test_a_full_group_is_reached_in_batches(backend, family, fcm):
    for number in range(30):
        member = family.add_member(f"Member {number}")
        for device in range(18):
            member.call("registerDevice", fid=f"{number}-{device}")
    check_task(family.dad, family.create_task())
    backend.deliver_events()
    assert [len(messages) for messages in fcm.accepted.values()] == [1] * 541


@pytest.mark.parametrize("code", ["UNAVAILABLE", "INTERNAL", "QUOTA_EXCEEDED", "THIRD_PARTY_AUTH_ERROR"])
def test_a_transient_failure_is_retried_for_that_device_only(backend, family, fcm, run_sweep_at, code):
    family.mum.call("registerDevice", fid="tablet")
    fcm.errors_by_address["phone"] = code
    check_task(family.dad, family.create_task())
    backend.deliver_events()
    fcm.errors_by_address.clear()
    run_sweep_at(backend.now + MINUTE_MS)
    assert fcm.list_bodies("phone") == []
    run_sweep_at(backend.now + 4 * MINUTE_MS)
    assert (
        len(fcm.list_bodies("phone")),
        len(fcm.list_bodies("tablet")),
        backend.read_collection("pushes"),
    ) == (
        1,
        1,
        {},
    )


def test_a_push_is_dropped_after_the_maximum_attempts(backend, family, fcm, run_sweep_at):
    fcm.errors_by_address["phone"] = "QUOTA_EXCEEDED"
    check_task(family.dad, family.create_task())
    for _ in range(7):
        run_sweep_at(backend.now + HOUR_MS)
    assert backend.read_collection("pushes") == {}


@pytest.mark.parametrize(
    ("code", "kept"), [("UNREGISTERED", 0), ("SENDER_ID_MISMATCH", 0), ("INVALID_ARGUMENT", 1)]
)
def test_a_permanent_failure_is_not_retried_and_an_unregistered_device_is_deleted(
    backend, family, fcm, code, kept
):
    fcm.errors_by_address["phone"] = code
    check_task(family.dad, family.create_task())
    backend.deliver_events()
    devices = backend.read_document(f"notificationSettings/{family.mum.uid}")["devices"]
    assert (len(devices), len(backend.read_collection("devices")), backend.read_collection("pushes")) == (
        kept,
        kept,
        {},
    )


def test_after_quiet_hours_each_open_task_gets_one_push(backend, family, fcm, run_sweep_at):
    weekly = {"repeat": "weekly", "repeatDay": 1}
    still_open, done_at_night = (
        family.create_task(weekly, title, remindAt="23:00") for title in ("open", "done")
    )
    over = family.create_task(title="over at midnight", remindAt="23:00")
    backend.now = parse_seoul_time("2027-01-04T23:00")
    backend.run_job("remindTasks", [still_open, done_at_night, over])
    check_task(family.dad, still_open, tapId="slip")
    undo_check(family.dad, still_open, "slip")
    check_task(family.mum, done_at_night)
    run_sweep_at(parse_seoul_time("2027-01-05T06:59"))
    assert (fcm.list_bodies("phone"), len(backend.read_inbox(family.mum))) == ([], 5)
    run_sweep_at(parse_seoul_time("2027-01-05T07:00"))
    assert [message["notification"]["title"] for message in fcm.accepted["phone"]] == ["open"]
    assert backend.read_collection("pushes") == {}


def test_doubles_and_urgent_reminders_go_through_quiet_hours(backend, family, fcm):
    task_id = family.create_task(remindAt="23:00", urgent=True)
    backend.now = parse_seoul_time("2027-01-04T23:00")
    backend.run_job("remindTasks", [task_id])
    backend.deliver_events()
    check_task(family.dad, task_id)
    check_task(family.kid, task_id, doneAnyway=True)
    backend.deliver_events()
    assert [message["data"]["kind"] for message in fcm.accepted["phone"]] == ["task_due", "possible_double"]


@pytest.mark.parametrize(
    "concurrent_action", ["nothing", "retaken", "left", "signed out", "changed account", "muted"]
)
def test_a_held_push_is_sent_only_if_it_is_current_and_not_muted(
    backend, family, fcm, run_sweep_at, concurrent_action
):
    doc_id = family.create_document()
    backend.now = parse_seoul_time("2027-01-05T06:50")
    acquire_lock(family.dad, doc_id)
    family.mum.call("watchLock", docId=doc_id)
    family.dad.call("releaseLock", docId=doc_id)
    backend.deliver_events()
    {
        "nothing": lambda: family.kid.call("unregisterDevice", fid="phone"),  # not theirs to remove
        "retaken": lambda: acquire_lock(family.kid, doc_id),
        "left": lambda: family.mum.call("removeMember", groupId=family.id, uid=family.mum.uid),
        "signed out": lambda: family.mum.call("unregisterDevice", fid="phone"),
        "changed account": lambda: family.kid.call("registerDevice", fid="phone"),
        "muted": lambda: family.mum.call("updateNotificationSettings", mutedKinds=["lock_free"]),
    }[concurrent_action]()
    run_sweep_at(parse_seoul_time("2027-01-05T07:00"))
    assert fcm.list_bodies("phone") == ["You can edit it now."] * (concurrent_action == "nothing")


def test_quiet_hours_follow_the_users_own_zone(backend, family, fcm, run_sweep_at):
    family.mum.call("updateNotificationSettings", timeZone="Europe/London")  # where it is 03:00
    check_task(family.dad, family.create_task())
    backend.deliver_events()
    assert [push["dueAt"] for push in backend.read_collection("pushes").values()] == [
        parse_instant("2027-01-04T07:00Z")
    ]


@pytest.mark.parametrize(
    ("hours", "now", "until"),
    [
        ("22:00 07:00", "2027-01-04T21:59+01:00", None),
        ("22:00 07:00", "2027-01-04T22:00+01:00", "2027-01-05T07:00+01:00"),
        ("22:00 07:00", "2027-01-05T07:00+01:00", None),
        ("22:00 07:00", "2026-10-24T23:00+02:00", "2026-10-25T07:00+01:00"),
        ("22:00 02:30", "2027-03-28T01:00+01:00", "2027-03-28T03:30+02:00"),
        ("13:00 15:00", "2027-01-04T14:00+01:00", "2027-01-04T15:00+01:00"),
        ("13:00 15:00", "2027-01-04T12:00+01:00", None),
        ("09:00 09:00", "2027-01-04T09:00+01:00", None),
    ],
)
def test_quiet_hours_across_midnight_and_clock_changes(hours, now, until):
    start, end = hours.split()
    assert get_quiet_hours_end({"from": start, "to": end}, "Europe/Berlin", parse_instant(now)) == (
        until and parse_instant(until)
    )


def test_a_run_that_crashes_before_sending_loses_no_push(backend, family, fcm, run_sweep_at, monkeypatch):
    check_task(family.dad, family.create_task())
    with monkeypatch.context() as patch:
        patch.setattr(sender, "send_messages", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            backend.deliver_events()
    backend.deliver_events()
    assert fcm.list_bodies("phone") == []
    run_sweep_at(backend.now + 5 * MINUTE_MS)
    assert (len(fcm.list_bodies("phone")), len(backend.read_inbox(family.mum))) == (1, 1)
    assert backend.read_collection("announcements") == backend.read_collection("pushes") == {}


def test_a_delivery_whose_commit_response_is_lost_still_pushes_at_once(backend, family, fcm):
    check_task(family.dad, family.create_task())
    backend.store.drop_next_commit_response()
    backend.deliver_events(repeat_count=1)
    assert len(fcm.list_bodies("phone")) == 1


def test_held_pushes_follow_a_change_of_quiet_hours(backend, family, fcm):
    backend.now = parse_seoul_time("2027-01-05T06:00")
    check_task(family.dad, family.create_task())
    backend.deliver_events()
    family.mum.call("updateNotificationSettings", quietHours={"from": "22:00", "to": "06:30"})
    assert [push["dueAt"] for push in backend.read_collection("pushes").values()] == [
        backend.now + 30 * MINUTE_MS
    ]
    family.mum.call("updateNotificationSettings", quietHours={"from": "22:00", "to": "05:00"})
    assert (len(fcm.list_bodies("phone")), backend.read_collection("pushes")) == (1, {})


def test_quiet_hours_follow_the_devices_zone_when_there_is_no_group(dibs_emulators):
    app = HostApp(dibs.Notifications())
    app.ann.call("registerDevice", fid="phone", timeZone="Europe/London")  # where it is 03:00
    acquire_lock(app.bob, NOTE)
    app.ann.call("watchLock", docId=NOTE)
    app.bob.call("releaseLock", docId=NOTE)
    app.backend.deliver_events()
    (push,) = app.backend.read_collection("pushes").values()
    assert push["dueAt"] == parse_instant("2027-01-04T07:00Z")


def test_each_device_has_its_own_language_and_an_unchanged_registration_writes_nothing(backend, family, fcm):
    family.mum.call("registerDevice", fid="tablet", language="ko", timeZone="Asia/Seoul")
    backend.now += 1
    backend.store.reset_counters()
    family.mum.call("registerDevice", fid="tablet", language="ko", timeZone="Asia/Seoul")
    assert backend.store.committed_writes == []
    check_task(family.dad, family.create_task())
    backend.deliver_events()
    assert fcm.list_bodies("phone") + fcm.list_bodies("tablet") == [
        "아빠 did it · 12:00",
        "아빠가 했어요 · 12:00",
    ]
    assert fcm.accepted["phone"][0]["webpush"]["headers"]["Urgency"] == "high"


def test_a_test_push_reports_what_fcm_answered(backend, family, fcm):
    backend.now = parse_seoul_time("2027-01-05T03:00")
    assert family.dad.call("sendTestPush", fid="phone")["status"] == "not_registered"
    assert family.mum.call("sendTestPush", fid="phone")["status"] == "sent"
    assert fcm.list_bodies("phone") == ["Push works on this device."]
    for code, expected_status in (("QUOTA_EXCEEDED", "failed"), ("UNREGISTERED", "not_registered")):
        fcm.errors_by_address["phone"] = code
        assert family.mum.call("sendTestPush", fid="phone")["status"] == expected_status
    assert backend.read_collection("devices") == {}


def test_a_backlog_of_many_pages_is_sent_with_each_user_published_once(backend, family, fcm, monkeypatch):
    monkeypatch.setattr(sweep, "_PAGE_SIZE", 4)
    monkeypatch.setattr(pushes, "_PUSHES_PER_COMMIT", 8)
    family.kid.call("registerDevice", fid="tablet")
    backend.now = parse_seoul_time("2027-01-05T06:00")
    for number in range(3):
        task_id = family.create_task(title=f"Task {number}")
        check_task(family.dad, task_id, tapId="mistake")
        backend.now += 1
        undo_check(family.dad, task_id, "mistake")
    backend.deliver_events()
    backend.now += HOUR_MS
    assert backend.run_job_and_messages("sweepNotifications") == 2
    assert [len(fcm.list_bodies(address)) for address in ("phone", "tablet")] == [3, 3]
    assert backend.read_collection("pushes") == {}
