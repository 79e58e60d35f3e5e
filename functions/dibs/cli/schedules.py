"""Runs scheduled functions when they are due, which the Functions emulator does not do."""

import re
import threading
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import requests
from cronsim import CronSim, CronSimError

from dibs.emulator.errors import ToolingError
from dibs.emulator.steps import log_progress
from dibs.emulator.suite import Suite

_INTERVAL_PATTERN = re.compile(r"every ([1-9]\d*) (min|minute|hour)s?( synchronized)?")
_TIME_OF_DAY_PATTERN = re.compile(r"every (day|[a-z,]+) (\d\d?):(\d\d)")
_EPOCH = datetime.fromtimestamp(0, UTC)


def get_next_run_time(
    schedule: str, time_zone: str | None, after: datetime, start_time: datetime
) -> datetime:
    """Return the first run time later than `after`, for cron, "every 5 minutes" or "every mon,fri 09:00".

    Cloud Scheduler does not align an interval to the clock unless it is "synchronized", so here an interval
    is counted from `start_time`.
    """
    text = " ".join(schedule.lower().split())
    if match := _INTERVAL_PATTERN.fullmatch(text):
        interval = timedelta(minutes=int(match[1]) * (60 if match[2] == "hour" else 1))
        origin = _EPOCH if match[3] else start_time
        return after - (after - origin) % interval + interval
    if match := _TIME_OF_DAY_PATTERN.fullmatch(text):
        weekdays = "*" if match[1] == "day" else ",".join(day[:3] for day in match[1].split(","))
        text = f"{int(match[3])} {int(match[2])} * * {weekdays}"
    return next(CronSim(text, after.astimezone(ZoneInfo(time_zone or "UTC"))))


class Scheduler:
    def __init__(self, suite: Suite, start_time: datetime) -> None:
        self._suite = suite
        self._start_time = self._previous_time = start_time
        self._unsupported_schedules: set[str] = set()

    def start_due_functions(self, now: datetime) -> list[threading.Thread]:
        """Start one run of each function that became due since the previous call, and return the threads.

        The functions are listed on every call, because a reload may have changed them.
        """
        threads = [
            threading.Thread(target=self._run_function, args=(name,), daemon=True)
            for name, function in self._suite.list_functions().items()
            if (trigger := function.get("schedule"))
            and self._is_due(trigger["schedule"], trigger.get("timeZone"), now)
        ]
        self._previous_time = now
        for thread in threads:
            thread.start()
        return threads

    def _is_due(self, schedule: str, time_zone: str | None, now: datetime) -> bool:
        try:
            return get_next_run_time(schedule, time_zone, self._previous_time, self._start_time) <= now
        except CronSimError, KeyError, StopIteration:
            if schedule not in self._unsupported_schedules:
                self._unsupported_schedules.add(schedule)
                log_progress(f"The schedule {schedule!r} ({time_zone or 'UTC'}) is not supported. Use cron.")
            return False

    def _run_function(self, name: str) -> None:
        try:
            self._suite.run_schedule(name)
        except (ToolingError, requests.RequestException) as error:
            log_progress(f"The scheduled run of {name} failed: {error}")
        else:
            log_progress(f"Ran {name} on schedule.")
