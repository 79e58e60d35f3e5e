"""Schedules without a calendar, later pauses, turns and stock."""

import pytest

from dibs.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from dibs.firestore.writes import Write
from tests.support.calls import assert_rejected, check_task, log_check, undo_check
from tests.support.schedules import MEALS, get_history, get_states, get_task_agenda
from tests.support.values import parse_seoul_time

EVERY_30_DAYS = {"every": 30, "anchor": "completion", "startDate": None}
AS_NEEDED = {"repeat": "as_needed", "maxPerDay": 3}


def read_task(backend, task_id):
    return backend.read_document(f"tasks/{task_id}")


def list_assignees(family, task_id, count):
    return [period["assignee"] for period in get_task_agenda(family, task_id, 8)["periods"][:count]]


def test_an_omitted_warning_level_is_kept_and_an_empty_one_is_cleared(backend, family):
    task_id = family.create_task(stock={"count": 3, "warnAt": 2})
    family.dad.call("updateTask", taskId=task_id, stock={"count": 9})
    assert read_task(backend, task_id)["stock"] == {"count": 9, "perCheck": 1, "warnAt": 2}
    with assert_rejected("invalid", "stock.warnAt: must be from 0"):
        family.dad.call("updateTask", taskId=task_id, stock={"warnAt": -1})
    family.dad.call("updateTask", taskId=task_id, stock={"warnAt": ""})
    assert read_task(backend, task_id)["stock"]["warnAt"] is None


def test_a_zone_change_does_not_recreate_a_task_that_was_deleted_outside_dibs(backend, family):
    backend.store.commit_writes([Write(f"tasks/{family.create_task()}", None)])
    family.dad.call("updateGroup", groupId=family.id, timeZone="UTC")
    assert family.dad.call("getAgenda", groupId=family.id)["tasks"] == []


def test_a_slot_that_a_zone_change_ends_before_it_is_due_is_not_missed(backend, family):
    task_id = family.create_task(MEALS)
    backend.now = parse_seoul_time("2027-01-05T06:10")
    assert get_states(family, task_id)["05T0700"] == "open"
    # The slot's end moves from 13:00 to the nearest one in the new zone, which has passed.
    for time_zone in ("Pacific/Tongatapu", "America/Los_Angeles"):
        family.dad.call("updateGroup", groupId=family.id, timeZone=time_zone)
    backend.now += MINUTE_MS
    entries = get_history(family, task_id)["entries"]
    assert [entry for entry in entries if entry["state"] == "missed" and entry["dueAt"] > backend.now] == []


def test_a_dose_in_a_slot_that_an_edit_extended_is_in_the_history_of_its_own_day(backend, family):
    backend.now = parse_seoul_time("2027-01-05T07:00")
    task_id = family.create_task(MEALS)
    check_task(family.dad, task_id)
    family.dad.call("updateTask", taskId=task_id, schedule={"repeat": "monthly", "startDate": "2027-01-01"})
    backend.now = parse_seoul_time("2027-01-20T07:00")
    check_task(family.mum, task_id, doneAnyway=True)
    history = family.dad.call("getHistory", taskId=task_id, **{"from": "2027-01-19", "to": "2027-01-21"})
    assert "2027-01-20" in [dose["date"] for entry in history["entries"] for dose in entry["doses"]]


def test_the_minimum_gap_applies_to_a_dose_that_was_logged_for_an_old_period(backend, family):
    task_id = family.create_task(minGapMinutes=60)
    for day in range(5, 15):
        backend.now = parse_seoul_time(f"2027-01-{day:02}T07:00")
        check_task(family.dad, task_id)
    backend.now = parse_seoul_time("2027-01-15T07:00")
    log_check(family.dad, task_id, backend.now, periodKey="2027-01-05", doneAnyway=True)
    backend.now += MINUTE_MS
    assert check_task(family.mum, task_id)["check"]["tooClose"]


