"""Test vectors for the client's optimistic view, from the Python rules.

Regenerate them with `python -m tests.support.check_vectors`.
"""

import json
from pathlib import Path

from dibs.core.errors import DibsError
from dibs.schedules.occurrences import find_closing
from tests.support.claim_simulation import TASK_ID, ClaimSimulation
from tests.support.values import parse_seoul_time

VECTORS_FILE = Path(__file__).parents[2] / "web/client/tests/check_vectors.json"

DAILY = {"repeat": "daily"}
MEALS = {"repeat": "daily", "slots": ["07:00", "19:00"]}
WEEKLY = {"repeat": "weekly", "repeatDay": 1}
EVERY_30_DAYS = {"repeat": "daily", "every": 30, "anchor": "completion"}
AS_NEEDED = {"repeat": "as_needed", "maxPerDay": 2}


def parse_time(text):
    """`text` is a day of January 2027 and a time in Seoul, such as `04T07:00`."""
    return parse_seoul_time(f"2027-01-{text}")


def describe_tap(tap_id, key=None, operation="checkTask", **arguments):
    period_key = {"periodKey": f"2027-01-{key}"} if key else {}
    uid = tap_id.partition("-")[0]
    arguments = {"taskId": TASK_ID, "tapId": tap_id, **period_key, **arguments}
    return {"operation": operation, "uid": uid, "name": uid, "arguments": arguments}


def describe_undo(tap_id):
    return describe_tap(tap_id, operation="undoCheck")


MORNING_DOSE = ("04T07:10", describe_tap("mum-1", "04T0700"))
DAILY_DOSE = ("04T08:00", describe_tap("mum-1", "04"))
DAILY_SKIP = ("04T08:00", describe_tap("mum-1", "04", skip=True))
DUPLICATE_DOSE = ("04T09:00", describe_tap("dad-1", "04", doneAnyway=True))
PAUSE = ("04T09:00", {"pausedUntil": "2027-01-06"})

# A name, a schedule, the taps and edits that the task already has, the time, and the unanswered taps.
SCENARIOS = [
    ("a tap closes its period", DAILY, [], "04T08:00", [describe_tap("dad-1", "04")]),
    ("a tap without a key closes the period of its time", DAILY, [], "04T08:00", [describe_tap("dad-1")]),
    (
        "a live loser leaves no record",
        DAILY,
        [DAILY_DOSE],
        "04T12:00",
        [describe_tap("dad-1", "04", offline=False)],
    ),
    (
        "an offline loser is kept",
        DAILY,
        [DAILY_DOSE],
        "04T12:00",
        [describe_tap("dad-1", "04", offline=True)],
    ),
    (
        "a confirmed loser is kept",
        DAILY,
        [DAILY_DOSE],
        "04T12:00",
        [describe_tap("dad-1", "04", doneAnyway=True)],
    ),
    (
        "a losing skip is dropped",
        DAILY,
        [DAILY_DOSE],
        "04T12:00",
        [describe_tap("dad-1", "04", skip=True, offline=True)],
    ),
    ("a dose replaces a skip", DAILY, [DAILY_SKIP], "04T12:00", [describe_tap("dad-1", "04")]),
    ("an undo reopens the period", DAILY, [DAILY_DOSE], "04T12:00", [describe_undo("mum-1")]),
    (
        "an undo promotes a duplicate",
        DAILY,
        [DAILY_DOSE, DUPLICATE_DOSE],
        "04T12:00",
        [describe_undo("mum-1")],
    ),
    (
        "an undo removes a duplicate",
        DAILY,
        [DAILY_DOSE, DUPLICATE_DOSE],
        "04T12:00",
        [describe_undo("dad-1")],
    ),
    (
        "a tap after an undo wins",
        DAILY,
        [DAILY_DOSE],
        "04T12:00",
        [describe_undo("mum-1"), describe_tap("dad-1", "04")],
    ),
    ("an ended slot is late", MEALS, [], "04T13:05", []),
    ("a late slot is shown until the next is due", MEALS, [], "04T19:00", []),
    ("a late breakfast leaves dinner open", MEALS, [], "04T13:05", [describe_tap("dad-1", "04T0700")]),
    ("an early dinner closes dinner", MEALS, [MORNING_DOSE], "04T12:50", [describe_tap("dad-1", "04T1900")]),
    (
        "a tap inside the gap is too close",
        MEALS,
        [MORNING_DOSE],
        "04T09:00",
        [describe_tap("dad-1", "04T1900")],
    ),
    ("a tap after midnight closes yesterday", DAILY, [], "05T00:20", [describe_tap("dad-1", "04")]),
    ("a period two ahead is not due", DAILY, [], "04T08:00", [describe_tap("dad-1", "06")]),
    ("a tap in a pause is not due", DAILY, [PAUSE], "04T12:00", [describe_tap("dad-1", "04")]),
    (
        "a logged tap in a pause is kept",
        DAILY,
        [PAUSE],
        "04T12:00",
        [describe_tap("dad-1", "04", "logCheck")],
    ),
    ("a check from before a pause stands", DAILY, [DAILY_DOSE, PAUSE], "04T12:00", []),
    ("a paused day is not late", DAILY, [PAUSE], "06T01:00", []),
    (
        "a week is done by a day's check",
        DAILY,
        [DAILY_DOSE, ("05T09:00", {"schedule": WEEKLY})],
        "05T12:00",
        [],
    ),
    (
        "a day stays done after a move",
        DAILY,
        [DAILY_DOSE, ("04T20:00", {"timeZone": "Europe/London"})],
        "05T03:00",
        [],
    ),
    ("an open period becomes overdue", EVERY_30_DAYS, [], "09T08:00", []),
    ("a tap closes the open period", EVERY_30_DAYS, [], "09T08:00", [describe_tap("dad-1", "01")]),
    (
        "a dose as needed wins after the gap",
        AS_NEEDED,
        [("04T01:00", describe_tap("mum-1"))],
        "04T08:00",
        [describe_tap("dad-1")],
    ),
    (
        "a dose as needed loses in the gap",
        AS_NEEDED,
        [("04T07:00", describe_tap("mum-1"))],
        "04T08:00",
        [describe_tap("dad-1")],
    ),
]


