"""Interval arithmetic, and the format of period keys."""

import re
from collections.abc import Container
from datetime import date
from itertools import count

from dibs.schedules.records import UNBOUNDED, DuePeriod, Interval, Period

# The first date, then the slot if there is one, then a suffix if that key was taken.
KEY_PATTERN = r"(\d{4}-\d\d-\d\d)(?:T([01]\d|2[0-3])([0-5]\d))?(?:_\d{1,6}){0,3}"


def contains_instant(interval: Interval, instant: int) -> bool:
    return interval["start"] <= instant < interval["end"]


def clamp_instant(instant: int, interval: Interval) -> int:
    return min(max(instant, interval["start"]), interval["end"] - 1)


def intersect_intervals(first: Interval, second: Interval) -> Interval | None:
    start, end = max(first["start"], second["start"]), min(first["end"], second["end"])
    return {"start": start, "end": end} if start < end else None


def get_finite_end(interval: Interval) -> int | None:
    return None if interval["end"] == UNBOUNDED else interval["end"]


def is_paused_at(period: DuePeriod, instant: int) -> bool:
    """Whether a tap for `period`, made at `instant`, falls in a pause."""
    return period["pause"] is not None and contains_instant(period["pause"], clamp_instant(instant, period))


def to_stored_period(period: DuePeriod) -> Period:
    return {"key": period["key"], "start": period["start"], "end": period["end"]}


def format_key(day: date, slot: str | None = None) -> str:
    return f"{day}T{slot.replace(':', '')}" if slot else day.isoformat()


def parse_key(key: str) -> tuple[date, str | None]:
    """The key's date and slot. Raises `ValueError` if it is malformed."""
    if (match := re.fullmatch(KEY_PATTERN, key, re.ASCII)) is None:
        raise ValueError("must be a period's key, such as 2027-01-04 or 2027-01-04T1900")
    return date.fromisoformat(match[1]), f"{match[2]}:{match[3]}" if match[2] else None


def find_unused_key(key: str, used_keys: Container[str]) -> str:
    """`key`, or else the first of `key_2`, `key_3` and so on that is not in `used_keys`."""
    candidates = (f"{key}_{number}" if number > 1 else key for number in count(1))
    return next(candidate for candidate in candidates if candidate not in used_keys)
