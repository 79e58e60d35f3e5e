"""Whatever was really done can be recorded against the period that it was meant for."""

import pytest

from dibs.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from dibs.firestore.transaction import Transaction
from dibs.notifications.messages import format_push
from tests.support.calls import assert_rejected, check_task, log_check, undo_check
from tests.support.schedules import MEALS, get_history, get_states, get_task_agenda
from tests.support.values import parse_seoul_time


def list_alerts(backend, user):
    return [event for event in backend.read_inbox(user) if event["kind"] == "possible_double"]


def test_a_late_breakfast_leaves_dinner_open_and_reminded_of(backend, family):
    task_id = family.create_task(MEALS)
    backend.now = parse_seoul_time("2027-01-04T13:05")
    (late,) = (
        period for period in get_task_agenda(family, task_id)["pastPeriods"] if period["date"] == "2027-01-04"
    )
    assert (late["slot"], late["lateUntil"]) == ("07:00", parse_seoul_time("2027-01-04T19:00"))

    check = check_task(family.dad, task_id, periodKey=late["key"])["check"]

    assert (check["id"], check["at"]) == (f"{task_id}_2027-01-04T0700", backend.now)
    assert backend.read_document(f"tasks/{task_id}")["nextReminderAt"] == late["lateUntil"]
    history = get_history(family, task_id, {"from": "2027-01-04", "to": "2027-01-04"})
    assert [entry["state"] for entry in history["entries"]] == ["done", "open"]
    assert history["counts"] == {"given": 1, "late": 1, "doubled": 0, "missed": 0, "skipped": 0}


def test_a_dose_after_midnight_is_recorded_for_yesterday(backend, family):
    task_id = family.create_task(remindAt="23:00")
    backend.now = parse_seoul_time("2027-01-05T00:20")
    check_task(family.dad, task_id, periodKey="2027-01-04")
    *_, yesterday, today = get_history(family, task_id)["entries"]
    assert (yesterday["state"], yesterday["date"], today["state"]) == ("done", "2027-01-04", "open")
    assert (yesterday["doses"][0]["date"], yesterday["doses"][0]["time"]) == ("2027-01-05", "00:20")


def test_taps_that_name_one_period_have_one_winner_whenever_they_were_made(backend, family):
    task_id = family.create_task()
    winner = check_task(family.dad, task_id, periodKey="2027-01-05")["check"]
    for _ in range(2):
        backend.now += DAY_MS
        assert check_task(family.mum, task_id, periodKey="2027-01-05")["check"] == winner


def test_a_tap_accepts_only_adjacent_periods_and_a_log_accepts_any(backend, family):
    task_id = family.create_task({"weekdays": [3, 5]})
    for key in ("2026-12-30", "2027-01-08", "2027-01-04"):
        with assert_rejected("not_due", "periodKey"):
            check_task(family.dad, task_id, periodKey=key)
    for key in ("2027-01-01", "2027-01-06"):
        assert check_task(family.dad, task_id, periodKey=key)["status"] == "checked"
    assert (
        log_check(family.dad, task_id, backend.now, periodKey="2026-06-03")["check"]["period"]["key"]
        == "2026-06-03"
    )


@pytest.mark.parametrize("key", ["today", "2027-02-30", "2027-01-04T2500", "9999-01-01", "2027-01-04/x"])
def test_a_malformed_period_key_is_invalid(family, key):
    with assert_rejected("invalid", "periodKey: "):
        check_task(family.dad, family.create_task(), periodKey=key)


def test_an_old_period_that_was_closed_late_is_found_by_its_time(backend, family):
    task_id = family.create_task()
    winner = log_check(family.dad, task_id, backend.now, periodKey="2026-12-01")["check"]
    for days_ago in range(6):
        log_check(family.dad, task_id, backend.now - days_ago * DAY_MS)
    result = log_check(family.mum, task_id, parse_seoul_time("2026-12-01T09:00"), offline=False)
    assert (result["status"], result["check"]) == ("already_done", winner)