def run_action(simulation, action):
    if "operation" not in action:
        simulation.edit_settings(**action)
        return None
    arguments = action["arguments"]
    if action["operation"] == "undoCheck":
        return {"status": simulation.undo_tap(arguments["tapId"]).status}
    try:
        transition = simulation.record_tap(
            action["uid"], is_logged=action["operation"] == "logCheck", **arguments
        )
    except DibsError as error:
        return {"reason": error.reason}
    too_close = {"tooClose": transition.check["tooClose"]} if transition.status == "checked" else {}
    return {"status": transition.status, **too_close}


def create_vector(name, schedule, earlier_actions, now_text, taps):
    min_gap_minutes = 360 if schedule is AS_NEEDED else None
    simulation = ClaimSimulation(parse_time("01T00:00"), schedule, min_gap_minutes=min_gap_minutes)
    for time_text, action in earlier_actions:
        simulation.now = parse_time(time_text)
        run_action(simulation, action)
    simulation.now = now = parse_time(now_text)
    task, agenda = simulation.get_task(), simulation.get_agenda()
    timed_taps = [
        tap
        if tap["operation"] == "undoCheck"
        else {**tap, "arguments": {**tap["arguments"], "tappedAt": now}}
        for tap in taps
    ]
    results = [run_action(simulation, tap) for tap in timed_taps]

    checks, late_keys = {}, []
    for period in [*agenda["pastPeriods"], *agenda["periods"], *filter(None, [task["openPeriod"]])]:
        check = find_closing(simulation.state.recent, {**period, "end": period["end"] or now + 1})
        checks[period["key"]] = check and {
            "tapId": check["tapId"],
            "skipped": check["skipped"],
            "alsoBy": [tap["tapId"] for tap in check["alsoBy"]],
        }
        if not check and period["required"] and period["lateAt"] <= now < (period["lateUntil"] or now + 1):
            late_keys.append(period["key"])
    expected = {"results": results, "checksByPeriodKey": checks, "latePeriodKeys": late_keys}
    return {
        "name": name,
        "now": now,
        "task": task,
        "agenda": agenda,
        "taps": timed_taps,
        "expected": expected,
    }


def create_vectors():
    return [create_vector(*scenario) for scenario in SCENARIOS]


if __name__ == "__main__":
    VECTORS_FILE.write_text("[\n" + ",\n".join(map(json.dumps, create_vectors())) + "\n]\n")