def test_the_open_period_has_one_key_after_a_zone_change(backend, family):
    task_id = family.create_task({"repeat": "monthly", "startDate": None})
    backend.now = parse_seoul_time("2027-02-26T11:10")
    family.dad.call(
        "updateTask", taskId=task_id, schedule={"repeat": "daily", "every": 3, "anchor": "completion"}
    )
    backend.now += 22 * HOUR_MS
    family.dad.call("updateGroup", groupId=family.id, timeZone="America/Los_Angeles")
    history = family.dad.call("getHistory", taskId=task_id, **{"from": "2027-02-20", "to": "2027-03-01"})
    assert read_task(backend, task_id)["openPeriod"]["key"] == history["entries"][-1]["period"]["key"]


def test_a_tap_from_before_an_edit_to_completion_has_one_key_in_the_history(backend, family):
    task_id, tapped_at = family.create_task({"repeat": "monthly", "startDate": None}), backend.now
    backend.now += MINUTE_MS
    family.dad.call("updateTask", taskId=task_id, schedule={"repeat": "daily", **EVERY_30_DAYS})
    check = check_task(family.mum, task_id, tappedAt=tapped_at, periodKey="2027-01-04")["check"]
    (entry,) = get_history(family, task_id)["entries"]
    assert (entry["state"], entry["period"]["key"]) == ("done", check["period"]["key"])


def test_a_period_after_completion_is_overdue_and_follows_logs_and_undos(backend, family):
    task_id = family.create_task(EVERY_30_DAYS, remindAt="19:00")
    backend.now += 10 * DAY_MS
    assert get_states(family, task_id) == {"04": "overdue"}
    check = log_check(family.dad, task_id, parse_seoul_time("2027-01-10T09:00"), tapId="flea")["check"]
    task = read_task(backend, task_id)
    assert (check["id"], get_history(family, task_id)["counts"]["late"]) == (f"{task_id}_2027-01-04", 1)
    assert (task["openPeriod"]["key"], task["openPeriod"]["end"]) == ("2027-02-09", None)
    assert task["nextReminderAt"] == parse_seoul_time("2027-02-09T19:00")
    assert check_task(family.mum, task_id)["status"] == "already_done"
    undo_check(family.mum, task_id, "flea")
    assert read_task(backend, task_id)["openPeriod"]["key"] == "2027-01-04"


def test_undoing_every_recent_check_finds_the_one_before(backend, family):
    task_id = family.create_task({**EVERY_30_DAYS, "every": 2})
    for index in range(7):
        check_task(family.dad, task_id, tapId=f"dose-{index}")
        backend.now += 3 * DAY_MS
    for index in range(6, 0, -1):
        undo_check(family.mum, task_id, f"dose-{index}")
        assert read_task(backend, task_id)["openPeriod"]["key"] == f"2027-01-{3 + 3 * index:02}"


def test_the_last_dose_counts_when_a_task_changes_to_and_from_completion(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id)
    family.dad.call("updateTask", taskId=task_id, schedule={"repeat": "weekly", "anchor": "completion"})
    assert read_task(backend, task_id)["openPeriod"]["key"] == "2027-01-11"
    family.dad.call("updateTask", taskId=task_id, schedule={"repeat": "daily"})
    assert (read_task(backend, task_id)["openPeriod"], get_states(family, task_id)["04"]) == (None, "done")
    assert check_task(family.mum, task_id)["status"] == "already_done"


def test_a_dose_as_needed_respects_the_gap_and_counts_one_given_anyway(backend, family):
    task_id, first_at = family.create_task(AS_NEEDED, minGapMinutes=360), backend.now
    first = check_task(family.dad, task_id)["check"]
    backend.now += HOUR_MS
    loser = check_task(family.mum, task_id)
    assert (loser["status"], loser["check"], loser["nextAllowedAt"]) == (
        "already_done",
        first,
        first_at + 6 * HOUR_MS,
    )
    assert check_task(family.mum, task_id, doneAnyway=True)["nextAllowedAt"] == first_at + 7 * HOUR_MS
    backend.now += 6 * HOUR_MS
    assert check_task(family.mum, task_id)["status"] == "checked"
    backend.now += 6 * HOUR_MS
    assert check_task(family.dad, task_id)["status"] == "already_done"
    task = read_task(backend, task_id)
    assert (task["nextAllowedAt"], task["nextReminderAt"]) == (first_at + DAY_MS, None)
    assert get_history(family, task_id)["counts"] == {
        "given": 3,
        "late": 0,
        "doubled": 1,
        "missed": 0,
        "skipped": 0,
    }


