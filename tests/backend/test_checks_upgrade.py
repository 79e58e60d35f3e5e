"""Tasks that format 1 stored keep their meaning. The records have the form of those in format_1.json."""

from dibs.core.clock import DAY_MS, HOUR_MS, to_datetime
from tests.support.calls import check_task, log_check, undo_check
from tests.support.schedules import get_history, get_states, get_task_agenda
from tests.support.values import parse_seoul_time

TASK_ID = "old"
MONDAY = parse_seoul_time("2027-01-04T00:00")
DAILY = {"repeat": "daily", "every": 1, "startDate": "2027-01-04"}
WEEKLY = {**DAILY, "repeat": "weekly", "repeatDay": 1}


def write_task(backend, family, schedules, checks):
    """`schedules` are keyed by the time of their edit, and `checks` has periods by the time of their tap."""
    owner = {"taskId": TASK_ID, "groupId": family.id}
    versions = [
        {
            "schedule": schedule,
            "timeZone": "Asia/Seoul",
            "dayStartsAt": "00:00",
            "pausedUntil": None,
            "pausedSince": 0,
            "timingSince": saved_at,
        }
        for saved_at, schedule in schedules.items()
    ]
    documents = {
        f"eras/{TASK_ID}_{until}": {**version, "taskId": TASK_ID, "until": until}
        for version, until in zip(versions, list(schedules)[1:], strict=False)
    }
    recent = []
    for at, period in checks.items():
        check_id, uid = f"{TASK_ID}_{period['key']}", family.dad.uid
        tap = {"tapId": str(at), "enteredBy": uid, "enteredByName": "아빠", "note": None, "period": period}
        tap |= {"skipped": False, "logged": False, "tooClose": False}
        credit = {"by": uid, "byName": "아빠", "at": at}
        recent.insert(0, {**tap, **credit, "id": check_id, "alsoBy": []})
        documents[f"checks/{check_id}"] = {**tap, **owner, "id": check_id, "alsoBy": []}
        documents[f"checks/{check_id}"] |= {
            "checkedBy": uid,
            "checkedByName": "아빠",
            "checkedAt": to_datetime(at),
        }
        documents[f"acts/{TASK_ID}_{at}"] = {**tap, **credit, **owner, "kind": "check", "checkId": check_id}
        documents[f"acts/{TASK_ID}_{at}"] |= {"undone": False, "promoted": False, "timeZone": "Asia/Seoul"}
    documents[f"tasks/{TASK_ID}"] = {
        **versions[-1],
        **dict.fromkeys(["remindAt", "minGapMinutes", "nextReminderAt"]),
        "groupId": family.id,
        "title": "약",
        "urgent": False,
        "createdAt": min(schedules),
        "recent": recent[:4],
        "changeId": "old",
        "remindedFor": [],
        "shard": 0,
    }
    backend.write_documents({**documents, f"groups/{family.id}": {"taskIds": [TASK_ID]}})


def create_period(key, start, length_ms):
    return {"key": key, "start": start, "end": start + length_ms}


def test_a_days_check_still_closes_the_week_that_an_old_edit_made(backend, family):
    checks = {MONDAY + 8 * HOUR_MS: create_period("2027-01-04", MONDAY, DAY_MS)}
    write_task(backend, family, {MONDAY: DAILY, MONDAY + 2 * DAY_MS + HOUR_MS: WEEKLY}, checks)
    backend.now += 3 * DAY_MS
    assert check_task(family.mum, TASK_ID)["status"] == "already_done"
    assert get_states(family, TASK_ID) == {"04": "done", "05": "missed"}
    assert log_check(family.mum, TASK_ID, MONDAY + DAY_MS)["status"] == "checked"
    backend.now += 7 * DAY_MS
    family.dad.call("updateTask", taskId=TASK_ID, schedule={"repeat": "daily"})
    assert get_states(family, TASK_ID) == {"04": "done", "05": "done", "14": "open"}


def test_a_weeks_check_still_closes_only_its_day_after_an_old_edit_to_daily(backend, family):
    at = MONDAY + 2 * DAY_MS + 8 * HOUR_MS
    write_task(
        backend,
        family,
        {MONDAY: WEEKLY, at + 1: DAILY},
        {at: create_period("2027-01-04", MONDAY, 7 * DAY_MS)},
    )
    backend.now += 3 * DAY_MS
    assert get_states(family, TASK_ID, {"from": "2027-01-06", "to": "2027-01-07"}) == {
        "06": "done",
        "07": "open",
    }
    assert check_task(family.mum, TASK_ID)["status"] == "checked"


def test_a_done_slot_that_recent_lacks_is_not_shown_as_open(backend, family):
    slots = [f"{hour:02}:00" for hour in range(1, 24, 2)]
    checks = {
        MONDAY + hour * HOUR_MS: create_period(
            f"2027-01-04T{hour:02}00", MONDAY + (hour - 1) * HOUR_MS, 2 * HOUR_MS
        )
        for hour in range(1, 12, 2)
    }
    write_task(backend, family, {MONDAY: {**DAILY, "slots": slots}}, checks)
    assert [period["slot"] for period in get_task_agenda(family, TASK_ID)["pastPeriods"]] == slots[2:6]
    assert (
        log_check(family.mum, TASK_ID, backend.now, periodKey="2027-01-04T0100")["status"] == "already_done"
    )


def test_an_old_check_keeps_its_local_time_after_a_move_and_refunds_no_stock(backend, family):
    at = MONDAY + 8 * HOUR_MS
    write_task(backend, family, {MONDAY: DAILY}, {at: create_period("2027-01-04", MONDAY, DAY_MS)})
    family.dad.call("updateGroup", groupId=family.id, timeZone="Europe/London")
    family.dad.call("updateTask", taskId=TASK_ID, stock={"count": 5})
    (entry,) = get_history(family, TASK_ID)["entries"]
    assert (entry["date"], entry["doses"][0]["time"]) == ("2027-01-04", "08:00")
    undo_check(family.mum, TASK_ID, str(at))
    assert backend.read_document(f"tasks/{TASK_ID}")["stock"]["count"] == 5
