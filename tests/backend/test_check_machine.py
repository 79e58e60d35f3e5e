"""Taps, undos, edits, moves and pauses in any order, against a model that is only a set of doses."""

from datetime import timedelta
from itertools import pairwise

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import dibs
from dibs.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, to_datetime
from tests.support.calls import check_task, log_check, undo_check
from tests.support.family import Family
from tests.support.in_process_backend import InProcessBackend
from tests.support.schedules import CALENDAR_SCHEDULES, TIME_ZONES, get_history, get_task_agenda

SCHEDULES = st.sampled_from(
    [
        *CALENDAR_SCHEDULES,
        {"repeat": "daily", "every": 2, "anchor": "completion"},
        {"repeat": "as_needed", "maxPerDay": 2},
    ]
)
DATES = {"from": "2026-12-01", "to": "2027-11-01"}
INITIAL_STOCK = 100


def get_anchor(check):
    return min(max(check["at"], check["period"]["start"]), check["period"]["end"] - 1)


class TaskMachine(RuleBasedStateMachine):
    @initialize(schedule=SCHEDULES)
    def create_task(self, schedule):
        self.backend = InProcessBackend()
        self.family = Family(self.backend.sign_up)
        self.task_id = self.family.create_task(
            {**schedule, "startDate": "2027-01-01"},
            minGapMinutes=120,
            stock={"count": INITIAL_STOCK, "perCheck": 0.5},
        )
        self.dose_times = {}  # of the standing doses, by tap ID
        self.recorded_tap_ids = []
        self.entries = []
        self.frozen_entries = []  # ended entries that the last step must not have changed

    def send_tap(self, send, at, /, **arguments):
        """Every tap is confirmed, so each dose that is not rejected must be recorded."""
        tap_id = f"tap-{len(self.recorded_tap_ids)}"
        result = send(self.family.mum, self.task_id, tapId=tap_id, doneAnyway=True, **arguments)
        self.dose_times[tap_id] = at
        self.recorded_tap_ids.append(tap_id)
        return result

    def freeze_ended_entries(self):
        self.frozen_entries = [
            entry
            for entry in self.entries
            if entry["dueAt"] and (entry["period"]["end"] or 2**53) <= self.backend.now
        ]

    @rule(position=st.sampled_from([-1, 0, 0, 1]))
    def tap_a_period_of_the_agenda(self, position):
        now = self.backend.now = self.backend.now + 1
        agenda, task = (
            get_task_agenda(self.family, self.task_id),
            self.backend.read_document(f"tasks/{self.task_id}"),
        )
        running = [period for period in agenda["periods"] if period["start"] <= now]
        candidates = {-1: agenda["pastPeriods"][-1:], 0: running, 1: agenda["periods"][len(running) :][:1]}
        for period in candidates[position]:
            is_done = any(period["start"] <= get_anchor(check) < period["end"] for check in task["recent"])
            try:
                result = self.send_tap(check_task, now, periodKey=period["key"])
            except dibs.DibsError as error:
                assert (error.reason, bool(period["pause"])) == ("not_due", True)  # noqa: PT017
            else:
                assert result["status"] == ("already_done" if is_done else "checked")

    @rule(age_ms=st.sampled_from([0, 3 * MINUTE_MS, 7 * HOUR_MS, 23 * HOUR_MS, 2 * DAY_MS, 9 * DAY_MS]))
    def log_a_dose_by_its_time(self, age_ms):
        self.backend.now += 1
        self.send_tap(log_check, self.backend.now - age_ms, at=self.backend.now - age_ms)

    @precondition(lambda self: any(entry["state"] == "missed" for entry in self.entries))
    @rule(position=st.integers(0, 99))
    def log_a_missed_period(self, position):
        missed = [entry for entry in self.entries if entry["state"] == "missed"]
        entry = missed[position % len(missed)]
        at = min(entry["period"]["end"] + MINUTE_MS, self.backend.now)
        result = self.send_tap(log_check, at, at=at, periodKey=entry["period"]["key"])
        assert (result["status"], result["check"]["period"]["end"]) == ("checked", entry["period"]["end"])

    @precondition(lambda self: self.recorded_tap_ids)
    @rule(position=st.integers(0, 99))
    def undo_a_tap_and_repeat_it(self, position):
        tap_id = self.recorded_tap_ids[position % len(self.recorded_tap_ids)]
        undo_check(self.family.kid, self.task_id, tap_id)
        self.dose_times.pop(tap_id, None)
        assert check_task(self.family.mum, self.task_id, tapId=tap_id)["status"] == "undone"

    @rule(schedule=SCHEDULES)
    def edit_the_schedule(self, schedule):
        self.freeze_ended_entries()
        self.family.mum.call("updateTask", taskId=self.task_id, schedule=schedule)

    @rule(time_zone=st.sampled_from(TIME_ZONES), day_start=st.sampled_from(["00:00", "04:00"]))
    def move_the_group(self, time_zone, day_start):
        self.freeze_ended_entries()
        self.family.dad.call("updateGroup", groupId=self.family.id, timeZone=time_zone, dayStartsAt=day_start)

    @rule(day_count=st.sampled_from([None, 2]))
    def pause_or_resume(self, day_count):
        self.freeze_ended_entries()
        until = f"{to_datetime(self.backend.now) + timedelta(day_count):%Y-%m-%d}" if day_count else ""
        self.family.dad.call("pauseTasks", groupId=self.family.id, taskIds=[self.task_id], until=until)

    @rule(duration_ms=st.sampled_from([5 * HOUR_MS, 13 * HOUR_MS, DAY_MS, 3 * DAY_MS]))
    def advance_the_clock(self, duration_ms):
        self.freeze_ended_entries()
        self.backend.now += duration_ms

    @invariant()
    def assert_history_and_stock_match_the_model(self):
        self.entries = entries = get_history(self.family, self.task_id, DATES)["entries"]
        doses = [(dose["tapId"], dose["at"]) for entry in entries for dose in entry["doses"]]
        assert sorted(doses) == sorted(self.dose_times.items())
        for earlier, later in pairwise(entry["period"] for entry in entries):
            assert earlier["start"] <= earlier["end"] <= later["start"]
        assert [entry for entry in self.frozen_entries if entry not in entries] == []
        self.frozen_entries = []
        task = self.backend.read_document(f"tasks/{self.task_id}")
        assert task["stock"]["count"] == INITIAL_STOCK - 0.5 * len(self.dose_times)
        checks = [entry["check"] for entry in entries if entry["check"]]
        expected_ids = {check["id"] for check in checks if get_anchor(check) >= task["recentFrom"]}
        assert expected_ids <= {check["id"] for check in task["recent"]} <= {check["id"] for check in checks}


def test_every_dose_is_in_the_history_once_and_ended_periods_never_change(dibs_emulators):
    # Shrinking against the emulator takes minutes.
    options = settings(max_examples=25, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(TaskMachine, settings=options)
