"""Tasks and taps."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from dibs.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from dibs.testing import race
from tests.support.calls import (
    assert_rejected,
    check_task,
    log_check,
)
from tests.support.family import Family
from tests.support.values import parse_instant, parse_seoul_time


@pytest.mark.parametrize("repeat", ["daily", "weekly", "monthly"])
def test_a_race_for_a_period_has_one_winner(large_group, read_document, repeat):
    group, users = large_group
    task_id, at = group.create_task({"repeat": repeat}), time.time_ns() // 1_000_000
    results = race(*[lambda user=user: check_task(user, task_id, tappedAt=at) for user in users])
    (winner,) = (user for user, result in zip(users, results, strict=True) if result["status"] == "checked")
    check = results[0]["check"]
    assert [result["check"] for result in results] == [check] * 32
    assert (check["by"], check["byName"], check["at"], check["alsoBy"]) == (winner.uid, winner.name, at, [])
    assert (
        read_document(f"checks/{task_id}_{check['period']['key']}").items()
        >= {
            "taskId": task_id,
            "groupId": group.id,
            "tapId": check["tapId"],
            "checkedBy": winner.uid,
            "checkedByName": winner.name,
            "checkedAt": datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=at),
        }.items()
    )


def test_32_offline_taps_arriving_at_once_are_all_kept(large_group, read_document):
    group, users = large_group
    task_id, at = group.create_task(), time.time_ns() // 1_000_000 - HOUR_MS
    results = race(*[lambda user=user: check_task(user, task_id, tappedAt=at) for user in users])
    check = read_document(f"checks/{results[0]['check']['id']}")
    assert {check["checkedBy"], *(tap["by"] for tap in check["alsoBy"])} == {user.uid for user in users}


def test_five_taps_on_a_slow_link_make_one_check(http_family):
    task_id, at = http_family.create_task(), time.time_ns() // 1_000_000
    statuses = [
        result["status"] for result in race(*[lambda: check_task(http_family.kid, task_id, tappedAt=at)] * 5)
    ]
    assert sorted(statuses) == ["already_done"] * 4 + ["checked"]


def test_a_tap_at_2356_in_new_york_counts_for_that_day(backend):
    backend.now = parse_instant("2027-01-04T23:56-05:00")
    family = Family(backend.sign_up, "America/New_York")
    assert check_task(family.dad, family.create_task())["check"]["period"]["key"] == "2027-01-04"


def test_the_14th_closes_last_months_period_and_the_15th_is_too_close(backend, family):
    task_id = family.create_task({"repeat": "monthly", "repeatDay": 15}, minGapMinutes=7 * 24 * 60)
    backend.now = parse_seoul_time("2027-01-14T10:00")
    early = check_task(family.dad, task_id)["check"]
    backend.now += DAY_MS
    second = check_task(family.mum, task_id)["check"]
    assert (early["period"]["key"], early["tooClose"]) == ("2026-12-15", False)
    assert (second["period"]["key"], second["tooClose"]) == ("2027-01-15", True)
    assert "possible_double" in backend.read_inbox_kinds(family.mum)


def test_saturday_and_sunday_are_two_weeks_from_sunday(backend, family):
    task_id, keys = family.create_task({"repeat": "weekly", "repeatDay": 7}), []
    for time_text in ("2027-01-09T23:59", "2027-01-10T00:00"):
        backend.now = parse_seoul_time(time_text)
        keys.append(check_task(family.dad, task_id)["check"]["period"]["key"])
    assert keys == ["2027-01-03", "2027-01-10"]


def test_last_nights_tap_is_yesterdays(backend, family):
    task_id, at = family.create_task(), parse_seoul_time("2027-01-04T23:50")
    backend.now = parse_seoul_time("2027-01-05T07:00")
    check = check_task(family.dad, task_id, tappedAt=at)["check"]
    assert (check["at"], check["period"]["key"]) == (at, "2027-01-04")
    assert check_task(family.mum, task_id)["status"] == "checked"


def test_a_tap_in_the_future_counts_as_now(backend, family):
    assert (
        check_task(family.dad, family.create_task(), tappedAt=backend.now + 3 * DAY_MS)["check"]["at"]
        == backend.now
    )


def test_a_tap_is_stale_after_24_hours_but_can_be_logged(backend, family):
    task_id = family.create_task()
    with assert_rejected("stale_check", "24 hours"):
        check_task(family.dad, task_id, tappedAt=backend.now - DAY_MS - 1, tapId="old")
    assert not check_task(family.dad, task_id, tappedAt=backend.now - DAY_MS)["check"]["logged"]
    assert log_check(family.dad, task_id, backend.now - 90 * DAY_MS, tapId="old")["check"]["logged"]


@pytest.mark.parametrize(
    "schedule", [{"startDate": "2027-01-05"}, {"endDate": "2027-01-03"}, {"weekdays": [2]}]
)
def test_a_tap_outside_every_period_is_not_due(family, schedule):
    with assert_rejected("not_due"):
        check_task(family.dad, family.create_task(schedule))


def test_a_loser_is_stored_only_if_it_arrives_over_two_minutes_late(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id)
    assert check_task(family.mum, task_id, tappedAt=backend.now - 2 * MINUTE_MS)["check"]["alsoBy"] == []
    assert len(backend.read_collection("acts")) == 1
    at = backend.now - 2 * MINUTE_MS - 1
    for _ in range(2):
        result = check_task(family.mum, task_id, tapId="late", tappedAt=at)
        assert result["status"] == "already_done"
        assert result["check"]["alsoBy"] == [
            {"tapId": "late", "by": family.mum.uid, "byName": "엄마", "at": at}
        ]
    assert backend.read_inbox_kinds(family.mum) == ["possible_double", "task_checked"]


def test_another_users_tap_id_cannot_be_reused(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="dads")
    assert check_task(family.mum, task_id, tapId="dads")["status"] == "already_done"
    backend.now += DAY_MS
    with assert_rejected("invalid", "tapId"):
        check_task(family.mum, task_id, tapId="dads")


def test_a_deleted_task_takes_no_new_taps_and_still_answers_old_ones(backend, family):
    task_id = family.create_task()
    check = check_task(family.dad, task_id, tapId="once")["check"]
    for _ in range(2):
        family.mum.call("deleteTask", taskId=task_id)
    with assert_rejected("forbidden"):
        check_task(family.mum, task_id)
    assert check_task(family.dad, task_id, tapId="once")["check"] == check


def test_defaults_come_from_the_groups_today(backend):
    backend.now = parse_seoul_time("2027-01-05T03:00")
    family = Family(backend.sign_up, dayStartsAt="04:00")
    task_id = family.create_task({"repeat": "weekly", "startDate": None, "endDate": " "})
    expected = {"repeat": "weekly", "every": 1, "startDate": "2027-01-04", "repeatDay": 1}
    assert backend.read_document(f"tasks/{task_id}")["schedule"] == expected


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        ({"repeat": "yearly"}, "schedule.repeat: must be 'daily', 'weekly', 'monthly' or 'as_needed'"),
        ({"repeatDay": 1}, "schedule.repeatDay: is only for weekly and monthly"),
        ({"repeat": "weekly", "repeatDay": 8}, "schedule.repeatDay: must be 1 (Monday) to 7"),
        ({"every": 367}, "schedule.every: must be less than or equal to 366"),
        ({"every": True}, "schedule.every: must be a valid integer"),
        ({"startDate": "2027-02-30"}, "schedule.startDate: day"),
        ({"endDate": "2025-01-01"}, "schedule.endDate: must not be before"),
        ({"weekdays": []}, "schedule.weekdays"),
        ({"weekdays": [1], "every": 2}, "schedule.weekdays: is only for daily"),
        ({"slots": ["07:00"]}, "schedule.slots"),
        ({"slots": ["07:00", "07:00"]}, "schedule.slots: must not repeat"),
        ({"slots": ["07:00", "24:00"]}, "schedule.slots.1: must be a time of day"),
        ({"evry": ""}, "schedule.evry: is not a known argument"),
    ],
)
def test_an_invalid_schedule_is_rejected(family, schedule, message):
    with assert_rejected("invalid", message):
        family.create_task(schedule)


def test_a_preview_lists_the_coming_periods(http_family):
    schedule = {"repeat": "weekly", "repeatDay": 3}
    at = parse_seoul_time("2027-01-04T12:00")
    result = http_family.dad.call("previewSchedule", schedule=schedule, timeZone="Asia/Seoul", at=at, count=2)
    start = parse_seoul_time("2027-01-06T00:00")
    assert result["periods"] == [
        {"key": "2027-01-06", "start": start, "end": start + 7 * DAY_MS},
        {"key": "2027-01-13", "start": start + 7 * DAY_MS, "end": start + 14 * DAY_MS},
    ]


def test_the_agenda_extends_past_the_requested_days(family):
    daily_id, monthly_id = (
        family.create_task(pausedUntil="2027-01-06"),
        family.create_task({"repeat": "monthly"}),
    )
    agenda = family.kid.call("getAgenda", groupId=family.id, days=1)
    tasks = {entry["taskId"]: entry for entry in agenda["tasks"]}
    assert [day["key"] for day in agenda["days"]] == ["2027-01-04", "2027-01-05", "2027-01-06"]
    assert [period["start"] for period in tasks[daily_id]["periods"]] == [
        day["start"] for day in agenda["days"]
    ]
    assert tasks[daily_id]["resumesAt"] == parse_seoul_time("2027-01-06T00:00")
    assert [period["key"] for period in tasks[monthly_id]["periods"]] == ["2027-01-01", "2027-02-01"]
