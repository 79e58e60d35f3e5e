"""Reminders of open periods."""

import time
from datetime import UTC, datetime

import pytest

from dibs.core.clock import DAY_MS, MINUTE_MS
from dibs.testing import wait_until
from tests.support.calls import (
    check_task,
    undo_check,
)
from tests.support.family import Family
from tests.support.values import parse_instant, parse_seoul_time


@pytest.fixture
def run_reminders_at(backend):
    """A run at a given time, with its message delivered twice. Returns the new reminders' times."""

    def run_reminders(now):
        backend.now = now
        before = backend.read_collection("announcements")
        backend.run_job_and_messages("sendReminders")
        return [
            entry["notice"]["at"]
            for key, entry in backend.read_collection("announcements").items()
            if key not in before
        ]

    return run_reminders


def test_a_scheduled_run_delivers_a_reminder_through_pubsub(dibs_user, dibs_emulators):
    half_a_day_ago = datetime.fromtimestamp(time.time() - 12 * 3600, UTC)
    http_family = Family(dibs_user, "UTC", dayStartsAt=f"{half_a_day_ago:%H:%M}")
    task_id = http_family.create_task(remindAt=f"{datetime.now(UTC):%H:%M}")
    for _ in range(2):
        dibs_emulators.run_schedule("sendReminders")
    (notification,) = wait_until(
        http_family.dad.firestore.collection(f"users/{http_family.dad.uid}/notifications").get,
        timeout_seconds=60,
    )
    assert (notification.get("kind"), notification.get("taskId")) == ("task_due", task_id)


def test_berlin_is_reminded_at_0645_across_the_clock_change(backend, run_reminders_at):
    backend.now = parse_instant("2026-10-23T12:00+02:00")
    Family(backend.sign_up, "Europe/Berlin").create_task(remindAt="06:45")
    for time_text in ("2026-10-24T06:45+02:00", "2026-10-25T06:45+01:00", "2026-10-26T06:45+01:00"):
        assert run_reminders_at(parse_instant(time_text) - 1) == []
        assert run_reminders_at(parse_instant(time_text)) == [parse_instant(time_text)]


def test_a_done_task_is_not_reminded_of_unless_it_is_undone(family, run_reminders_at):
    task_id, evening = family.create_task(remindAt="19:00"), parse_seoul_time("2027-01-04T19:00")
    check_task(family.dad, task_id, tapId="mistake")
    assert run_reminders_at(evening) == []
    undo_check(family.dad, task_id, "mistake")
    assert run_reminders_at(evening + 5 * MINUTE_MS) == [evening]


def test_a_tap_during_the_run_stops_the_reminder(backend, family, run_reminders_at):
    task_id = family.create_task(remindAt="19:00")
    backend.store.run_before_next_commit(lambda: check_task(family.dad, task_id))
    run_reminders_at(parse_seoul_time("2027-01-04T19:00"))
    assert backend.read_inbox_kinds(family.mum) == ["task_checked"]


def test_overlapping_runs_remind_once(backend, family, run_reminders_at):
    task_ids = [family.create_task(remindAt="19:00") for _ in range(3)]
    backend.store.run_before_next_commit(lambda: backend.run_job("remindTasks", task_ids[:2]))
    run_reminders_at(parse_seoul_time("2027-01-04T19:00"))
    assert backend.read_inbox_kinds(family.dad) == ["task_due"] * 3


def test_after_missed_runs_only_the_current_reminder_is_sent(family, run_reminders_at):
    family.create_task(remindAt="13:00")
    assert run_reminders_at(parse_seoul_time("2027-01-09T21:00")) == [parse_seoul_time("2027-01-09T13:00")]
    assert run_reminders_at(parse_seoul_time("2027-01-12T09:00")) == []


def test_an_open_week_is_reminded_of_once_a_day_whatever_is_edited(family, run_reminders_at):
    task_id, monday = (
        family.create_task({"repeat": "weekly", "repeatDay": 1}, remindAt="19:00"),
        parse_seoul_time("2027-01-04T19:00"),
    )
    assert run_reminders_at(monday) == [monday]
    family.dad.call("updateTask", taskId=task_id, remindAt="19:30")
    assert run_reminders_at(monday + 30 * MINUTE_MS) == []
    assert run_reminders_at(monday + DAY_MS + 30 * MINUTE_MS) == [monday + DAY_MS + 30 * MINUTE_MS]


def test_editing_a_schedule_there_and_back_repeats_no_reminder(backend, family, run_reminders_at):
    slots, noon = {"repeat": "daily", "slots": ["12:00", "20:00"]}, backend.now
    task_id = family.create_task(slots, remindAt="12:10")
    assert run_reminders_at(noon) == [noon]
    family.dad.call("updateTask", taskId=task_id, schedule={"repeat": "daily"})
    assert run_reminders_at(noon + 10 * MINUTE_MS) == [noon + 10 * MINUTE_MS]
    family.dad.call("updateTask", taskId=task_id, schedule=slots)
    assert run_reminders_at(noon + 20 * MINUTE_MS) == []


def test_a_slot_waits_for_the_minimum_gap(backend, family, run_reminders_at):
    task_id = family.create_task({"slots": ["07:00", "19:00"]}, minGapMinutes=8 * 60)
    check_task(family.dad, task_id)  # the morning's, at noon
    assert run_reminders_at(parse_seoul_time("2027-01-04T19:55")) == []
    assert run_reminders_at(parse_seoul_time("2027-01-04T20:00")) == [parse_seoul_time("2027-01-04T20:00")]
    assert run_reminders_at(parse_seoul_time("2027-01-05T07:00")) == [parse_seoul_time("2027-01-05T07:00")]


def test_a_reminder_in_the_days_last_minutes_is_not_lost_between_runs(family, run_reminders_at):
    family.create_task(remindAt="23:58")
    assert run_reminders_at(parse_seoul_time("2027-01-04T23:55")) == [parse_seoul_time("2027-01-04T23:55")]


def test_paused_ended_and_deleted_tasks_are_not_even_read(backend, family, run_reminders_at):
    paused_id = family.create_task(remindAt="19:00", pausedUntil="2027-01-06")
    family.create_task({"endDate": "2027-01-03"}, remindAt="19:00")
    family.dad.call("deleteTask", taskId=family.create_task(remindAt="19:00"))
    backend.store.reset_counters()
    assert (run_reminders_at(parse_seoul_time("2027-01-05T19:00")), backend.store.read_snapshots) == ([], [])
    assert backend.read_document(f"tasks/{paused_id}")["nextReminderAt"] == parse_seoul_time(
        "2027-01-06T19:00"
    )


def test_no_reminder_follows_the_end_date_inside_the_last_period(family, run_reminders_at):
    family.create_task({"repeat": "monthly", "endDate": "2027-01-10"}, remindAt="19:00")
    last_reminder_at = parse_seoul_time("2027-01-10T19:00")
    assert run_reminders_at(last_reminder_at) == [last_reminder_at]
    assert run_reminders_at(parse_seoul_time("2027-01-20T19:00")) == []