@pytest.mark.parametrize(
    ("schedule", "settings", "time", "expected_key"),
    [
        ({"startDate": None}, {}, "2027-01-03T09:00", "2027-01-03"),
        ({"repeat": "weekly", "repeatDay": 7, "startDate": None}, {}, "2027-01-04T09:00", "2027-01-04"),
        ({"endDate": "2027-01-02", **MEALS}, {}, "2027-01-04T00:30", "2027-01-03T1900"),
        ({"weekdays": [2]}, {}, "2027-01-04T09:00", "2027-01-04"),
        ({}, {"pausedUntil": "2027-01-09"}, "2027-01-04T12:00", "2027-01-04"),
    ],
)
def test_a_dose_outside_the_schedule_is_logged_as_extra(family, schedule, settings, time, expected_key):
    task_id, at = family.create_task(schedule, **settings), parse_seoul_time(time)
    with assert_rejected("not_due" if time > "2027-01-04" else "stale_check"):
        check_task(family.dad, task_id, tappedAt=at)
    results = [log_check(user, task_id, at, offline=False) for user in (family.dad, family.mum)]
    assert [result["status"] for result in results] == ["checked", "already_done"]
    (entry,) = (entry for entry in get_history(family, task_id)["entries"] if entry["check"])
    assert (entry["period"]["key"], entry["period"]["extra"], entry["state"]) == (expected_key, True, "done")


def test_a_log_more_than_five_minutes_ahead_is_invalid(backend, family):
    task_id = family.create_task()
    with assert_rejected("invalid", "tappedAt"):
        log_check(family.dad, task_id, backend.now + 5 * MINUTE_MS + 1)
    assert log_check(family.dad, task_id, backend.now + 5 * MINUTE_MS)["check"]["at"] == backend.now


@pytest.mark.parametrize(
    ("offline", "age_ms", "is_kept"),
    [(True, 10_000, True), (None, 10_000, False), (None, HOUR_MS, True), (False, HOUR_MS, False)],
)
def test_a_loser_is_kept_if_its_user_could_not_have_seen_the_winner(
    backend, family, offline, age_ms, is_kept
):
    task_id = family.create_task()
    check_task(family.mum, task_id, tappedAt=backend.now - 3 * HOUR_MS)
    check_task(family.dad, task_id, tappedAt=backend.now - age_ms, offline=offline, note="반 알")
    doses = get_history(family, task_id)["entries"][-1]["doses"]
    assert [dose["note"] for dose in doses] == ([None, "반 알"] if is_kept else [None])
    assert len(list_alerts(backend, family.mum)) == is_kept


def test_a_dose_replaces_a_skip(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="skip", skip=True)
    result = log_check(family.mum, task_id, backend.now - HOUR_MS, tapId="dose")
    assert (result["status"], result["check"]["skipped"], result["check"]["alsoBy"]) == ("checked", False, [])
    assert (get_states(family, task_id)["04"], list_alerts(backend, family.kid)) == ("done", [])
    assert check_task(family.dad, task_id, tapId="skip", skip=True)["status"] == "undone"
    undo_check(family.dad, task_id, "skip")
    assert get_states(family, task_id)["04"] == "done"


@pytest.mark.parametrize(
    ("min_gap_minutes", "done_anyway", "is_too_close", "alert_count"),
    [(None, False, True, 1), (None, True, True, 0), (2880, True, True, 1), (0, False, False, 0)],
)
def test_a_monthly_dose_on_consecutive_days_is_too_close(
    backend, family, min_gap_minutes, done_anyway, is_too_close, alert_count
):
    task_id = family.create_task({"repeat": "monthly", "repeatDay": 5}, minGapMinutes=min_gap_minutes)
    check_task(family.dad, task_id)
    backend.now += DAY_MS
    assert check_task(family.mum, task_id, doneAnyway=done_anyway)["check"]["tooClose"] == is_too_close
    assert len(list_alerts(backend, family.kid)) == alert_count


def test_the_agenda_has_the_default_gap(family):
    gaps = [get_task_agenda(family, family.create_task(schedule))["minGapMs"] for schedule in ({}, MEALS)]
    assert gaps == [6 * HOUR_MS, 3 * HOUR_MS]


def test_an_alert_for_an_old_dose_is_not_urgent_and_names_its_date(backend, family):
    task_id = family.create_task()
    for user in (family.dad, family.mum):
        log_check(user, task_id, parse_seoul_time("2027-01-02T08:00"))
    (alert,) = list_alerts(backend, family.kid)
    (event_type,) = backend.runtime.event_types["possible_double"]
    assert (alert["urgent"], alert["date"]) == (False, "2027-01-02")
    assert format_push(alert, event_type, "en", "Asia/Seoul")[1].endswith("2 January 08:00")


