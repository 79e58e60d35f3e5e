"""`dibs clock`: shows or moves the clock of the emulated functions."""

import os
import re
from argparse import ArgumentTypeError
from datetime import datetime, timedelta
from pathlib import Path

from dibs.emulator.clock import CLOCK_FILE_VARIABLE, EmulatorClock
from dibs.emulator.project import Project

_DURATION_TERM = (
    r"(\d+(?:\.\d+)?)\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
)
_DURATION_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes", "s": "seconds"}


def run_clock(directory: Path, time: datetime | None, duration: timedelta | None, *, reset: bool) -> None:
    """Apply the change to the clock of the enclosing `dibs exec`, or else of the project's `dibs dev`."""
    clock = EmulatorClock(Path(os.environ.get(CLOCK_FILE_VARIABLE) or Project.find(directory).clock_file))
    if time:
        clock.set_time(time)
    elif duration:
        clock.advance_time(duration)
    elif reset:
        clock.reset_time()
    print(describe_clock(clock))


def describe_clock(clock: EmulatorClock) -> str:
    time = clock.get_time().astimezone().isoformat(timespec="seconds")
    state = (
        "moved; `dibs clock --reset` restores the system time" if clock.get_offset() else "the system time"
    )
    return f"The functions' clock reads {time} ({state})."


def parse_time(text: str) -> datetime:
    """Parse an ISO 8601 time. Without a UTC offset, it is in the machine's time zone."""
    try:
        return datetime.fromisoformat(text.strip().upper()).astimezone()
    except ValueError, OverflowError:
        raise ArgumentTypeError(f"{text!r} is not an ISO 8601 time, such as 2027-03-14T09:00+09:00") from None


def parse_duration(text: str) -> timedelta:
    """Parse a sum of terms, such as "1d12h" or "90 minutes"."""
    normalized = text.strip().lower()
    if not re.fullmatch(rf"(?:{_DURATION_TERM}\s*)+", normalized):
        raise ArgumentTypeError(f"{text!r} is not a duration in w, d, h, m or s, such as 31m or 1d12h")
    terms = re.findall(_DURATION_TERM, normalized)
    try:
        return sum(
            (timedelta(**{_DURATION_UNITS[unit[0]]: float(count)}) for count, unit in terms), timedelta()
        )
    except OverflowError:
        raise ArgumentTypeError(f"{text!r} is too long a duration") from None
