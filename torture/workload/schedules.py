"""The schedules and tasks of the workload. Most periods are short, so that many start and end in a run."""

from dataclasses import dataclass

from torture.history import Json

TIME_ZONES = ("America/New_York", "Asia/Seoul", "Asia/Kolkata")


def _create_slot_schedule(first_hour: int, interval_hours: int) -> Json:
    slots = [f"{hour:02}:30" for hour in range(first_hour, 24, interval_hours)]
    return {"repeat": "daily", "slots": slots, "startDate": "2027-01-01"}


# The second has 02:30, which New York skips during a long run.
SLOT_SCHEDULES = (_create_slot_schedule(1, 2), _create_slot_schedule(0, 2), _create_slot_schedule(1, 3))
DAY_SCHEDULES: tuple[Json, ...] = (
    {"repeat": "daily"},
    {"repeat": "daily", "every": 2},
    {"repeat": "daily", "weekdays": [1, 3, 5, 7]},
    {"repeat": "daily", "cycle": {"onDays": 2, "offDays": 1}},
    {"repeat": "weekly", "repeatDay": 7},
    {"repeat": "monthly", "repeatDay": 13},
    {"repeat": "monthly", "weekOfMonth": 2, "weekday": 6},
)


@dataclass(frozen=True, eq=False)
class TaskTemplate:
    weight: float  # its share of the taps
    schedule: Json
    settings: Json
    is_rescheduled: bool = False
    is_paused: bool = False


_STOCK = {"count": 12, "perCheck": 0.5, "warnAt": 10}
TASK_TEMPLATES = (
    TaskTemplate(4, SLOT_SCHEDULES[0], {"minGapMinutes": 0, "stock": _STOCK}),
    TaskTemplate(4, SLOT_SCHEDULES[1], {"stock": _STOCK}, is_rescheduled=True, is_paused=True),
    TaskTemplate(2, SLOT_SCHEDULES[2], {"minGapMinutes": 45}, is_paused=True),
    # The day before the run starts is a day off.
    TaskTemplate(2, SLOT_SCHEDULES[1] | {"cycle": {"onDays": 1, "offDays": 1}}, {"minGapMinutes": 0}),
    TaskTemplate(2, {"repeat": "as_needed", "maxPerDay": 8}, {"minGapMinutes": 30, "stock": _STOCK}),
    TaskTemplate(1, {"repeat": "daily", "anchor": "completion"}, {"minGapMinutes": 0}),
    TaskTemplate(0.5, DAY_SCHEDULES[-1], {"minGapMinutes": 0, "remindAt": "09:00"}),
)
