"""Changes of a task's schedule, and of its group's zone."""

import pytest

from dibs.core.clock import DAY_MS, HOUR_MS
from tests.support.calls import check_task, log_check, undo_check
from tests.support.schedules import MEALS, get_history, get_states, get_task_agenda
from tests.support.values import parse_instant, parse_seoul_time

WEEKLY = {"repeat": "weekly", "repeatDay": 1}


def change_schedule(family, task_id, schedule):
    family.mum.call("updateTask", taskId=task_id, schedule={"repeat": "daily", **schedule})


def move_group(family, time_zone):
    family.dad.call("updateGroup", groupId=family.id, timeZone=time_zone)


def test_a_slot_is_not_closed_by_an_earlier_day_after_an_edit_to_weekly_is_reversed(backend, family):
    task_id = family.create_task(MEALS)
    backend.now = parse_seoul_time("2027-01-05T07:00")
    check_task(family.dad, task_id)
    backend.now = parse_seoul_time("2027-01-07T07:00")
    tap_id = check_task(family.dad, task_id)["check"]["tapId"]
    change_schedule(family, task_id, WEEKLY)
    backend.now += HOUR_MS
    change_schedule(family, task_id, MEALS)
    undo_check(family.dad, task_id, tap_id)
    assert get_states(family, task_id)["07T0700"] == "open"
    assert check_task(family.mum, task_id)["status"] == "checked"


def test_an_edit_to_weekly_leaves_a_dose_on_a_day_off_as_it_was(backend, family):
    task_id = family.create_task({"weekdays": [1, 2, 4]})
    backend.now = parse_seoul_time("2027-01-08T09:00")
    log_check(family.dad, task_id, parse_seoul_time("2027-01-06T09:00"))
    entries = get_history(family, task_id)["entries"]
    change_schedule(family, task_id, WEEKLY)
    assert get_history(family, task_id)["entries"] == entries
    assert check_task(family.mum, task_id)["status"] == "already_done"


def test_a_missed_day_can_be_logged_after_daily_becomes_weekly(backend, family):
    task_id = family.create_task({"startDate": None})
    backend.now += 3 * DAY_MS
    check_task(family.dad, task_id)
    change_schedule(family, task_id, WEEKLY)
    assert log_check(family.mum, task_id, parse_seoul_time("2027-01-05T09:00"))["status"] == "checked"
    assert get_states(family, task_id) == {"05": "done", "06": "missed", "07": "done"}
    assert get_task_agenda(family, task_id)["periods"][1]["key"] == "2027-01-11"


def test_one_tap_after_daily_becomes_weekly_leaves_the_missed_days_missed(backend, family):
    task_id = family.create_task({"startDate": "2027-01-04"})
    backend.now += 2 * DAY_MS
    change_schedule(family, task_id, WEEKLY)
    check_task(family.dad, task_id)
    assert get_states(family, task_id) == {"04": "missed", "05": "missed", "06": "done"}


@pytest.mark.parametrize(("days_later", "expected"), [(0, {"04": "done"}), (2, {"04": "done", "07": "open"})])
def test_weekly_that_becomes_daily_stays_done_only_on_the_day_of_its_check(
    backend, family, days_later, expected
):
    task_id = family.create_task({**WEEKLY, "startDate": None})
    backend.now += DAY_MS
    check_task(family.dad, task_id)
    backend.now += days_later * DAY_MS
    change_schedule(family, task_id, {})
    assert get_states(family, task_id) == expected


def test_moving_the_slots_neither_repeats_nor_drops_a_meal(backend, family):
    earlier_id, later_id = family.create_task({"slots": ["08:00", "20:00"]}), family.create_task(MEALS)
    for task_id in (earlier_id, later_id):
        check_task(family.dad, task_id)
    backend.now = parse_seoul_time("2027-01-04T13:30")
    change_schedule(family, earlier_id, MEALS)
    change_schedule(family, later_id, {"slots": ["08:00", "20:00"]})
    today = {"from": "2027-01-04", "to": "2027-01-04"}
    assert get_states(family, earlier_id, today) == {"04T0800": "done", "04T1900": "open"}
    assert get_states(family, later_id, today) == {"04T0700": "done", "04T2000": "open"}


def test_a_queued_tap_from_before_an_edit_is_recorded(backend, family):
    keyed_id, unkeyed_id = family.create_task(), family.create_task()
    change_schedule(family, keyed_id, MEALS)
    change_schedule(family, unkeyed_id, {"weekdays": [5]})
    at = backend.now - HOUR_MS
    check = check_task(family.dad, keyed_id, tappedAt=at, periodKey="2027-01-04")["check"]
    assert check["period"]["key"] == "2027-01-04T0700"
    assert check_task(family.dad, unkeyed_id, tappedAt=at)["status"] == "checked"


