from datetime import datetime

import pytest

from dibs.cli.schedules import get_next_run_time

START_TIME = datetime.fromisoformat("2027-01-04T09:01:30Z")


@pytest.mark.parametrize(
    ("schedule", "time_zone", "after", "expected"),
    [
        ("every 10 minutes", None, "2027-01-04T09:03:00Z", "2027-01-04T09:11:30Z"),
        ("every 10 minutes", None, "2027-01-04T09:11:30Z", "2027-01-04T09:21:30Z"),
        (" Every  5 mins ", None, "2027-01-04T23:59:59Z", "2027-01-05T00:01:30Z"),
        ("*/5 * * * *", None, "2027-01-04T23:54:59Z", "2027-01-04T23:55:00Z"),
        ("every 2 hours synchronized", None, "2027-01-04T09:03:00Z", "2027-01-04T10:00:00Z"),
        ("every day 09:00", "Asia/Seoul", "2027-01-04T09:03:00Z", "2027-01-05T00:00:00Z"),
        ("every monday,fri 7:05", None, "2027-01-04T09:03:00Z", "2027-01-08T07:05:00Z"),
        ("*/15 9 * * 1", None, "2027-01-04T09:45:00Z", "2027-01-11T09:00:00Z"),
    ],
)
def test_get_next_run_time(schedule, time_zone, after, expected):
    next_run_time = get_next_run_time(schedule, time_zone, datetime.fromisoformat(after), START_TIME)
    assert next_run_time == datetime.fromisoformat(expected)
