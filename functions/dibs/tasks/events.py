"""The events of tasks, their push messages, and whether each is still true."""

from typing import Literal, NotRequired, get_args

from dibs.claims.state import ClaimState
from dibs.claims.transitions import ClaimEvent
from dibs.core.clock import DAY_MS
from dibs.firestore.transaction import Transaction
from dibs.runtime.events import Event, EventType, LocalizedText, enqueue_event
from dibs.schedules.occurrences import find_closing, get_anchor
from dibs.schedules.periods import contains_instant, is_paused_at, parse_key
from dibs.tasks.records import TASKS
from dibs.tasks.reminder_rules import Reminder, get_gap_end
from dibs.tasks.repository import LoadedTask, create_repository, parse_task
from dibs.tasks.rotation import get_assignee

type TaskEventKind = Literal["task_checked", "task_reopened", "possible_double", "task_due", "stock_low"]

_MESSAGES: dict[str, LocalizedText] = {
    "task_checked": {"en": "{who} did it · {time}", "ko": "{who} 했어요 · {time}"},
    "task_skipped": {"en": "{who} skipped it · {time}", "ko": "{who} 건너뛰었어요 · {time}"},
    "task_reopened": {
        "en": "{who} undid the check. It still needs doing.",
        "ko": "{who} 체크를 취소했어요. 아직 해야 해요.",
    },
    "check_undone": {"en": "{who} undid the check.", "ko": "{who} 체크를 취소했어요."},
    "possible_double": {
        "en": "It may have been done twice: {who} did it too · {time}",
        "ko": "두 번 했을 수 있어요. {who} 또 했어요 · {time}",
    },
    "too_close": {
        "en": "{who} did it very close to another time · {time}",
        "ko": "간격이 너무 짧아요. {who} 했어요 · {time}",
    },
    "task_due": {"en": "Nobody has done it yet.", "ko": "아직 아무도 안 했어요."},
    "turn_due": {"en": "It is your turn.", "ko": "내 차례예요."},
    "stock_low": {"en": "Running low: {count} left.", "ko": "얼마 안 남았어요. 남은 수량: {count}"},
}


class TaskEvent(Event):
    taskId: str
    tapId: NotRequired[str]
    skipped: NotRequired[bool]
    tooClose: NotRequired[bool]  # a `possible_double` by the minimum gap, not by a second tap in one period
    periodKey: NotRequired[str]
    date: NotRequired[str]  # the day on which the history shows the period
    notDue: NotRequired[bool]  # a `task_reopened` that leaves nothing to do
    assignee: NotRequired[str]  # on a `task_due` that only the assignee gets
    stockCount: NotRequired[float]


def enqueue_claim_event(
    transaction: Transaction, loaded: LoadedTask, event: ClaimEvent, uid: str, name: str
) -> None:
    """`uid` and `name` are those of the caller."""
    tap, check = event.tap, event.check
    key_date, slot = parse_key(check["period"]["key"])
    day = key_date if slot else loaded.state.version.days.get_date(get_anchor(check))
    kinds: dict[str, TaskEventKind] = {"checked": "task_checked", "reopened": "task_reopened"}
    by_name = name if event.kind == "reopened" else tap["byName"]
    task_event = _create_event(
        transaction, kinds.get(event.kind, "possible_double"), loaded, tap["at"], by_name
    )
    task_event |= {"periodKey": check["period"]["key"], "date": day.isoformat()}
    if event.kind == "reopened":
        task_event["notDue"] = not event.is_still_due
    else:
        task_event |= {"tapId": tap["tapId"], "skipped": tap["skipped"], "tooClose": tap["tooClose"]}
    is_alert = event.kind == "possible_double"
    task_event["urgent"] = is_alert and transaction.now - tap["at"] <= DAY_MS
    enqueue_event(transaction, task_event, excluded_uid=None if is_alert else uid)


def enqueue_reminder(transaction: Transaction, loaded: LoadedTask, reminder: Reminder) -> None:
    event = _create_event(transaction, "task_due", loaded, reminder.at, None)
    event |= {"urgent": loaded.task["urgent"], "periodKey": reminder.period["key"], "date": reminder.key[:10]}
    if reminder.recipient_uid:
        event["assignee"] = reminder.recipient_uid
    enqueue_event(transaction, event, recipient_uids=reminder.recipient_uid and [reminder.recipient_uid])


