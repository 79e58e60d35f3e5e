"""The state transitions of an edit lock, as pure functions of a state, an editor and a time.

A holder is not guaranteed to know that they have lost the lock: they may be asleep or offline. So the lock
only prevents wasted work. The text is protected by `save_document`, which validates each save on arrival.

The servers' clocks are assumed to agree to well within the lock's TTL. Clients' clocks are never used.
"""

from dataclasses import dataclass, replace
from typing import Literal

MAX_WATCHERS = 200

# A document keeps its latest ended locks and saves, to recognise repeated requests.
_MAX_ENDED_LOCKS = 10
_MAX_RECENT_SAVES = 5

type ConflictReason = Literal["locked", "stale_version", "lock_lost"]
type LockEventKind = Literal["lock_free", "lock_wanted", "lock_taken"]


@dataclass(frozen=True, slots=True)
class Editor:
    """One edit session. Two tabs of one user are two editors."""

    uid: str
    lock_id: str | None


@dataclass(frozen=True, slots=True)
class Lock:
    editor: Editor
    display_name: str
    acquired_at: int
    renewed_at: int
    ttl_ms: int

    @property
    def expires_at(self) -> int:
        return self.renewed_at + self.ttl_ms


@dataclass(frozen=True, slots=True)
class SaveRecord:
    uid: str
    save_id: str
    version: int | None
    digest: str | None  # of the saved content


@dataclass(frozen=True, slots=True)
class EndedLock:
    editor: Editor
    was_released: bool  # False if it expired or was taken over, after which a `keep_lock` save may retake it


@dataclass(frozen=True, slots=True)
class LockState:
    ttl_ms: int
    lock: Lock | None = None  # may have expired
    version: int | None = None  # None in a collection without a version field
    watcher_uids: tuple[str, ...] = ()
    ended_locks: tuple[EndedLock, ...] = ()
    recent_saves: tuple[SaveRecord, ...] = ()

    def get_live_lock(self, now: int) -> Lock | None:
        return self.lock if self.lock and now <= self.lock.expires_at else None

    def is_held_by(self, editor: Editor) -> bool:
        """Whether the editor's lock is on the document, even if it has expired."""
        return self.lock is not None and self.lock.editor == editor

    def find_ended_lock(self, editor: Editor) -> EndedLock | None:
        return next((ended_lock for ended_lock in self.ended_locks if ended_lock.editor == editor), None)

    def blocks_editor(self, editor: Editor, now: int) -> bool:
        return self.get_live_lock(now) is not None and not self.is_held_by(editor)


