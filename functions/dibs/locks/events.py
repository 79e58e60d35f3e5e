"""The events of locks, and their push messages."""

from collections.abc import Callable

from dibs.firestore.transaction import Transaction
from dibs.locks.transitions import LockEventKind, LockState
from dibs.runtime.events import Event, EventType, LocalizedText

_MESSAGES: dict[LockEventKind, LocalizedText] = {
    "lock_free": {"en": "You can edit it now.", "ko": "이제 편집할 수 있어요."},
    "lock_wanted": {"en": "{who} is waiting to edit.", "ko": "{who} 편집을 기다리고 있어요."},
    "lock_taken": {"en": "{who} took over editing.", "ko": "{who} 편집을 가져갔어요."},
}


class LockEvent(Event):
    docId: str


def create_event_types(is_current: Callable[[Transaction, LockEvent, str], bool]) -> list[EventType]:
    return [
        EventType(
            kind=kind,
            schema=LockEvent,
            get_message=lambda event: _MESSAGES[event["kind"]],
            is_current=is_current,
            link_fields=("docId",),
        )
        for kind in _MESSAGES
    ]


def is_lock_event_current(kind: str, state: LockState, recipient_uid: str, now: int) -> bool:
    lock = state.get_live_lock(now)
    is_holder = lock is not None and lock.editor.uid == recipient_uid
    if kind == "lock_wanted":
        return is_holder and bool(state.watcher_uids)
    return lock is None if kind == "lock_free" else not is_holder