def test_a_race_for_a_dose_as_needed_has_one_winner(backend, family):
    task_id = family.create_task(AS_NEEDED, minGapMinutes=360)
    backend.store.run_before_next_commit(lambda: check_task(family.dad, task_id))
    result = check_task(family.mum, task_id, tappedAt=backend.now - MINUTE_MS)
    assert (result["status"], result["check"]["by"]) == ("already_done", family.dad.uid)


def test_a_later_pause_covers_only_its_own_days(backend, family):
    task_id = family.create_task({"startDate": "2027-01-04"}, remindAt="19:00")
    family.mum.call(
        "pauseTasks", groupId=family.id, taskIds=[task_id], until="2027-01-07", **{"from": "2027-01-05"}
    )
    check_task(family.dad, task_id)
    assert read_task(backend, task_id)["nextReminderAt"] == parse_seoul_time("2027-01-07T19:00")
    backend.now += 3 * DAY_MS
    assert get_states(family, task_id) == {"04": "done", "05": "paused", "06": "paused", "07": "open"}


def test_pausing_a_task_of_another_group_pauses_none(backend, family):
    other_id = family.dad.call("createGroup", name="Other", timeZone="UTC", memberName="Dad")["groupId"]
    foreign_id = family.dad.call("createTask", groupId=other_id, title="T", schedule={"repeat": "daily"})[
        "taskId"
    ]
    task_id = family.create_task()
    with assert_rejected("forbidden"):
        family.dad.call("pauseTasks", groupId=family.id, taskIds=[task_id, foreign_id], until="2027-02-01")
    assert read_task(backend, task_id)["pausedUntil"] is None


def test_turns_skip_days_off_and_survive_edits_and_a_departure(backend, family):
    mum, kid, dad = family.mum.uid, family.kid.uid, family.dad.uid
    task_id = family.create_task({"weekdays": [1, 2, 5]}, assignees=[mum, kid, dad])
    assert list_assignees(family, task_id, 4) == [mum, kid, dad, mum]
    backend.now += DAY_MS
    family.dad.call("updateTask", taskId=task_id, schedule={"repeat": "daily", **MEALS})
    family.dad.call("updateGroup", groupId=family.id, timeZone="Asia/Bangkok")
    assert list_assignees(family, task_id, 3) == [kid, dad, mum]
    family.mum.call("removeMember", groupId=family.id, uid=mum)
    assert list_assignees(family, task_id, 3) == [kid, dad, kid]


def test_turns_after_completion_advance_with_each_check(backend, family):
    task_id = family.create_task(EVERY_30_DAYS, assignees=[family.mum.uid, family.kid.uid])
    check_task(family.dad, task_id, tapId="first")
    assert read_task(backend, task_id)["openPeriod"]["assignee"] == family.kid.uid
    undo_check(family.dad, task_id, "first")
    assert read_task(backend, task_id)["openPeriod"]["assignee"] == family.mum.uid


def test_the_assignee_is_reminded_first_and_everyone_30_minutes_later(backend, family):
    task_id = family.create_task(remindAt="19:00", assignees=[family.kid.uid])
    for time, expected_counts in (("19:00", [1, 0]), ("19:25", [1, 0]), ("19:30", [2, 1]), ("20:00", [2, 1])):
        backend.now = parse_seoul_time(f"2027-01-04T{time}")
        backend.run_job("remindTasks", [task_id])
        assert [len(backend.read_inbox(user)) for user in (family.kid, family.mum)] == expected_counts


def test_stock_falls_with_each_dose_and_an_undo_refunds_what_that_dose_took(backend, family):
    task_id = family.create_task(stock={"count": 1, "perCheck": 0.25})
    check_task(family.dad, task_id, tapId="skip", skip=True)
    for _ in range(2):
        check_task(family.dad, task_id, tapId="quarter")
    check_task(family.mum, task_id)
    family.dad.call("updateTask", taskId=task_id, stock={"perCheck": 1.5})
    check_task(family.mum, task_id, tapId="duplicate", doneAnyway=True)
    counts = [read_task(backend, task_id)["stock"]["count"]]
    for tap_id in ("skip", "quarter", "quarter", "duplicate"):
        undo_check(family.kid, task_id, tap_id)
        counts.append(read_task(backend, task_id)["stock"]["count"])
    assert counts == [-0.75, -0.75, -0.5, -0.5, 1]


