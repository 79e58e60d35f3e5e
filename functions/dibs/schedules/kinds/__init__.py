"""One module for each kind of schedule, behind the interface in `base`."""

from dibs.core.local_days import LocalDays
from dibs.schedules.kinds.as_needed import AsNeeded
from dibs.schedules.kinds.base import ScheduleKind
from dibs.schedules.kinds.completion import AfterCompletion
from dibs.schedules.kinds.daily import Daily
from dibs.schedules.kinds.monthly import Monthly
from dibs.schedules.kinds.slots import Slots
from dibs.schedules.kinds.weekly import Weekly
from dibs.schedules.records import Repeat, Schedule

_KINDS_BY_REPEAT: dict[Repeat, type[ScheduleKind]] = {
    "daily": Daily,
    "weekly": Weekly,
    "monthly": Monthly,
    "as_needed": AsNeeded,
}


def create_kind(schedule: Schedule, days: LocalDays, remind_at: str | None = None) -> ScheduleKind:
    if "anchor" in schedule:
        return AfterCompletion(schedule, days, remind_at)
    if "slots" in schedule:
        return Slots(schedule, days, remind_at)
    return _KINDS_BY_REPEAT[schedule["repeat"]](schedule, days, remind_at)
