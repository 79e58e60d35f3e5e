"""The calendar kinds of schedule, as pure functions."""

from datetime import date, datetime, time, timedelta
from itertools import islice, pairwise

import pytest
from dateutil import rrule
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dibs.core.clock import DAY_MS, HOUR_MS
from dibs.core.local_days import LocalDays, load_zone_names
from dibs.schedules.kinds import create_kind
from tests.support.values import parse_instant

IRREGULAR_ZONES = [
    "America/New_York",
    "Australia/Lord_Howe",
    "America/Havana",
    "America/St_Johns",
    "America/Nuuk",
]
CLOCK_CHANGE_TIMES = ["00:00", "00:30", "01:30", "02:00", "02:30", "03:00", "03:30", "23:30"]
ZONES = st.sampled_from(IRREGULAR_ZONES) | st.sampled_from(sorted(load_zone_names().values()))
TIMES = st.sampled_from(CLOCK_CHANGE_TIMES) | st.times().map(lambda value: f"{value:%H:%M}")
INTERVALS = st.just(1) | st.integers(1, 366)
WEEKDAY = st.integers(1, 7)
WEEKDAYS = st.lists(WEEKDAY, min_size=1, unique=True).map(sorted)
SCHEDULES = st.one_of(
    st.fixed_dictionaries({"repeat": st.just("daily"), "every": INTERVALS}),
    st.fixed_dictionaries({"repeat": st.just("weekly"), "every": INTERVALS, "repeatDay": WEEKDAY}),
    st.fixed_dictionaries(
        {"repeat": st.just("monthly"), "every": INTERVALS, "repeatDay": st.integers(1, 31)}
    ),
    st.lists(TIMES, min_size=2, max_size=5, unique=True).map(lambda slots: {"slots": sorted(slots)}),
)
START_DATES = st.dates(date(1985, 1, 1), date(2040, 1, 1))


def create_calendar(time_zone="UTC", starts_at="00:00", **schedule):
    defaults = {"repeat": "daily", "every": 1, "startDate": "2027-01-01"}
    return create_kind(defaults | schedule, LocalDays(time_zone, starts_at))


def find_period_at(calendar, instant):
    period = next(calendar.iterate_periods(instant), None)
    return period if period and period["start"] <= instant else None


def list_keys(calendar, count):
    return [period["key"] for period in islice(calendar.iterate_periods(0), count)]


def assert_matches_rule(calendar, expected_times):
    """Also checks that iteration can start anywhere, and that indexes are consecutive."""
    periods = list(islice(calendar.iterate_periods(0), 30))
    assert [period["date"] for period in periods] == [
        f"{value:%Y-%m-%d}" for value in islice(expected_times, 30)
    ]
    assert [period["index"] for period in periods] == list(range(30))
    assert [next(calendar.iterate_periods(period["end"])) for period in periods[:-1]] == periods[1:]
    shortest_ms = min(later["dueAt"] - earlier["dueAt"] for earlier, later in pairwise(periods))
    assert calendar.get_shortest_interval_ms() <= shortest_ms


def get_midnight(day):
    return datetime.combine(day, time())


