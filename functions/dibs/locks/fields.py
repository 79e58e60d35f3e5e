"""Converts between a `LockState` and the fields on its document. Missing fields mean that it is free."""

from datetime import datetime

from dibs.core.clock import to_datetime, to_epoch_ms
from dibs.core.field_types import MAX_SAFE_INTEGER
from dibs.firestore.codec import Fields
from dibs.firestore.snapshot import DocumentData
from dibs.locks.config import LOCK_TTL_MS, LockConfig
from dibs.locks.transitions import Editor, EndedLock, Lock, LockState, SaveRecord

# The fields that a client needs to display the lock.
PUBLIC_LOCK_FIELDS = (
    "editingBy",
    "editingByName",
    "editingAt",
    "editingSince",
    "editingLockId",
    "editingWatchers",
    "editingTtlMs",
)
LOCK_FIELDS = (*PUBLIC_LOCK_FIELDS, "editingFinished", "editingSaves")


def parse_lock_state(data: DocumentData, config: LockConfig) -> LockState:
    lock = None
    if data.get("editingBy"):
        # A lock that the host app wrote itself may lack `editingAt`, `editingSince` and `editingLockId`.
        renewed_at = _parse_instant(data.get("editingAt")) or 0
        lock = Lock(
            Editor(data["editingBy"], data.get("editingLockId")),
            display_name=data.get("editingByName") or "",
            acquired_at=_parse_instant(data.get("editingSince")) or renewed_at,
            renewed_at=renewed_at,
            ttl_ms=data.get("editingTtlMs") or config.ttl_ms,
        )
    return LockState(
        config.ttl_ms,
        lock,
        version=(parse_version(data.get(config.version_field)) or 0) if config.version_field else None,
        watcher_uids=tuple(data.get("editingWatchers") or ()),
        ended_locks=tuple(
            EndedLock(Editor(entry["uid"], entry["lockId"]), entry.get("released", False))
            for entry in data.get("editingFinished") or ()
        ),
        recent_saves=tuple(
            SaveRecord(save["uid"], save["saveId"], save["version"], save.get("digest"))
            for save in data.get("editingSaves") or ()
        ),
    )


def serialize_lock(lock: Lock | None) -> Fields:
    return {
        "editingBy": lock and lock.editor.uid,
        "editingLockId": lock and lock.editor.lock_id,
        "editingByName": lock and lock.display_name,
        "editingAt": lock and to_datetime(lock.renewed_at),
        "editingSince": lock and to_datetime(lock.acquired_at),
    }


def serialize_changes(before: LockState, after: LockState, config: LockConfig) -> Fields:
    fields = serialize_lock(after.lock) if after.lock != before.lock else {}
    # Clients and security rules read the TTL from the document, and assume the default if it is absent.
    if fields and any(lock and lock.ttl_ms != LOCK_TTL_MS for lock in (before.lock, after.lock)):
        fields["editingTtlMs"] = after.lock and after.lock.ttl_ms
    if after.watcher_uids != before.watcher_uids:
        fields["editingWatchers"] = list(after.watcher_uids)
    if after.ended_locks != before.ended_locks:
        fields["editingFinished"] = [
            {"uid": ended.editor.uid, "lockId": ended.editor.lock_id, "released": ended.was_released}
            for ended in after.ended_locks
        ]
    if after.recent_saves != before.recent_saves:
        fields["editingSaves"] = [
            {"uid": save.uid, "saveId": save.save_id, "version": save.version, "digest": save.digest}
            for save in after.recent_saves
        ]
    if config.version_field and after.version != before.version:
        fields[config.version_field] = after.version
    return fields


def parse_version(value: object) -> int | None:
    """A missing version is 0. Returns None for a value that is not a non-negative integer."""
    if value is None:
        return 0
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if 0 <= value < MAX_SAFE_INTEGER and value % 1 == 0 else None


def _parse_instant(value: object) -> int | None:
    """Host apps store a time as a Timestamp or as `Date.now()`."""
    if isinstance(value, datetime):
        return to_epoch_ms(value)
    return int(value) if isinstance(value, int | float) else None
