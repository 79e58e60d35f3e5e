"""The calendar of a task's past, and the export."""

import csv
import io
import json

from dibs.claims import history
from dibs.core.clock import DAY_MS, HOUR_MS
from dibs.tasks import export
from tests.support.calls import (
    assert_rejected,
    check_task,
    log_check,
    undo_check,
)
from tests.support.schedules import JANUARY, MEALS, get_history, get_states
from tests.support.values import parse_seoul_time


def parse_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def test_later_edits_and_deletion_do_not_change_a_periods_state(backend, family):
    task_id = family.create_task({"startDate": "2027-01-03"})
    check_task(family.dad, task_id)
    backend.now += DAY_MS
    check_task(family.dad, task_id, skip=True)
    backend.now += DAY_MS
    check_task(family.dad, task_id)
    check_task(family.mum, task_id, doneAnyway=True)
    backend.now += 2 * DAY_MS
    family.dad.call("updateTask", taskId=task_id, pausedUntil="2027-01-10")
    backend.now += 3 * DAY_MS
    past_states = {
        "03": "missed",  # before the task was made, but not before its start
        "04": "done",
        "05": "skipped",
        "06": "doubled",
        "07": "missed",
        "08": "paused",
        "09": "paused",
        "10": "missed",
    }
    assert get_states(family, task_id) == past_states | {"11": "open"}
    family.dad.call(
        "updateTask", taskId=task_id, schedule={"repeat": "weekly", "repeatDay": 1}, pausedUntil=""
    )
    family.dad.call("updateGroup", groupId=family.id, timeZone="Asia/Bangkok")
    backend.now += 8 * DAY_MS
    assert get_states(family, task_id) == past_states | {"11": "missed", "18": "open"}
    family.dad.call("deleteTask", taskId=task_id)
    backend.now += 9 * DAY_MS
    assert get_states(family, task_id) == past_states | {"11": "missed"}


def test_a_period_at_the_edge_of_the_range_finds_its_check_outside_it(backend, family):
    task_id = family.create_task({"repeat": "weekly", "repeatDay": 1})
    check_task(family.dad, task_id)
    backend.now += 5 * DAY_MS
    assert get_states(family, task_id, {"from": "2027-01-08", "to": "2027-01-08"}) == {"04": "done"}


def test_history_is_for_members_and_a_year_at_a_time(backend, family):
    task_id, non_member = family.create_task(), backend.sign_up("Stranger")
    for name, target in (("getHistory", {"taskId": task_id}), ("exportHistory", {"groupId": family.id})):
        with assert_rejected("forbidden"):
            non_member.call(name, **target, **JANUARY)
        with assert_rejected("invalid", "to: must not be before"):
            family.dad.call(name, **target, **{"from": "2027-01-02", "to": "2027-01-01"})
    with assert_rejected("invalid", "366 days"):
        get_states(family, task_id, {"from": "2025-01-01", "to": "2027-01-01"})


def test_the_export_opens_as_typed_as_text_with_local_times(backend, family):
    note = '밥, "조금"\n두 줄'
    task_id = family.create_task(title="=SUM(A1)")
    log_check(
        family.dad, task_id, parse_seoul_time("2027-01-02T00:30"), note=note, forName="@이모", tapId="-1"
    )
    undo_check(family.mum, task_id, "-1")
    family.dad.call("deleteTask", taskId=task_id)
    family.dad.call("updateGroup", groupId=family.id, timeZone="UTC")
    text = family.kid.call("exportHistory", groupId=family.id, **JANUARY)["csv"]
    assert text.startswith("\ufeffdate,")
    done, undone = parse_rows(text)
    assert done.items() >= {"date": "2027-01-02", "time": "00:30:00", "note": note, "act": "undone"}.items()
    assert (done["task"], done["by"], done["tap id"]) == ("'=SUM(A1)", "'@이모", "'-1")
    assert (done["flags"], undone["act"], undone["by"]) == ("undone, logged later", "undo", "엄마")


