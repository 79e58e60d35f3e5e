from argparse import ArgumentTypeError
from datetime import UTC, datetime, timedelta

import pytest

from dibs.cli.clock import parse_duration, parse_time
from dibs.emulator.errors import ToolingError
from dibs.testing import EmulatorClock


@pytest.mark.parametrize(
    ("text", "expected_minutes"),
    [("31m", 31), ("1d12h", 2160), (" 1H 30 min ", 90), ("1.5 hours", 90), ("2 weeks", 20160), ("120s", 2)],
)
def test_parse_duration(text, expected_minutes):
    assert parse_duration(text) == timedelta(minutes=expected_minutes)


@pytest.mark.parametrize("text", ["", "30", "-1h", "1 month", "500ms", "1h later", "99999999999999d"])
def test_invalid_duration_is_rejected(text):
    with pytest.raises(ArgumentTypeError, match="duration"):
        parse_duration(text)


def test_parse_time():
    assert parse_time(" 2027-03-14t09:00+09:00 ") == datetime(2027, 3, 14, tzinfo=UTC)
    assert parse_time("2027-03-14 09:00") == datetime(2027, 3, 14, 9).astimezone()
    with pytest.raises(ArgumentTypeError, match="ISO 8601"):
        parse_time("tomorrow")


def test_time_without_a_zone_is_rejected(tmp_path):
    with pytest.raises(ValueError, match="time must have a time zone"):
        EmulatorClock(tmp_path / "offset").set_time(datetime.fromisoformat("2027-03-14"))


def test_advances_accumulate_and_reset_repairs_a_corrupt_file(tmp_path, run_module):
    clock = EmulatorClock(tmp_path / "offset")
    clock.advance_time(timedelta(hours=1))
    clock.advance_time(timedelta(minutes=1))
    assert clock.path.read_text() == "3660000\n"
    clock.path.write_text("noon")
    with pytest.raises(ToolingError, match="dibs clock --reset"):
        clock.get_time()
    result = run_module("dibs.cli", "clock", "--reset", cwd=tmp_path, DIBS_CLOCK_FILE=str(clock.path))
    assert "(the system time)" in result.stdout
    assert clock.get_offset() == timedelta()


def test_clock_command_imports_no_firebase_or_http_library(tmp_path, run_module):
    variables = {"DIBS_CLOCK_FILE": str(tmp_path / "offset"), "PYTHONPROFILEIMPORTTIME": "1"}
    import_log = run_module("dibs.cli", "clock", cwd=tmp_path, **variables).stderr
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in import_log.splitlines()}
    assert "dibs" in packages
    assert packages.isdisjoint({"firebase_admin", "firebase_functions", "google", "requests"})
