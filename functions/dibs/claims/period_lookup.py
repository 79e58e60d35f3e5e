"""`dibs.get_period`: a schedule's period, without reading Firestore."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from dibs.claims.models import HistoryPeriod
from dibs.claims.operations import HostSettings
from dibs.core.clock import to_epoch_ms
from dibs.schedules.periods import get_finite_end
from dibs.schedules.versions import create_first_version


def get_period(
    schedule: Mapping[str, Any], time_zone: str, at: datetime | int, *, day_starts_at: str = "00:00"
) -> HistoryPeriod | None:
    """The period `{key, start, end}` of `schedule` that contains `at`, or None if there is none.

    `at` is an aware `datetime` or epoch milliseconds. For `anchor: "completion"` it is the first period.
    The keyword `day_starts_at` is the local time at which a day starts, `"00:00"` by default.

    ```python
    period = dibs.get_period({"repeat": "weekly", "repeatDay": 1}, "Asia/Seoul", datetime.now(UTC))
    ```
    """
    if isinstance(at, datetime):
        if at.utcoffset() is None:
            raise ValueError("at must be an aware datetime, such as datetime.now(UTC).")
        at = to_epoch_ms(at)
    host = HostSettings.parse_data(
        {"schedule": schedule, "timeZone": time_zone, "dayStartsAt": day_starts_at}
    )
    version = create_first_version(host.resolve_settings(), at, has_explicit_start=True)
    period = version.get_open_period((), 0) or next(version.iterate_periods(at), None)
    if period is None or period["start"] > at:
        return None
    return {"key": period["key"], "start": period["start"], "end": get_finite_end(period)}