def test_pages_join_into_one_file_of_the_requested_dates(backend, family, monkeypatch):
    monkeypatch.setattr(export, "ROWS_PER_PAGE", 3)
    task_id, boundary = family.create_task(), parse_seoul_time("2027-01-02T00:00")
    for number, at in enumerate(
        [boundary - 1, *[boundary] * 5, boundary + 47 * HOUR_MS, boundary + 2 * DAY_MS]
    ):
        log_check(family.dad, task_id, at, tapId=f"t{number}")
    arguments = {"groupId": family.id, "from": "2027-01-02", "to": "2027-01-03"}
    pages = [family.dad.call("exportHistory", **arguments)]
    pages.append(family.dad.call("exportHistory", cursor=pages[0]["cursor"], **arguments))
    assert pages[1]["cursor"] is None
    assert [row["tap id"] for row in parse_rows("".join(page["csv"] for page in pages))] == [
        f"t{n}" for n in range(1, 7)
    ]


def export_rows(family, **arguments):
    text, cursor = "", ""
    while cursor is not None:
        page = family.kid.call("exportHistory", groupId=family.id, cursor=cursor, **JANUARY, **arguments)
        text, cursor = text + page["csv"], page["cursor"]
    return parse_rows(text)


def test_an_export_selects_a_task_or_a_subject_and_can_list_missed_periods(backend, family, monkeypatch):
    monkeypatch.setattr(export, "ROWS_PER_PAGE", 2)
    pill_id, bath_id, other_id = (
        family.create_task({"startDate": "2027-01-02"}, title=title, subject=subject)
        for title, subject in (("Pill", "Coco"), ("Bath", "Coco"), ("Meal", "Nabi"))
    )
    for task_id in (other_id, bath_id, pill_id):
        log_check(family.dad, task_id, backend.now - DAY_MS, note="반 알")
    check_task(family.dad, pill_id, tapId="mistake")
    undo_check(family.dad, pill_id, "mistake")
    family.dad.call("deleteTask", taskId=bath_id)

    rows = export_rows(family, taskId=pill_id, rows="periods")
    assert [(row["date"], row["state"], row["done at"], row["note"]) for row in rows] == [
        ("2027-01-02", "missed", "", ""),
        ("2027-01-03", "done", "2027-01-03 12:00", "반 알"),
        ("2027-01-04", "open", "", ""),
    ]
    assert [row["act"] for row in export_rows(family, taskId=pill_id)] == ["done", "undone", "undo"]
    for row_kind, bath_count in (("periods", 2), ("acts", 1)):
        titles = sorted(row["task"] for row in export_rows(family, subject="Coco", rows=row_kind))
        assert titles == ["Bath"] * bath_count + ["Pill"] * 3


def test_an_export_rejects_a_task_of_another_group(backend, family):
    non_member = backend.sign_up("Stranger")
    group_id = non_member.call("createGroup", name="Other", timeZone="UTC", memberName="Stranger")["groupId"]
    for row_kind in ("acts", "periods"):
        with assert_rejected("forbidden"):
            non_member.call(
                "exportHistory", groupId=group_id, taskId=family.create_task(), rows=row_kind, **JANUARY
            )


def test_pages_of_a_bounded_size_join_into_the_whole_history(backend, family, monkeypatch):
    task_id = family.create_task(MEALS)
    for hours_ago in (80, 50, 49, 20):
        log_check(family.dad, task_id, backend.now - hours_ago * HOUR_MS, note="약" * 300)
    family.dad.call("updateTask", taskId=task_id, schedule={"repeat": "daily"})
    whole = get_history(family, task_id)
    monkeypatch.setattr(history, "MAX_PAGE_BYTES", 8_000)
    pages = [get_history(family, task_id)]
    while cursor := pages[-1]["cursor"]:
        pages.append(get_history(family, task_id, JANUARY | {"cursor": cursor}))
    assert (whole["cursor"], len(pages) > 1) == (None, True)
    assert [entry for page in pages for entry in page["entries"]] == whole["entries"]
    assert sum(page["counts"]["given"] for page in pages) == whole["counts"]["given"] == 4
    assert all(len(json.dumps(page["entries"])) <= 8_100 for page in pages)
