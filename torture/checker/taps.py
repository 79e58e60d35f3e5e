"""Verifies that each tap is recorded once and in the right period, and stays until its own undo."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from torture.checker.calendar import Period, has_calendar
from torture.checker.checks import CheckIndex, get_tap_times, list_dose_times
from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.checker.placement import PeriodOracle, PeriodOracles, exceeds_dose_limits
from torture.history import MINUTE_MS, Request

TAP_FUNCTIONS = ("checkTask", "logCheck")

_LATE_TAP_AGE_MS = 2 * MINUTE_MS

type TapKey = tuple[str, str]  # `taskId` and `tapId`


@dataclass
class TapLifecycles:
    """The change that recorded each tap, and the change that removed it."""

    recorded: dict[TapKey, Change] = field(default_factory=dict)
    removed: dict[TapKey, Change] = field(default_factory=dict)


def get_tap_key(request: Request) -> TapKey:
    return request.arguments.get("taskId", ""), request.arguments.get("tapId", "")


def is_duplicate_dose(request: Request, arrived_at_ms: int) -> bool:
    """Whether a losing tap must be kept in `alsoBy`."""
    arguments = request.arguments
    missed_winner = arguments.get("offline", arrived_at_ms - arguments["tappedAt"] > _LATE_TAP_AGE_MS)
    return not arguments.get("skip") and bool(missed_winner or arguments.get("doneAnyway"))


def is_new_winner(change: Change) -> bool:
    """Whether the change creates a check, or replaces a skip with a dose."""
    return bool(change.after) and change.after["tapId"] not in get_tap_times(change.before)


class TapVerifier:
    def __init__(
        self, database: Database, findings: Findings, checks: CheckIndex, oracles: PeriodOracles
    ) -> None:
        self._database = database
        self._findings = findings
        self._checks = checks
        self._oracles = oracles

    def verify_changes(self) -> TapLifecycles:
        lifecycles = TapLifecycles()
        for change in self._database.changes["checks"]:
            self._verify_change(change, lifecycles)
        for task_id, oracle in self._oracles.items():
            if "anchor" in oracle.initial_task["schedule"]:
                self._verify_open_periods(task_id, oracle)
        return lifecycles

    def _verify_change(self, change: Change, lifecycles: TapLifecycles) -> None:
        findings, request, task_id = self._findings, change.request, (change.before or change.after)["taskId"]
        before, after = get_tap_times(change.before), get_tap_times(change.after)
        for tap_id in after.keys() - before.keys():
            key = (task_id, tap_id)
            is_requested = request.function in TAP_FUNCTIONS and get_tap_key(request) == key
            findings.assert_rule(is_requested, Rule.TAPS, request, f"it recorded another tap, {tap_id}")
            rule = Rule.UNDO if key in lifecycles.removed else Rule.IDEMPOTENCY
            findings.assert_rule(key not in lifecycles.recorded, rule, request, "the tap was recorded twice")
            lifecycles.recorded.setdefault(key, change)
            if is_requested:
                self._verify_recorded_tap(change, after[tap_id])
        for tap_id in before.keys() - after.keys():
            is_undo = request.function == "undoCheck" and get_tap_key(request) == (task_id, tap_id)
            replaces_skip = (
                is_new_winner(change) and not list_dose_times([change.before]) and not change.after["skipped"]
            )
            findings.assert_rule(
                is_undo or replaces_skip, Rule.TAPS, request, f"it removed another tap, {tap_id}"
            )
            lifecycles.removed.setdefault((task_id, tap_id), change)
            findings.case_counts["skips replaced by a dose" if replaces_skip else "taps undone"] += 1
        is_unchanged = all(before[tap_id] == after[tap_id] for tap_id in before.keys() & after.keys())
        findings.assert_rule(is_unchanged, Rule.TAPS, request, "it changed the time of a tap")
        if before and after and not is_new_winner(change) and change.before["tapId"] != change.after["tapId"]:
            findings.case_counts["taps promoted by an undo"] += 1
            is_earliest = change.before["tapId"] not in after and change.after["checkedAt"] == min(
                after.values()
            )
            findings.assert_rule(is_earliest, Rule.ONE_CHECK, request, "the promoted tap is not the earliest")

    def _verify_recorded_tap(self, change: Change, at: int) -> None:
        database, findings, request = self._database, self._findings, change.request
        task_id, tapped_at = request.arguments["taskId"], request.arguments["tappedAt"]
        min_time_ms, max_time_ms = (
            database.get_min_time_ms(request.interval),
            database.get_max_decision_time_ms(change),
        )
        is_tap_time = min(tapped_at, min_time_ms) <= at <= min(tapped_at, max_time_ms)
        findings.assert_rule(is_tap_time, Rule.TAPS, request, f"its recorded time is {at}")
        is_winner, oracle = is_new_winner(change), self._oracles[task_id]
        findings.case_counts["checks created" if is_winner else "taps kept in alsoBy"] += 1
        if not is_winner:
            is_valid = is_duplicate_dose(request, max_time_ms) and list_dose_times([change.before])
            findings.assert_rule(is_valid, Rule.TAPS, request, "it is in alsoBy, but is not a second dose")
        if has_calendar(oracle.initial_task):
            self._verify_period(change, oracle, at)
            return
        other_checks = self._checks.get_checks_before(task_id, change.commit_index)
        if oracle.initial_task["schedule"]["repeat"] == "as_needed":
            findings.case_counts["as_needed taps recorded"] += 1
            is_allowed = not exceeds_dose_limits(oracle.initial_task, list_dose_times(other_checks), at)
            findings.assert_rule(
                is_winner == is_allowed, Rule.ONE_CHECK, request, "it contradicts the gap or maxPerDay"
            )
        elif (
            not change.before and "periodKey" not in request.arguments and oracle.is_unedited_during(request)
        ):
            is_early = any(
                check["checkedAt"] <= at < _get_next_start(oracle, check["checkedAt"])
                for check in other_checks
            )
            findings.assert_rule(
                not is_early, Rule.ONE_CHECK, request, "it won before the next period started"
            )

    def _verify_period(self, change: Change, oracle: PeriodOracle, at: int) -> None:
        findings, request, rule = self._findings, change.request, Rule.ONE_CHECK
        task_id, stored = request.arguments["taskId"], Period.parse_json(change.after["period"])
        if not change.before:
            is_done = self._checks.is_done_before(task_id, stored, change.commit_index)
            findings.assert_rule(not is_done, rule, request, f"{stored.key} already had a check")
        if is_new_winner(change):
            is_own_period = "periodKey" in request.arguments or at in stored
            findings.assert_rule(
                is_own_period, Rule.ENDED_PERIODS, request, f"it closed {stored} without naming it"
            )
            findings.assert_rule(
                stored.is_scheduled or request.function == "logCheck",
                rule,
                request,
                "it is extra, but not logged",
            )
        if (period := oracle.find_period(request, at)) is None:
            return
        findings.case_counts[
            "named periods verified" if "periodKey" in request.arguments else "unnamed periods verified"
        ] += 1
        is_expected = (stored.key.partition("_")[0], stored.start, stored.end) == (
            period.key,
            period.start,
            period.end,
        )
        findings.assert_rule(is_expected, rule, request, f"its period is {stored}, not {period}")
        findings.assert_rule(
            oracle.is_in_range(request, period, at), rule, request, "periodKey is not adjacent"
        )
        task = self._database.timelines[f"tasks/{task_id}"].get_state_before(change.commit_index)
        if request.function == "logCheck" and not is_new_winner(change):
            return
        if request.function == "checkTask" or stored.is_scheduled:
            is_due = period.is_scheduled and not oracle.must_be_paused(task, period, at)
            findings.assert_rule(is_due, rule, request, "it was accepted on a day off or in a pause")
        else:
            findings.case_counts["extra checks"] += 1
            is_extra = not period.is_scheduled or oracle.may_be_paused(period, at)
            findings.assert_rule(is_extra, rule, request, "it is extra, although its period is scheduled")

    def _verify_open_periods(self, task_id: str, oracle: PeriodOracle) -> None:
        """With `anchor: "completion"`, the open period follows from the latest standing check."""
        first_start = oracle.calendar.get_instant(
            date.fromisoformat(oracle.initial_task["schedule"]["startDate"])
        )
        for change in self._database.timelines[f"tasks/{task_id}"].changes:
            if change.after and oracle.is_unedited_during(change.request):
                checks = self._checks.get_checks_before(task_id, change.commit_index + 1)
                expected = max(
                    (_get_next_start(oracle, check["checkedAt"]) for check in checks), default=first_start
                )
                actual = change.after["openPeriod"]["start"]
                self._findings.assert_rule(
                    actual == expected,
                    Rule.ONE_CHECK,
                    change.request,
                    f"the open period starts at {actual}, not {expected}",
                )
                self._findings.case_counts["open periods verified"] += 1


def _get_next_start(oracle: PeriodOracle, checked_at: int) -> int:
    calendar = oracle.calendar
    return calendar.get_instant(calendar.get_local_day(checked_at) + timedelta(calendar.schedule["every"]))