@settings(max_examples=100)
@given(SCHEDULES, ZONES, TIMES, START_DATES)
@example({}, "Pacific/Apia", "00:00", date(2011, 12, 1))  # skipped 30 December
@example({"slots": ["07:00", "19:00"]}, "Pacific/Apia", "04:00", date(2011, 12, 1))
@example({}, "America/St_Johns", "00:00", date(2005, 10, 1))  # set back from 00:01 to 23:01
@example({"slots": ["02:30", "03:00", "03:30"]}, "America/New_York", "00:00", date(2027, 3, 1))
def test_periods_are_contiguous_and_each_instant_finds_its_own(schedule, time_zone, starts_at, start_date):
    calendar = create_calendar(time_zone, starts_at, startDate=start_date.isoformat(), **schedule)
    period_count = 366 * len(schedule.get("slots", "1")) if calendar.schedule["repeat"] == "daily" else 60
    periods = list(islice(calendar.iterate_periods(0), period_count))
    assert len({period["key"] for period in periods}) == len(periods)
    assert find_period_at(calendar, periods[0]["start"] - 1) is None
    for earlier, later in pairwise(periods):
        assert earlier["start"] < earlier["end"] == later["start"]
    median_length = sorted(period["end"] - period["start"] for period in periods)[len(periods) // 2]
    for index, period in enumerate(periods[:400]):
        if index % 7 == 0 or period["end"] - period["start"] != median_length:
            assert (
                find_period_at(calendar, period["start"])
                == find_period_at(calendar, period["end"] - 1)
                == period
            )


@given(START_DATES, st.integers(1, 60))
def test_every_n_days_matches_rrule(start_date, every):
    calendar = create_calendar(every=every, startDate=start_date.isoformat())
    assert_matches_rule(calendar, rrule.rrule(rrule.DAILY, get_midnight(start_date), interval=every))


@given(START_DATES, WEEKDAY, st.integers(1, 10))
def test_weeks_match_rrule(start_date, weekday, every):
    calendar = create_calendar(
        repeat="weekly", repeatDay=weekday, every=every, startDate=start_date.isoformat()
    )
    first = rrule.rrule(rrule.WEEKLY, get_midnight(start_date), byweekday=weekday - 1)[0]
    assert_matches_rule(calendar, rrule.rrule(rrule.WEEKLY, first, interval=every))


@given(START_DATES, st.integers(1, 31), st.integers(1, 24))
def test_a_day_of_the_month_or_its_last_day_matches_rrule(start_date, day, every):
    calendar = create_calendar(repeat="monthly", repeatDay=day, every=every, startDate=start_date.isoformat())
    selection = {"bymonthday": range(min(day, 28), day + 1), "bysetpos": -1}
    first = rrule.rrule(rrule.MONTHLY, get_midnight(start_date), **selection)[0]
    assert_matches_rule(calendar, rrule.rrule(rrule.MONTHLY, first, interval=every, **selection))


@given(START_DATES, st.sampled_from([1, 2, 3, 4, -1]), WEEKDAY, st.integers(1, 24))
def test_a_weekday_of_the_month_matches_rrule(start_date, week, weekday, every):
    calendar = create_calendar(
        repeat="monthly", weekOfMonth=week, weekday=weekday, every=every, startDate=start_date.isoformat()
    )
    selection = {"byweekday": rrule.weekday(weekday - 1, week)}
    first = rrule.rrule(rrule.MONTHLY, get_midnight(start_date), **selection)[0]
    assert_matches_rule(calendar, rrule.rrule(rrule.MONTHLY, first, interval=every, **selection))


@given(START_DATES, st.integers(7, 30), st.integers(1, 30), st.none() | WEEKDAYS, st.booleans())
def test_cycles_weekdays_and_slots_match_rrule(start_date, on_days, off_days, weekdays, has_slots):
    calendar = create_calendar(
        startDate=start_date.isoformat(),
        cycle={"onDays": on_days, "offDays": off_days},
        **({"weekdays": weekdays} if weekdays else {}),
        **({"slots": ["07:00", "19:00"]} if has_slots else {}),
    )
    rules = rrule.rruleset()
    for offset in range(on_days):
        first = get_midnight(start_date + timedelta(offset))
        rules.rrule(rrule.rrule(rrule.DAILY, first, on_days + off_days, byhour=(7, 19) if has_slots else 0))
    assert_matches_rule(
        calendar, (value for value in rules if not weekdays or value.isoweekday() in weekdays)
    )


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ({"repeat": "monthly", "repeatDay": 31}, "2027-01-31 2027-02-28 2027-03-31"),
        ({"repeat": "monthly", "repeatDay": 31, "startDate": "2028-02-01"}, "2028-02-29 2028-03-31"),
        ({"repeat": "monthly", "weekOfMonth": 2, "weekday": 6}, "2027-01-09 2027-02-13"),
        ({"weekdays": [1, 5]}, "2027-01-01 2027-01-04 2027-01-08"),
        ({"cycle": {"onDays": 1, "offDays": 2}}, "2027-01-01 2027-01-04"),
        ({"slots": ["06:00", "12:00"], "weekdays": [5]}, "2027-01-01T0600 2027-01-01T1200 2027-01-08T0600"),
    ],
)
def test_the_first_periods_have_these_keys(schedule, expected):
    assert list_keys(create_calendar(**schedule), len(expected.split())) == expected.split()


@pytest.mark.parametrize(
    ("schedule", "expected_hours"),
    [
        ({}, 24),
        ({"slots": ["07:00", "19:00"]}, 12),
        ({"slots": ["01:00", "23:00"]}, 2),
        ({"slots": ["01:00", "23:00"], "weekdays": [1]}, 22),
        ({"weekdays": [1, 3, 5]}, 48),
        ({"repeat": "monthly", "repeatDay": 1}, 28 * 24),
    ],
)
def test_the_shortest_interval_is_between_the_closest_due_times(schedule, expected_hours):
    assert create_calendar(**schedule).get_shortest_interval_ms() == expected_hours * HOUR_MS


def test_the_last_period_starts_by_the_end_date_and_has_its_full_length():
    (last,) = create_calendar(every=7, endDate="2027-01-08").iterate_periods(
        parse_instant("2027-01-09T00:00Z")
    )
    assert (last["key"], last["end"] - last["start"]) == ("2027-01-08", 7 * DAY_MS)
    assert len(list_keys(create_calendar(slots=["07:00", "19:00"], endDate="2027-01-02"), 10)) == 4


def test_a_skipped_time_moves_forward_and_a_repeated_one_is_the_first():
    skipped = LocalDays("America/New_York", "02:30").get_start(date(2027, 3, 14))
    repeated = LocalDays("America/New_York", "01:30").get_start(date(2027, 11, 7))
    assert (skipped, repeated) == (
        parse_instant("2027-03-14T03:30-04:00"),
        parse_instant("2027-11-07T01:30-04:00"),
    )


def test_a_time_before_the_day_start_belongs_to_the_previous_day():
    period = find_period_at(create_calendar("Asia/Seoul", "04:00"), parse_instant("2027-01-05T03:59+09:00"))
    assert period["key"] == "2027-01-04"


def test_slots_meet_at_the_midpoints_across_midnight():
    calendar = create_calendar("Asia/Seoul", slots=["07:00", "19:00"])
    period = find_period_at(calendar, parse_instant("2027-01-05T00:20+09:00"))
    start = parse_instant("2027-01-04T13:00+09:00")
    assert (period["key"], period["start"], period["end"]) == ("2027-01-04T1900", start, start + 12 * HOUR_MS)
