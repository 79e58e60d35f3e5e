"""Quiet hours, as a pure function of a user's settings and the time."""

from dibs.core.local_days import LocalDays
from dibs.notifications.records import QuietHours


def get_quiet_hours_end(quiet_hours: QuietHours, time_zone: str, now: int) -> int | None:
    """When the current quiet hours end, or None if `now` is outside them."""
    # With days that start at `from`, a range that crosses midnight needs no special case.
    days = LocalDays(time_zone, quiet_hours["from"])
    end = days.get_instant(days.get_date(now), quiet_hours["to"])
    return end if now < end else None
