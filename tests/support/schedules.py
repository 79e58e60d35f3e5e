"""Schedules and zones for randomised tests, and shorthands for a task's periods."""

CALENDAR_SCHEDULES = [
    {"repeat": "daily"},
    {"repeat": "daily", "every": 3},
    {"repeat": "daily", "weekdays": [1, 4]},
    {"repeat": "daily", "slots": ["07:00", "19:00"]},
    {"repeat": "daily", "slots": ["02:00", "08:00", "14:00", "20:00"]},
    {"repeat": "daily", "slots": ["08:00", "20:00"], "cycle": {"onDays": 2, "offDays": 1}},
    {"repeat": "weekly", "repeatDay": 1},
    {"repeat": "monthly", "weekOfMonth": 1, "weekday": 3},
]
TIME_ZONES = ["Asia/Seoul", "Europe/London", "Pacific/Honolulu", "Pacific/Kiritimati"]

MEALS = {"slots": ["07:00", "19:00"]}
JANUARY = {"from": "2027-01-01", "to": "2027-01-31"}


def get_history(family, task_id, dates=JANUARY):
    return family.kid.call("getHistory", taskId=task_id, **dates)


def get_states(family, task_id, dates=JANUARY):
    """The state of each period, by its key without the prefix `2027-01-`."""
    entries = get_history(family, task_id, dates)["entries"]
    return {entry["period"]["key"].removeprefix("2027-01-"): entry["state"] for entry in entries}


def get_task_agenda(family, task_id, day_count=1):
    (agenda,) = family.kid.call("getAgenda", groupId=family.id, taskIds=[task_id], days=day_count)["tasks"]
    return agenda
