"""The periods around now, with all that a client needs to show them without a calendar of its own."""

from collections.abc import Iterable
from itertools import islice, zip_longest

from dibs.claims.models import HistoryPeriod
from dibs.claims.records import AgendaPeriod, to_agenda_period
from dibs.core.clock import DAY_MS, MINUTE_MS
from dibs.core.local_days import LocalDays
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.membership import get_local_days, require_group
from dibs.runtime.context import RequestContext
from dibs.schedules.arguments import DEFAULT_START_DATE
from dibs.schedules.kinds import create_kind
from dibs.schedules.kinds.base import DEFAULT_DUE_OFFSET_MS
from dibs.schedules.occurrences import find_closing
from dibs.schedules.periods import get_finite_end, is_paused_at, to_stored_period
from dibs.schedules.records import DuePeriod, Schedule
from dibs.schedules.versions import VersionedSchedule
from dibs.tasks import models
from dibs.tasks.records import TASKS
from dibs.tasks.repository import LoadedTask, parse_task
from dibs.tasks.rotation import get_assignee

# With at most 16 past periods for each task, this keeps a reply under 4 MB.
MAX_AGENDA_PERIODS = 6_000
_MAX_FORECAST_PERIODS = 400


def preview_schedule(context: RequestContext, arguments: models.PreviewSchedule) -> models.PreviewResult:
    """The first `count` periods that end after `at`, whose day stands for today."""
    at = context.store.get_time_ms() if arguments.at is None else arguments.at
    days = LocalDays(arguments.time_zone, arguments.day_starts_at or "00:00")
    schedule = arguments.schedule.resolve_defaults(days.get_date(at))
    version = VersionedSchedule(
        {
            "schedule": schedule,
            "timeZone": days.time_zone,
            "dayStartsAt": days.starts_at,
            "pausedUntil": None,
            "pausedSince": at,
            "timingSince": at,
        },
        created_at=at,
    )
    open_period = version.get_open_period((), 0)
    periods = [open_period] if open_period else islice(version.iterate_periods(at), arguments.count)
    return {
        "periods": [
            HistoryPeriod(key=period["key"], start=period["start"], end=get_finite_end(period))
            for period in periods
        ],
        "defaultGapMinutes": version.get_min_gap_ms(None) // MINUTE_MS,
    }


def get_agenda(context: RequestContext, arguments: models.GetAgenda) -> models.AgendaResult:
    """The periods of each task, or of `taskIds`, from the last that ended to past the next `days` days."""

    def read_agenda(transaction: Transaction) -> models.AgendaResult:
        group, now = require_group(transaction, context.uid, arguments.group_id), transaction.now
        selected_ids = set(group["taskIds"] if arguments.task_ids is None else arguments.task_ids)
        paths = {
            task_id: transaction.get_path(TASKS, task_id)
            for task_id in group["taskIds"]
            if task_id in selected_ids
        }
        transaction.prefetch_documents(*paths.values())
        horizon = now + arguments.days * DAY_MS
        max_period_count = MAX_AGENDA_PERIODS // (len(paths) or 1)
        every_day = Schedule(repeat="daily", every=1, startDate=DEFAULT_START_DATE.isoformat())
        days = _take_periods(create_kind(every_day, get_local_days(group)).iterate_periods(now), horizon)
        return {
            "days": list(map(to_stored_period, days)),
            "tasks": [
                create_task_agenda(parse_task(task_id, data), now, horizon, max_period_count)
                for task_id, path in paths.items()
                if (data := transaction.get_unguarded(path))
            ],
        }

    return run_transaction(context.store, read_agenda)


def create_task_agenda(
    loaded: LoadedTask, now: int, horizon: int, max_period_count: int
) -> models.TaskAgenda:
    state, version = loaded.state, loaded.state.version
    past_periods = [
        period
        for period in version.list_past_periods(now)
        # Format 1 kept only four checks, so `recent` can lack the check of an earlier slot.
        if "retired" not in period
        and (period["start"] >= state.recent_from or find_closing(state.recent, period))
    ]
    upcoming = version.iterate_periods(now)
    periods = _take_periods(islice(upcoming, max_period_count), horizon)
    successor = next(upcoming, None)
    all_periods = [*past_periods, *periods]

    def describe_period(period: DuePeriod, next_period: DuePeriod | None) -> AgendaPeriod:
        late_until = next_period["dueAt"] if next_period else period["end"] + DEFAULT_DUE_OFFSET_MS
        return {**to_agenda_period(period, late_until), "assignee": get_assignee(loaded.task, period)}

    described = [
        describe_period(period, next_period)
        for period, next_period in zip_longest(all_periods, all_periods[1:], fillvalue=successor)
        if period
    ]
    active_interval = version.kind.get_active_interval()
    return {
        "taskId": loaded.id,
        "agendaId": loaded.task.get("agendaId", ""),
        "timingSince": loaded.task["timingSince"],
        "pastPeriods": described[: len(past_periods)],
        "periods": described[len(past_periods) :],
        "validUntil": periods[-1]["start"] if successor else None,
        "minGapMs": state.min_gap_ms,
        "pause": version.pause
        if version.pause and version.pause["end"] > max(now, version.pause["start"])
        else None,
        "resumesAt": version.pause["end"] if version.pause else None,
        "activeFrom": active_interval["start"],
        "activeUntil": get_finite_end(active_interval),
        "runsOutOn": _forecast_depletion(loaded, now),
    }


def _take_periods(periods: Iterable[DuePeriod], horizon: int) -> list[DuePeriod]:
    """Up to and including the first period that starts after `horizon`."""
    taken = []
    for period in periods:
        taken.append(period)
        if period["start"] > horizon:
            break
    return taken


def _forecast_depletion(loaded: LoadedTask, now: int) -> str | None:
    if not (stock := loaded.task.get("stock")):
        return None
    # The epsilon keeps a quotient such as 0.3 / 0.1 from rounding down.
    dose_count = max(0, int(stock["count"] / stock["perCheck"] + 1e-9))
    if dose_count >= _MAX_FORECAST_PERIODS:
        return None
    open_periods = (
        period
        for period in islice(loaded.state.version.iterate_periods(now), _MAX_FORECAST_PERIODS)
        if not is_paused_at(period, max(now, period["dueAt"]))
        and not find_closing(loaded.state.recent, period)
    )
    return next((period["date"] for period in islice(open_periods, dose_count, None)), None)
