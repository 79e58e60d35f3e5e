"""Undo, duplicate taps, the minimum gap, credit for others, pauses and edits."""

from dibs.core.clock import DAY_MS, HOUR_MS
from tests.support.calls import (
    assert_rejected,
    check_task,
    log_check,
    undo_check,
)
from tests.support.values import parse_seoul_time


def test_a_repeated_tap_and_undo_leave_the_next_check_standing(http_family, read_document):
    task_id = http_family.create_task({"every": 366})
    check_task(http_family.dad, task_id, tapId="mistake")
    undo_check(http_family.dad, task_id, "mistake")
    second = check_task(http_family.mum, task_id)["check"]
    assert (
        check_task(http_family.dad, task_id, tapId="mistake")["status"]
        == undo_check(http_family.dad, task_id, "mistake")["status"]
        == "undone"
    )
    assert read_document(f"checks/{second['id']}")["checkedBy"] == http_family.mum.uid


def test_an_undo_can_come_before_its_tap(backend, family):
    task_id = family.create_task()
    undo_check(family.mum, task_id, "in-flight")
    assert check_task(family.dad, task_id, tapId="in-flight")["status"] == "undone"
    assert (backend.read_collection("checks"), backend.read_inbox_kinds(family.kid)) == ({}, [])


def test_undoing_the_check_promotes_the_earliest_other_tap(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, tapId="dad")
    check_task(family.mum, task_id, tapId="mum", tappedAt=backend.now - HOUR_MS)
    check_task(family.kid, task_id, tapId="kid", tappedAt=backend.now - 2 * HOUR_MS, note="반만 줬어요")
    undo_check(family.mum, task_id, "dad")
    promoted = check_task(family.kid, task_id, tapId="kid")
    assert promoted["status"] == "checked"
    assert (
        promoted["check"].items()
        >= {"byName": "지민", "at": backend.now - 2 * HOUR_MS, "note": "반만 줬어요"}.items()
    )
    assert [tap["tapId"] for tap in promoted["check"]["alsoBy"]] == ["mum"]
    undo_check(family.mum, task_id, "mum")
    assert "task_reopened" not in backend.read_inbox_kinds(family.dad)
    undo_check(family.mum, task_id, "kid")
    assert backend.read_inbox_kinds(family.dad).count("task_reopened") == 1
    assert check_task(family.dad, task_id)["status"] == "checked"


def test_an_undo_works_on_a_check_of_any_age(backend, family):
    task_id = family.create_task()
    for days_ago in range(60, 50, -1):
        log_check(family.dad, task_id, backend.now - days_ago * DAY_MS, tapId=str(days_ago))
    undo_check(family.mum, task_id, "60")
    assert log_check(family.mum, task_id, backend.now - 60 * DAY_MS)["status"] == "checked"
    assert log_check(family.mum, task_id, backend.now - 59 * DAY_MS)["check"]["tapId"] == "59"


def test_the_minimum_gap_holds_across_slots_and_counts_second_taps_but_not_skips(backend, family):
    task_id = family.create_task({"slots": ["07:00", "19:00"]}, minGapMinutes=360)
    backend.now = parse_seoul_time("2027-01-07T12:00")

    def is_too_close(time_text, **arguments):
        return log_check(family.dad, task_id, parse_seoul_time(time_text), **arguments)["check"]["tooClose"]

    assert [is_too_close("2027-01-04T12:30"), is_too_close("2027-01-04T18:29")] == [False, True]
    assert [is_too_close("2027-01-05T12:30", skip=True), is_too_close("2027-01-05T13:30")] == [False, False]
    assert [is_too_close("2027-01-06T06:00"), is_too_close("2027-01-06T12:00")] == [False, False]
    assert is_too_close("2027-01-06T17:00")


def test_a_logged_tap_is_too_close_to_an_old_one_after_it(backend, family):
    task_id = family.create_task(minGapMinutes=120)
    for day in range(20, 28):
        log_check(family.dad, task_id, parse_seoul_time(f"2026-12-{day}T00:30"))
    assert log_check(family.dad, task_id, parse_seoul_time("2026-12-19T23:30"))["check"]["tooClose"]