@dataclass(frozen=True, slots=True)
class TransitionEvent:
    kind: LockEventKind
    recipient_uids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Transition[Outcome]:
    outcome: Outcome
    state: LockState
    events: tuple[TransitionEvent, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SaveRequest:
    editor: Editor
    display_name: str
    save_id: str
    digest: str
    base_version: int | None
    has_changed_base: bool  # a saved field was changed by a write that did not increment the version
    keep_lock: bool
    requires_lock: bool


@dataclass(frozen=True, slots=True)
class SaveOutcome:
    record: SaveRecord
    is_repeat: bool


def acquire_lock(
    state: LockState,
    editor: Editor,
    display_name: str,
    now: int,
    *,
    take_over: int | None,
    may_displace: bool,
) -> Transition[Literal["acquired", "held", "ended"]]:
    """`take_over` is the `acquired_at` of the live lock to displace."""
    live_lock = state.get_live_lock(now)
    if live_lock and live_lock.editor == editor:
        return Transition("acquired", state)
    if state.find_ended_lock(editor) and not state.is_held_by(editor):
        # A delayed or repeated request of an edit that is over. Nobody would release this lock.
        return Transition("held" if live_lock else "ended", state)
    if live_lock and not (
        take_over == live_lock.acquired_at and (may_displace or live_lock.editor.uid == editor.uid)
    ):
        return Transition("held", state)
    return Transition("acquired", *_grant_lock(state, editor, display_name, now))


def renew_lock(state: LockState, editor: Editor, now: int) -> Transition[Literal["renewed", "lost"]]:
    if state.lock and state.is_held_by(editor):
        return Transition("renewed", *_grant_lock(state, editor, state.lock.display_name, now))
    return Transition("lost", state)


def save_document(
    state: LockState, request: SaveRequest, now: int
) -> Transition[SaveOutcome | ConflictReason | Literal["save_id_reused"]]:
    editor = request.editor
    for record in state.recent_saves:
        if (record.uid, record.save_id) == (editor.uid, request.save_id):
            # A format 1 record has no digest, and matches any content.
            is_same_save = record.digest in {None, request.digest}
            return Transition(
                SaveOutcome(record, is_repeat=True) if is_same_save else "save_id_reused", state
            )
    if state.blocks_editor(editor, now):
        return Transition("locked", state)
    # Without a version, only an uninterrupted lock proves that nobody else has saved.
    if (request.requires_lock or state.version is None) and not state.is_held_by(editor):
        return Transition("lock_lost", state)
    if request.has_changed_base or state.version not in {None, request.base_version}:
        return Transition("stale_version", state)
    version = None if state.version is None else state.version + 1
    record = SaveRecord(editor.uid, request.save_id, version, request.digest)
    state = replace(state, version=version, recent_saves=(record, *state.recent_saves)[:_MAX_RECENT_SAVES])
    outcome = SaveOutcome(record, is_repeat=False)
    ended_lock = state.find_ended_lock(editor)
    if request.keep_lock and not (ended_lock and ended_lock.was_released):
        return Transition(outcome, *_grant_lock(state, editor, request.display_name, now))
    return Transition(outcome, *_clear_lock(_record_ended_lock(state, editor, was_released=True)))


def release_lock(state: LockState, editor: Editor) -> Transition[Editor | None]:
    """The outcome is the editor whose lock was released. A `lock_id` of None matches any lock of the user."""
    holder = state.lock.editor if state.lock else None
    if holder and holder.uid == editor.uid and editor.lock_id in {None, holder.lock_id}:
        return force_release_lock(state)
    if editor.lock_id is None:
        return Transition(None, state)
    # The release may have overtaken its own acquire or `keep_lock` save, which must then take no lock.
    return Transition(None, _record_ended_lock(state, editor, was_released=True))


def force_release_lock(state: LockState) -> Transition[Editor | None]:
    if state.lock is None:
        return Transition(None, state)
    holder = state.lock.editor
    return Transition(holder, *_clear_lock(_record_ended_lock(state, holder, was_released=True)))


def watch_lock(
    state: LockState, uid: str, now: int
) -> Transition[Literal["added", "already_watching", "too_many_watchers", "free"]]:
    live_lock = state.get_live_lock(now)
    if live_lock is None:
        return Transition("free", state)
    if uid in state.watcher_uids:
        return Transition("already_watching", state)
    if len(state.watcher_uids) >= MAX_WATCHERS:
        return Transition("too_many_watchers", state)
    holder_uid = live_lock.editor.uid
    events = () if uid == holder_uid else (TransitionEvent("lock_wanted", (holder_uid,)),)
    return Transition("added", replace(state, watcher_uids=(*state.watcher_uids, uid)), events)


def unwatch_lock(state: LockState, uid: str) -> Transition[None]:
    return Transition(None, _remove_watcher(state, uid))


def clear_expired_lock(state: LockState, now: int) -> Transition[Editor | None]:
    """The outcome is the editor whose lock was cleared."""
    if state.lock is None or state.get_live_lock(now):
        return Transition(None, state)
    return Transition(state.lock.editor, *_clear_lock(state))


def _grant_lock(
    state: LockState, editor: Editor, display_name: str, now: int
) -> tuple[LockState, tuple[TransitionEvent, ...]]:
    previous = state.lock
    if previous and previous.editor == editor:
        renewed_lock = replace(previous, renewed_at=max(now, previous.renewed_at), ttl_ms=state.ttl_ms)
        return replace(state, lock=renewed_lock), ()
    if previous:
        state = _record_ended_lock(state, previous.editor, was_released=False)
    # A takeover identifies a lock by `acquired_at`, so successive locks differ in it even under clock skew.
    acquired_at = max(now, previous.acquired_at + 1) if previous else now
    lock = Lock(editor, display_name, acquired_at, now, state.ttl_ms)
    state = replace(_remove_watcher(state, editor.uid), lock=lock)
    if previous and previous.editor.uid != editor.uid:
        return state, (TransitionEvent("lock_taken", (previous.editor.uid,)),)
    return state, ()


def _clear_lock(state: LockState) -> tuple[LockState, tuple[TransitionEvent, ...]]:
    events = (TransitionEvent("lock_free", state.watcher_uids),) if state.lock and state.watcher_uids else ()
    if state.lock:
        state = _record_ended_lock(state, state.lock.editor, was_released=False)
    return replace(state, lock=None, watcher_uids=()), events


def _record_ended_lock(state: LockState, editor: Editor, *, was_released: bool) -> LockState:
    existing = state.find_ended_lock(editor)
    if existing and (existing.was_released or not was_released):
        return state
    others = (ended_lock for ended_lock in state.ended_locks if ended_lock is not existing)
    return replace(state, ended_locks=(EndedLock(editor, was_released), *others)[:_MAX_ENDED_LOCKS])


def _remove_watcher(state: LockState, uid: str) -> LockState:
    return replace(state, watcher_uids=tuple(other for other in state.watcher_uids if other != uid))