def test_a_move_keeps_the_running_day_done_and_past_doses_at_their_local_time(backend, family):
    task_id = family.create_task({"startDate": "2027-01-03"})
    for day in ("03", "04"):
        log_check(family.dad, task_id, parse_seoul_time(f"2027-01-{day}T08:00"))
    backend.now = parse_seoul_time("2027-01-04T20:00")
    move_group(family, "Europe/London")
    backend.now = parse_instant("2027-01-04T23:59Z")
    assert check_task(family.mum, task_id)["status"] == "already_done"
    backend.now = parse_instant("2027-01-05T08:00Z")
    check_task(family.mum, task_id)
    entries = get_history(family, task_id)["entries"]
    assert [(entry["date"], entry["state"], entry["doses"][0]["time"]) for entry in entries] == [
        (f"2027-01-{day}", "done", "08:00") for day in ("03", "04", "05")
    ]


def test_a_move_east_past_midnight_opens_the_new_day_at_once(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id)
    backend.now = parse_seoul_time("2027-01-04T23:00")
    move_group(family, "Pacific/Auckland")
    running = get_task_agenda(family, task_id)["periods"][0]
    assert (running["key"], running["start"]) == ("2027-01-05", backend.now)


def test_a_move_west_on_a_day_off_does_not_reopen_the_ended_day(backend, family):
    task_id = family.create_task({"weekdays": [1]})
    check_task(family.dad, task_id)
    backend.now = parse_seoul_time("2027-01-05T01:00")
    move_group(family, "Europe/London")
    assert get_task_agenda(family, task_id)["periods"][0]["key"] == "2027-01-11"


def test_a_move_commits_on_its_first_attempt_despite_concurrent_taps(backend, family):
    task_id = family.create_task(remindAt="19:00")
    backend.store.run_before_next_commit(lambda: check_task(family.mum, task_id))
    backend.store.reset_counters()
    move_group(family, "Europe/London")
    assert backend.store.round_trips["commit"] == 2  # the tap's and the move's
    backend.run_job("remindTasks", [task_id])
    task = backend.read_document(f"tasks/{task_id}")
    assert (len(task["recent"]), task["nextReminderAt"]) == (1, parse_instant("2027-01-05T19:00Z"))
    assert "dayChanges" not in task


def test_the_cost_of_a_history_does_not_grow_with_the_number_of_edits(backend, family):
    task_id = family.create_task()

    def count_reads_after_edits(edit_count):
        for index in range(edit_count):
            backend.now += 1000
            change_schedule(family, task_id, {} if index % 2 else WEEKLY)
        backend.store.reset_counters()
        get_history(family, task_id, {"from": "2027-01-04", "to": "2027-01-04"})
        return len(backend.store.read_snapshots)

    assert count_reads_after_edits(2) == count_reads_after_edits(20)


def test_a_week_that_an_earlier_day_closes_does_not_repeat_that_days_dose(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id)
    backend.now += 4 * DAY_MS
    change_schedule(family, task_id, WEEKLY)
    assert check_task(family.mum, task_id)["status"] == "already_done"
    assert get_history(family, task_id, {"from": "2027-01-08", "to": "2027-01-10"})["counts"]["given"] == 0


def test_a_new_day_start_leaves_a_past_check_on_its_day(backend, family):
    task_id = family.create_task(WEEKLY)
    backend.now = parse_seoul_time("2027-01-06T01:00")
    check_task(family.dad, task_id)
    family.dad.call("updateGroup", groupId=family.id, dayStartsAt="04:00")
    assert get_history(family, task_id)["entries"][-1]["date"] == "2027-01-06"


def test_an_early_check_does_not_postpone_the_period_after_completion(backend, family):
    task_id = family.create_task({"repeat": "monthly"})
    for key in ("2027-01-01", "2027-02-01"):
        check_task(family.dad, task_id, periodKey=key)
    change_schedule(family, task_id, {"repeat": "weekly", "anchor": "completion"})
    key = backend.read_document(f"tasks/{task_id}")["openPeriod"]["key"]
    assert (key, check_task(family.mum, task_id, periodKey=key)["status"]) == ("2027-01-11", "checked")


def test_an_old_day_reads_few_of_the_later_eras(backend, family):
    task_id, first_at = family.create_task(), backend.now
    for minute in range(30):
        backend.now += DAY_MS
        family.dad.call("updateTask", taskId=task_id, remindAt=f"19:{minute:02}")
    backend.store.reset_counters()
    log_check(family.dad, task_id, first_at)
    assert get_states(family, task_id, {"from": "2027-01-04", "to": "2027-01-04"}) == {"04": "done"}
    assert sum(snapshot.path.startswith("eras/") for snapshot in backend.store.read_snapshots) <= 24
    assert len(get_states(family, task_id)) == 31


def test_a_promoted_duplicate_keeps_the_zone_that_it_was_made_in(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="seoul")
    move_group(family, "Europe/London")
    backend.now += HOUR_MS
    check_task(family.mum, task_id, doneAnyway=True)
    undo_check(family.dad, task_id, "seoul")
    assert [dose["time"] for dose in get_history(family, task_id)["entries"][-1]["doses"]] == ["04:00"]
