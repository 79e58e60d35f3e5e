"""Verifies that an open period gets a reminder when one is due, and at most one for each slot or day."""

from dataclasses import dataclass

from torture.checker.calendar import Period, has_calendar
from torture.checker.checks import CheckIndex
from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.checker.placement import PeriodOracle, PeriodOracles
from torture.history import Interval, Json

_RULE = Rule.NOTIFICATIONS


@dataclass(frozen=True)
class Reminder:
    period: Period
    window: Period  # the slot's period, or one day of a longer period
    due_at_ms: int


def verify_reminders(
    database: Database, findings: Findings, checks: CheckIndex, oracles: PeriodOracles
) -> None:
    # By task ID, period key and date.
    sent_changes: dict[tuple[str, str, str], Change] = {}
    for change in database.changes["announcements"]:
        event, request = change.after.get("notice", {}), change.request
        if change.before or event.get("kind") != "task_due":
            continue
        task_id, oracle = event["taskId"], oracles[event["taskId"]]
        key = (task_id, event["periodKey"], event["date"])
        findings.assert_rule(key not in sent_changes, _RULE, request, f"{key} got two reminders")
        sent_changes.setdefault(key, change)
        if not has_calendar(oracle.initial_task) or not oracle.is_unedited_during(request):
            continue
        task = database.timelines[f"tasks/{task_id}"].get_state_before(change.commit_index)
        reminder = _find_reminder(oracle, task, event["at"])
        is_due = (
            reminder
            and reminder.due_at_ms <= database.get_max_decision_time_ms(change)
            and database.get_min_time_ms(request.interval) < reminder.window.end
            and not checks.is_done_before(task_id, reminder.period, change.commit_index)
            and not oracle.must_be_paused(task, reminder.period, database.get_min_time_ms(request.interval))
        )
        findings.assert_rule(is_due, _RULE, request, f"{key} got a reminder that was not due")

    required_keys = set()
    for task_id, oracle in oracles.items():
        for run in database.history.reminder_runs:
            if reminder := _find_required_reminder(database, checks, task_id, oracle, run):
                required_keys.add(key := (task_id, reminder.period.key, reminder.window.key[:10]))
                is_sent = key in sent_changes and sent_changes[key].may_precede(run.end)
                findings.assert_rule(is_sent, _RULE, None, f"{key} had no reminder by {run.end.clock_ms}")
    findings.case_counts["reminders required"] = len(required_keys)


def _find_reminder(oracle: PeriodOracle, task: Json, instant: int) -> Reminder | None:
    calendar = oracle.calendar
    period, day = calendar.get_period_at(instant), calendar.get_local_day(instant)
    if period.is_scheduled and period.slot_time_ms:
        return Reminder(period, period, period.slot_time_ms)
    if period.is_scheduled and task["remindAt"]:
        return Reminder(period, calendar.get_day_period(day), calendar.get_instant(day, task["remindAt"]))
    return None


def _find_required_reminder(
    database: Database, checks: CheckIndex, task_id: str, oracle: PeriodOracle, run: Interval
) -> Reminder | None:
    """A reminder that was due throughout `run`, for a task with no gap, no pause and no edit."""
    task, min_time_ms = oracle.initial_task, database.get_min_time_ms(run)
    is_edited = any(edit.may_precede(run.end) for edit in [*oracle.timing_edits, *oracle.pause_edits])
    is_deleted = not all(database.timelines[f"groups/{task['groupId']}"].get_states_during(run))
    if is_edited or is_deleted or task["minGapMinutes"] != 0 or not has_calendar(task):
        return None
    reminder = _find_reminder(oracle, task, min_time_ms)
    if not reminder or database.get_max_time_ms(run) >= reminder.window.end:
        return None
    start_ms = reminder.due_at_ms - database.history.max_skew_ms
    created_at_ms = database.timelines[f"tasks/{task_id}"].changes[0].commit.interval.end.clock_ms
    is_due = created_at_ms < start_ms and reminder.due_at_ms <= min_time_ms
    return (
        reminder if is_due and not checks.may_be_done_since(task_id, reminder.period, start_ms, run) else None
    )