def test_low_stock_is_reported_once_for_each_crossing_and_a_refill_applies_once(backend, family):
    task_id = family.create_task(stock={"count": 3, "warnAt": 2})
    assert get_task_agenda(family, task_id)["runsOutOn"] == "2027-01-07"
    for crossing_count in (1, 2):
        for _ in range(2):
            check_task(family.dad, task_id)
            backend.now += DAY_MS
        for _ in range(2):
            result = family.mum.call(
                "adjustStock", taskId=task_id, delta=2, requestId=f"refill-{crossing_count}"
            )
        assert (result["count"], backend.read_inbox_kinds(family.dad)) == (3, ["stock_low"] * crossing_count)


@pytest.mark.parametrize(
    ("schedule", "settings", "field"),
    [
        ({"repeat": "as_needed"}, {}, "minGapMinutes"),
        ({"repeat": "as_needed"}, {"minGapMinutes": 60, "remindAt": "08:00"}, "remindAt"),
        ({"maxPerDay": 2}, {}, "schedule.maxPerDay"),
        ({"anchor": "completion", **MEALS}, {}, "schedule.anchor"),
        ({"repeat": "monthly", "weekOfMonth": 2}, {}, "schedule.weekday"),
        ({"repeat": "monthly", "weekOfMonth": 2, "weekday": 1, "repeatDay": 3}, {}, "schedule.weekOfMonth"),
        ({"repeat": "weekly", "cycle": {"onDays": 1, "offDays": 1}}, {}, "schedule.cycle"),
        ({"cycle": {"onDays": 1, "offDays": 6}, "weekdays": [1]}, {}, "schedule.weekdays"),
        ({}, {"pausedFrom": "2027-02-01"}, "pausedUntil"),
        ({}, {"pausedFrom": "2027-02-01", "pausedUntil": "2027-02-01"}, "pausedUntil"),
        ({}, {"assignees": ["non_member"]}, "assignees"),
        ({}, {"stock": {"warnAt": 1}}, "stock.count"),
        ({}, {"stock": {"count": 1, "perCheck": 0}}, "stock.perCheck"),
        ({}, {"stock": {"count": float("nan")}}, "stock.count"),
    ],
)
def test_contradictory_settings_are_rejected_at_their_field(family, schedule, settings, field):
    with assert_rejected("invalid", f"{field}: "):
        family.create_task(schedule, **settings)


@pytest.mark.parametrize("period_key", [None, "2027-01-04"])
def test_an_early_dose_that_is_logged_later_moves_the_next_period(backend, family, period_key):
    task_id, first_at = family.create_task(EVERY_30_DAYS), backend.now
    check_task(family.dad, task_id)
    backend.now += 29 * DAY_MS
    results = [
        log_check(family.mum, task_id, first_at + day_count * DAY_MS, periodKey=period_key, offline=False)
        for day_count in (1, 27)
    ]
    assert [result["status"] for result in results] == ["already_done", "checked"]
    assert read_task(backend, task_id)["openPeriod"]["key"] == "2027-03-02"
    assert get_history(family, task_id, {"from": "2027-01-15", "to": "2027-02-02"})["counts"]["given"] == 1


def test_a_dose_as_needed_that_was_given_anyway_is_on_its_own_day(backend, family):
    task_id = family.create_task({"repeat": "as_needed"}, minGapMinutes=360)
    for time, tap_id in (("04T23:00", "first"), ("05T03:00", "second")):
        backend.now = parse_seoul_time(f"2027-01-{time}")
        check_task(family.dad, task_id, tapId=tap_id, doneAnyway=True)

    def list_doses(day):
        entries = get_history(family, task_id, {"from": day, "to": day})["entries"]
        return [(entry["state"], dose["tapId"]) for entry in entries for dose in entry["doses"]]

    assert (list_doses("2027-01-04"), list_doses("2027-01-05")) == (
        [("done", "first")],
        [("doubled", "second")],
    )
    undo_check(family.dad, task_id, "first")
    assert (list_doses("2027-01-04"), list_doses("2027-01-05")) == ([], [("done", "second")])