def test_a_slot_is_not_missed_before_creation_or_on_a_paused_day(backend, family):
    backend.now = parse_seoul_time("2027-01-04T15:05")
    task_id = family.create_task({**MEALS, "startDate": None})
    family.dad.call("updateTask", taskId=task_id, pausedUntil="2027-01-06")
    backend.now = parse_seoul_time("2027-01-06T14:00")
    expected = dict.fromkeys(["04T1900", "05T0700", "05T1900"], "paused") | {
        "06T0700": "missed",
        "06T1900": "open",
    }
    assert get_states(family, task_id) == expected


def test_a_week_with_one_paused_day_is_not_missed_and_a_check_survives_a_pause(backend, family):
    weekly_id, daily_id = family.create_task({"repeat": "weekly", "repeatDay": 1}), family.create_task()
    check_task(family.dad, daily_id)
    for until in ("2027-02-01", ""):
        family.dad.call("pauseTasks", groupId=family.id, taskIds=[weekly_id, daily_id], until=until)
        backend.now += DAY_MS
    backend.now += 7 * DAY_MS
    assert (get_states(family, weekly_id)["04"], get_states(family, daily_id)["04"]) == ("paused", "done")


def test_a_long_period_marks_one_day(backend, family):
    task_id = family.create_task({"repeat": "monthly", "startDate": "2027-01-01"})
    backend.now = parse_seoul_time("2027-04-20T09:00")
    check_task(family.dad, task_id)
    log_check(family.dad, task_id, parse_seoul_time("2027-01-31T09:00"))
    entries = get_history(family, task_id, {"from": "2027-01-01", "to": "2027-04-30"})["entries"]
    assert [(entry["date"][5:], entry["state"]) for entry in entries] == [
        ("01-31", "done"),
        ("02-01", "missed"),
        ("03-01", "missed"),
        ("04-20", "done"),
    ]


@pytest.mark.parametrize("schedule", [MEALS, {"every": 2, "anchor": "completion"}, {"repeat": "as_needed"}])
def test_recent_taps_and_undos_take_two_round_trips_and_a_loser_one(backend, family, schedule):
    task_id = family.create_task(schedule, minGapMinutes=120, stock={"count": 50})
    for days_ago in range(24, 0, -3):
        log_check(family.dad, task_id, backend.now - days_ago * DAY_MS)

    def count_round_trips(call, *arguments, **options):
        backend.store.reset_counters()
        call(family.mum, task_id, *arguments, **options)
        return backend.store.round_trips.total()

    assert count_round_trips(check_task, tapId="first") == 2
    assert len(backend.store.committed_writes) == 6
    assert count_round_trips(check_task) == 1
    assert count_round_trips(undo_check, "first") == 2
    assert count_round_trips(log_check, backend.now - 11 * HOUR_MS) == 2


def test_checks_of_future_periods_are_limited_and_never_displace_the_running_one(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="today")
    for day in range(1, 32):
        log_check(family.dad, task_id, backend.now, periodKey=f"2027-03-{day:02}", skip=True)
    with assert_rejected("invalid", "periodKey: 31 future periods"):
        log_check(family.dad, task_id, backend.now, periodKey="2027-04-01")
    assert backend.read_document(f"tasks/{task_id}")["recent"][-1]["tapId"] == "today"


@pytest.mark.parametrize("period_key", ["2026-12-27", "2027-01-10"])
def test_an_early_or_late_weekly_dose_marks_the_day_on_which_it_was_given(family, period_key):
    task_id = family.create_task({"repeat": "weekly", "repeatDay": 7})
    check_task(family.dad, task_id, periodKey=period_key)
    history = get_history(family, task_id, {"from": "2027-01-04", "to": "2027-01-04"})
    (entry,) = (entry for entry in history["entries"] if entry["check"])
    assert (entry["period"]["key"], entry["date"], history["counts"]["given"]) == (
        period_key,
        "2027-01-04",
        1,
    )


@pytest.mark.parametrize("undone_tap_id", ["first", "second"])
def test_an_alert_is_not_pushed_once_either_dose_is_undone(backend, family, undone_tap_id):
    task_id = family.create_task()
    for tap_id in ("first", "second"):
        check_task(family.dad, task_id, tapId=tap_id, doneAnyway=True)
    (alert,), (event_type,) = list_alerts(backend, family.kid), backend.runtime.event_types["possible_double"]
    assert event_type.is_current(Transaction(backend.store), alert, family.kid.uid)
    undo_check(family.dad, task_id, undone_tap_id)
    assert not event_type.is_current(Transaction(backend.store), alert, family.kid.uid)
