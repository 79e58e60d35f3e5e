"""A family lives through late doses, a holiday, a changed schedule and a move abroad."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from dibs.core.clock import to_epoch_ms
from tests.support.calls import check_task
from tests.support.schedules import MEALS, get_history, get_task_agenda

FIRST_DAY, LAST_DAY = date(2027, 1, 4), date(2027, 3, 2)
HOLIDAY = [date(2027, 1, 20) + timedelta(offset) for offset in range(5)]
EDIT_DAY, MOVE_DAY = date(2027, 2, 1), date(2027, 2, 15)
# By day and meal: when it was given instead of on time, or None if it was forgotten.
IRREGULAR_MEALS = {
    (date(2027, 1, 6), 0): "13:05",
    (date(2027, 1, 12), 1): None,
    (date(2027, 2, 3), 0): None,
    (date(2027, 2, 20), 0): "15:00",
}
BATH_DAYS = [date(2027, 1, 9), date(2027, 1, 16), date(2027, 2, 6), date(2027, 2, 14), date(2027, 2, 27)]
PILL_DAYS = [date(2027, 1, 31), date(2027, 3, 2)]


def test_two_months_of_history_match_what_the_family_did(backend, family):
    time_zone, slots = "Asia/Seoul", MEALS["slots"]

    def set_clock(day, time):
        backend.now = to_epoch_ms(datetime.fromisoformat(f"{day}T{time}").replace(tzinfo=ZoneInfo(time_zone)))

    def tap_row(task_id, is_row):
        agenda = get_task_agenda(family, task_id)
        (period,) = filter(is_row, [*agenda["pastPeriods"], *agenda["periods"]])
        assert check_task(family.mum, task_id, periodKey=period["key"], offline=False)["status"] == "checked"

    def list_entries(task_id):
        entries = get_history(family, task_id, {"from": str(FIRST_DAY), "to": str(LAST_DAY)})["entries"]
        return [
            (entry["date"], entry["state"], [dose["time"] for dose in entry["doses"]]) for entry in entries
        ]

    set_clock(FIRST_DAY, "05:00")
    meals_id = family.create_task({**MEALS, "startDate": None})
    bath_id = family.create_task({"repeat": "weekly", "startDate": None})
    pill_id = family.create_task({"repeat": "monthly", "repeatDay": 1, "startDate": "2027-01-01"})
    family.dad.call(
        "pauseTasks",
        groupId=family.id,
        taskIds=[meals_id, bath_id],
        until="2027-01-25",
        **{"from": "2027-01-20"},
    )
    expected_meals = []
    for day in (FIRST_DAY + timedelta(offset) for offset in range((LAST_DAY - FIRST_DAY).days + 1)):
        for meal in range(2):
            time = IRREGULAR_MEALS.get((day, meal), slots[meal])
            if day in HOLIDAY or time is None:
                expected_meals.append((str(day), "paused" if day in HOLIDAY else "missed", []))
                continue
            set_clock(day, time)
            tap_row(
                meals_id, lambda period, row=(str(day), slots[meal]): (period["date"], period["slot"]) == row
            )
            expected_meals.append((str(day), "done", [time]))
            if (day, meal) == (EDIT_DAY, 0):
                slots = ["08:00", "20:00"]
                family.dad.call("updateTask", taskId=meals_id, schedule={"repeat": "daily", "slots": slots})
        set_clock(day, "21:00")
        for task_id, days in ((bath_id, BATH_DAYS), (pill_id, PILL_DAYS)):
            if day in days:
                tap_row(task_id, lambda period: period["start"] <= backend.now < period["end"])
        if day == MOVE_DAY:
            time_zone = "Asia/Bangkok"
            family.dad.call("updateGroup", groupId=family.id, timeZone=time_zone)

    assert list_entries(meals_id) == expected_meals
    assert [(entry_date[5:], state) for entry_date, state, _ in list_entries(bath_id)] == [
        ("01-09", "done"),
        ("01-16", "done"),
        ("01-18", "paused"),
        ("01-25", "missed"),
        ("02-06", "done"),
        ("02-14", "done"),
        ("02-15", "missed"),
        ("02-27", "done"),
        ("03-02", "open"),
    ]
    assert list_entries(pill_id) == [
        ("2027-01-31", "done", ["21:00"]),
        ("2027-02-01", "missed", []),
        ("2027-03-02", "done", ["21:00"]),
    ]
    assert {act["tooClose"] for act in backend.read_collection("acts").values()} == {False}
