"""Instants are integer epoch milliseconds. Firestore Timestamps are converted when read or written."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

type Clock = Callable[[], int]

MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS

RECORD_RETENTION_MS = 30 * DAY_MS

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def get_system_time_ms() -> int:
    """The only place where Dibs reads the wall clock."""
    return time.time_ns() // 1_000_000


def to_datetime(epoch_ms: int) -> datetime:
    return _EPOCH + epoch_ms * _MILLISECOND


def to_epoch_ms(value: datetime) -> int:
    return (value - _EPOCH) // _MILLISECOND


def get_expiry_time(created_at: int) -> datetime:
    """The `expiresAt` of a temporary record, after which Firestore's TTL policy deletes it."""
    return to_datetime(created_at + RECORD_RETENTION_MS)