def test_credit_can_go_to_a_member_or_to_a_name(backend, family):
    for_kid = check_task(family.mum, family.create_task(), forUid=family.kid.uid)["check"]
    for_sitter = check_task(family.mum, family.create_task(), forName=" 옆집 이모 ")["check"]
    assert (for_kid["by"], for_kid["byName"], for_kid["enteredBy"]) == (
        family.kid.uid,
        "지민",
        family.mum.uid,
    )
    assert (for_sitter["by"], for_sitter["byName"], for_sitter["enteredByName"]) == (
        None,
        "옆집 이모",
        "엄마",
    )
    with assert_rejected("invalid", "forUid: is not a member"):
        check_task(family.mum, family.create_task(), forUid=backend.sign_up("Stranger").uid)
    with assert_rejected("invalid", "forName"):
        check_task(family.mum, family.create_task(), forUid=family.kid.uid, forName="Both")


def test_a_skip_closes_the_period_and_is_never_a_double(backend, family):
    task_id = family.create_task()
    check_task(family.dad, task_id, skip=True)
    late_skip = check_task(family.mum, task_id, skip=True, tappedAt=backend.now - HOUR_MS)
    assert (late_skip["status"], late_skip["check"]["skipped"], late_skip["check"]["alsoBy"]) == (
        "already_done",
        True,
        [],
    )


def test_a_pause_lasts_until_its_date_and_accepts_earlier_taps(backend, family):
    task_id = family.create_task()
    family.mum.call("updateTask", taskId=task_id, pausedUntil="2027-01-07")
    assert check_task(family.dad, task_id, tappedAt=backend.now - HOUR_MS)["status"] == "checked"
    backend.now = parse_seoul_time("2027-01-06T23:59")
    with assert_rejected("not_due", "paused until 2027-01-07"):
        check_task(family.dad, task_id)
    backend.now = parse_seoul_time("2027-01-07T00:00")
    assert check_task(family.dad, task_id)["status"] == "checked"


def test_an_empty_string_clears_a_setting_and_null_leaves_it(backend, family):
    task_id = family.create_task(remindAt="19:00", minGapMinutes=60, pausedUntil="2027-02-01", urgent=True)
    family.mum.call("updateTask", taskId=task_id, remindAt="", minGapMinutes="", pausedUntil="", urgent=None)
    expected = {"remindAt": None, "minGapMinutes": None, "pausedUntil": None, "urgent": True}
    assert backend.read_document(f"tasks/{task_id}").items() >= expected.items()


def test_after_a_zone_change_today_stays_done_and_tomorrow_is_open(backend, family):
    task_id = family.create_task()
    today = check_task(family.dad, task_id)["check"]  # 22:00 on the 3rd in New York
    family.dad.call("updateGroup", groupId=family.id, timeZone="America/New_York")
    assert check_task(family.mum, task_id)["check"] == today
    backend.now += 3 * HOUR_MS
    tomorrow = check_task(family.mum, task_id)
    assert (tomorrow["status"], tomorrow["check"]["id"]) == ("checked", f"{today['id']}_2")
    assert backend.read_document(f"checks/{today['id']}")["tapId"] == today["tapId"]


def test_daily_becomes_weekly_and_is_still_done(backend, family):
    task_id = family.create_task()
    checks = [log_check(family.dad, task_id, backend.now - days * DAY_MS)["check"] for days in (1, 0)]
    family.mum.call("updateTask", taskId=task_id, schedule={"repeat": "weekly", "repeatDay": 7})
    assert backend.read_document(f"tasks/{task_id}")["schedule"]["startDate"] == "2026-01-01"
    assert check_task(family.mum, task_id)["check"] == checks[1]
    history = family.mum.call("getHistory", taskId=task_id, **{"from": "2027-01-01", "to": "2027-01-31"})
    assert [entry["state"] for entry in history["entries"]] == ["missed", "missed", "done", "done"]
    assert [entry["check"] for entry in history["entries"][2:]] == checks
    undo_check(family.dad, task_id, checks[1]["tapId"])
    assert check_task(family.mum, task_id)["check"] == checks[0]
    assert "task_reopened" not in backend.read_inbox_kinds(family.mum)