def enqueue_low_stock(transaction: Transaction, loaded: LoadedTask, count: float) -> None:
    event = _create_event(transaction, "stock_low", loaded, transaction.now, None)
    event["stockCount"] = count
    enqueue_event(transaction, event)


def _create_event(
    transaction: Transaction, kind: TaskEventKind, loaded: LoadedTask, at: int, by_name: str | None
) -> TaskEvent:
    subject, title = loaded.task.get("subject"), loaded.task["title"]
    return TaskEvent(
        kind=kind,
        groupId=loaded.task["groupId"],
        path=transaction.get_path(TASKS, loaded.id),
        taskId=loaded.id,
        title=f"{subject} · {title}" if subject else title,
        byName=by_name,
        at=at,
        urgent=False,
    )


def _get_message(event: TaskEvent) -> LocalizedText:
    match event:
        case {"kind": "task_checked", "skipped": True}:
            return _MESSAGES["task_skipped"]
        case {"kind": "task_reopened", "notDue": True}:
            return _MESSAGES["check_undone"]
        case {"kind": "task_due", "assignee": _}:
            return _MESSAGES["turn_due"]
        case {"kind": "stock_low"}:
            return _replace_text(_MESSAGES["stock_low"], "{count}", f"{max(event['stockCount'], 0):.10g}")
        case {"kind": "possible_double"}:
            message = _MESSAGES["too_close" if event.get("tooClose") else "possible_double"]
            return message if event.get("urgent") else _replace_text(message, "{time}", "{date} {time}")
        case _:
            return _MESSAGES[event["kind"]]


def _replace_text(message: LocalizedText, old: str, new: str) -> LocalizedText:
    return {language: text.replace(old, new) for language, text in message.items()}


def _is_event_current(transaction: Transaction, event: TaskEvent, uid: str) -> bool:
    if event["kind"] == "possible_double":
        act = create_repository(transaction, event["taskId"]).read_act(event["tapId"])
        # A duplicate is promoted when the dose that it repeated is undone.
        return act is not None and not act["undone"] and not act["promoted"]
    if (data := transaction.get_unguarded(event["path"])) is None:
        return False
    loaded, now = parse_task(event["taskId"], data), transaction.now
    state = loaded.state
    if event["kind"] == "stock_low":
        stock = loaded.task.get("stock")
        return stock is not None and stock["warnAt"] is not None and stock["count"] <= stock["warnAt"]
    if event["kind"] == "task_checked":
        is_standing = any(check["tapId"] == event.get("tapId") for check in state.recent)
        return is_standing and _is_recent(state, event["at"], now)
    if event.get("notDue"):
        return _is_recent(state, event["at"], now)

    periods = (
        [state.open_period] if state.open_period else state.version.iterate_periods(event["at"] - DAY_MS)
    )
    for period in periods:
        if period["start"] > now:
            break
        is_named = period["key"] == event["periodKey"] if "periodKey" in event else None
        if is_named or (is_named is None and contains_instant(period, event["at"])):
            is_open = period is state.open_period or not find_closing(state.recent, period)
            if event["kind"] == "task_reopened":
                is_relevant = now < period["end"] or _is_recent(state, event["at"], now)
            else:
                is_own_turn = "assignee" not in event or get_assignee(loaded.task, period) == uid
                is_relevant = get_gap_end(state) <= now < period["end"] and is_own_turn
            return is_open and is_relevant and not is_paused_at(period, now)
    return False


def _is_recent(state: ClaimState, at: int, now: int) -> bool:
    """Whether the period in which a tap was made is still running or, without one, a day has not passed."""
    period = next(state.version.iterate_periods(at), None)
    return now < (period["end"] if period and period["start"] <= at else at + DAY_MS)


EVENT_TYPES = [
    EventType(
        kind=kind,
        schema=TaskEvent,
        get_message=_get_message,
        is_current=_is_event_current,
        link_fields=("taskId",),
        collapses=kind not in {"possible_double", "stock_low"},
    )
    for kind in get_args(TaskEventKind.__value__)
]
