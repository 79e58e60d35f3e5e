"""When a task's next reminder is due, as a pure function of the task and the time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from dibs.claims.state import ClaimState
from dibs.core.clock import HOUR_MS, MINUTE_MS
from dibs.core.local_days import ONE_DAY
from dibs.schedules.occurrences import find_closing, list_dose_times
from dibs.schedules.periods import clamp_instant, is_paused_at
from dibs.schedules.records import DuePeriod
from dibs.schedules.versions import VersionedSchedule
from dibs.tasks.records import Task
from dibs.tasks.rotation import get_assignee

RUN_INTERVAL_MINUTES = 5
ESCALATION_DELAY_MS = 30 * MINUTE_MS
# A task that is created or changed up to this long after a reminder's time still gets that reminder.
_GRACE_PERIOD_MS = HOUR_MS
# No reminder is planned this close to the end of its day or slot, where it could fall between two runs.
_END_MARGIN_MS = RUN_INTERVAL_MINUTES * MINUTE_MS


@dataclass(frozen=True, slots=True)
class Reminder:
    at: int
    key: str  # starts with the date. Each key is sent once, however the task is edited
    period: DuePeriod
    expires_at: int
    recipient_uid: str | None = None  # None is the whole group


def find_next_reminder(task: Task, state: ClaimState, now: int) -> Reminder | None:
    """The earliest reminder that is still pending. One whose day or slot has passed is not."""
    if not state.version.kind.remind_at and "slots" not in state.version.kind.schedule:
        return None
    gap_end = get_gap_end(state)
    # A planned reminder that the runs have missed stays pending, however late.
    earliest_send_time = min(now - _GRACE_PERIOD_MS, task["nextReminderAt"] or now)
    for planned in _iterate_unpaused_reminders(state, max(now, gap_end), now):
        reminders = [replace(planned, at=max(planned.at, gap_end))]
        if assignee := get_assignee(task, planned.period):
            first = replace(reminders[0], recipient_uid=assignee)
            escalation_at = max(
                first.at, min(first.at + ESCALATION_DELAY_MS, first.expires_at - _END_MARGIN_MS)
            )
            reminders = [first, replace(planned, at=escalation_at, key=f"{planned.key}+all")]
        for reminder in reminders:
            if reminder.at >= earliest_send_time and reminder.key not in task["remindedFor"]:
                return reminder
    return None


def get_gap_end(state: ClaimState) -> int:
    """The instant from which a dose is no longer too close to the latest one."""
    return max(list_dose_times(state.recent), default=0) + state.min_gap_ms if state.min_gap_ms else 0


def add_reminder_key(task: Task, sent: Reminder) -> list[str]:
    """`remindedFor` after `sent`. No edit can make a reminder from before yesterday due again."""
    yesterday = (date.fromisoformat(sent.key[:10]) - ONE_DAY).isoformat()
    return [*(key for key in task["remindedFor"] if key >= yesterday), sent.key]


def _iterate_unpaused_reminders(state: ClaimState, earliest: int, now: int) -> Iterator[Reminder]:
    """Skips a pause in one step, because it can last for centuries."""
    version = state.version

    def is_paused(reminder: Reminder) -> bool:
        instant = max(reminder.at, now)
        return (
            is_paused_at(reminder.period, instant)
            if reminder.period["slot"]
            else version.is_paused_at(instant)
        )

    for reminder in _iterate_reminders(state, earliest):
        if not is_paused(reminder):
            yield reminder
        elif version.pause:
            resumed = _iterate_reminders(state, max(earliest, version.pause["end"] - 12 * HOUR_MS))
            yield from (later for later in resumed if later.at > reminder.at and not is_paused(later))
            return


def _iterate_reminders(state: ClaimState, earliest: int) -> Iterator[Reminder]:
    version = state.version
    end_date = version.kind.schedule.get("endDate", "9999")
    for period in [state.open_period] if state.open_period else version.iterate_periods(earliest):
        if period is state.open_period or not find_closing(state.recent, period):
            for reminder in _plan_reminders(version, period, earliest):
                if reminder.key[:10] > end_date:
                    return
                yield reminder


def _plan_reminders(version: VersionedSchedule, period: DuePeriod, earliest: int) -> Iterator[Reminder]:
    if period["slot"]:
        at = clamp_instant(min(period["dueAt"], period["end"] - _END_MARGIN_MS), period)
        yield Reminder(at, period["key"], period, period["end"])
    elif remind_at := version.kind.remind_at:
        days = version.days
        day = days.get_date(max(earliest, period["start"]))
        while days.get_start(day) < period["end"]:
            expires_at = min(days.get_end(day), period["end"])
            at = min(days.get_instant(day, remind_at), days.get_end(day) - _END_MARGIN_MS)
            # After an edit, a period can start or end in the middle of a day.
            if at < expires_at:
                yield Reminder(max(at, period["start"]), day.isoformat(), period, expires_at)
            day += ONE_DAY
