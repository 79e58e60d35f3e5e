"""Properties of the pure rules under random taps and edits."""

from datetime import timedelta
from itertools import pairwise, takewhile

from dateutil.relativedelta import relativedelta
from hypothesis import given, settings
from hypothesis import strategies as st

from dibs.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from dibs.core.local_days import LocalDays
from dibs.schedules.occurrences import find_closing, get_anchor, list_dose_times
from tests.support.claim_simulation import ClaimSimulation
from tests.support.schedules import CALENDAR_SCHEDULES, TIME_ZONES
from tests.support.values import parse_seoul_time

START = parse_seoul_time("2027-01-04T12:00")
SEOUL = LocalDays("Asia/Seoul")
DELAYS = st.sampled_from([0, 1, MINUTE_MS, 2 * HOUR_MS, 7 * HOUR_MS, 13 * HOUR_MS, DAY_MS, 4 * DAY_MS])
EDITS = st.one_of(
    st.fixed_dictionaries({"schedule": st.sampled_from(CALENDAR_SCHEDULES)}),
    st.fixed_dictionaries({"timeZone": st.sampled_from(TIME_ZONES)}),
    st.fixed_dictionaries({"dayStartsAt": st.sampled_from(["00:00", "04:00", "12:00"])}),
    st.fixed_dictionaries({"remindAt": st.sampled_from([None, "08:00", "23:00"])}),
)


def list_periods(simulation, end):
    periods = simulation.timeline.iterate_periods(START - 40 * DAY_MS)
    return list(takewhile(lambda period: period["end"] <= end, periods))


@settings(max_examples=300)
@given(st.sampled_from(CALENDAR_SCHEDULES), st.lists(st.tuples(DELAYS, st.booleans(), EDITS), max_size=8))
def test_an_edit_keeps_ended_periods_and_every_check_in_a_period(schedule, steps):
    simulation = ClaimSimulation(START, schedule)
    for delay_ms, should_tap, edit in steps:
        simulation.now = now = simulation.now + delay_ms
        running = simulation.timeline.find_period_at(now)
        if running and should_tap:
            simulation.record_tap(periodKey=running["key"])
        ended = list_periods(simulation, now)
        was_done = running and find_closing(simulation.state.recent, running)

        simulation.edit_settings(**edit)

        periods = list_periods(simulation, now + 70 * DAY_MS)
        assert periods[: len(ended)] == ended
        assert len({period["key"] for period in periods}) == len(periods)
        for earlier, later in pairwise(periods):
            is_merged = later["start"] < earlier["end"] and find_closing(simulation.checks.values(), later)
            assert earlier["start"] < earlier["end"] <= later["start"] or is_merged
            assert earlier["end"] < later["end"]
        assert all(
            simulation.timeline.find_period_at(get_anchor(check)) for check in simulation.checks.values()
        )
        if running and (was_done or "schedule" not in edit):
            kept = simulation.timeline.find_period_by_key(running["key"], simulation.state.version)
            assert find_closing(simulation.state.recent, kept) == was_done
            assert "schedule" in edit or (kept["start"], kept["end"] >= now) == (running["start"], True)


@given(st.sampled_from(["daily", "weekly", "monthly"]), st.integers(1, 4), st.data())
def test_the_open_period_follows_the_latest_standing_check(repeat, every, data):
    simulation = ClaimSimulation(START, {"repeat": repeat, "every": every, "anchor": "completion"})
    interval = {
        "daily": timedelta(every),
        "weekly": timedelta(weeks=every),
        "monthly": relativedelta(months=every),
    }
    for _ in range(10):
        simulation.now += data.draw(st.integers(1, 50 * DAY_MS))
        if simulation.checks and data.draw(st.booleans()):
            simulation.undo_tap(
                data.draw(st.sampled_from([check["tapId"] for check in simulation.checks.values()]))
            )
        else:
            key = simulation.state.open_period["key"]
            statuses = [simulation.record_tap(uid, periodKey=key).status for uid in ("mum", "dad")]
            assert statuses == ["checked", "already_done"]
            assert simulation.record_tap().status == "already_done"
        latest_at = max((check["at"] for check in simulation.checks.values()), default=None)
        expected_date = SEOUL.get_date(latest_at) + interval[repeat] if latest_at else SEOUL.get_date(START)
        assert simulation.state.open_period["start"] == SEOUL.get_start(expected_date)


@given(
    st.integers(1, 12),
    st.integers(1, 5),
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from([0, 0, 0, 5, 30, 70]), st.booleans()), max_size=25),
)
def test_a_dose_as_needed_wins_exactly_when_both_limits_allow_it(gap_hours, max_per_day, steps):
    schedule = {"repeat": "as_needed", "maxPerDay": max_per_day}
    simulation = ClaimSimulation(START, schedule, min_gap_minutes=60 * gap_hours)
    dose_times = []
    for delay_hours, age_hours, done_anyway in steps:
        simulation.now += delay_hours * HOUR_MS
        at = simulation.now - age_hours * HOUR_MS
        window_starts = [start for start in [*dose_times, at] if start <= at < start + DAY_MS]
        is_allowed = all(abs(at - other) >= gap_hours * HOUR_MS for other in dose_times) and all(
            sum(start <= other < start + DAY_MS for other in dose_times) < max_per_day
            for start in window_starts
        )
        if age_hours == 0:
            assert is_allowed == (at >= (simulation.state.next_allowed_at or 0))
        transition = simulation.record_tap(is_logged=True, tappedAt=at, doneAnyway=done_anyway, offline=False)
        assert (transition.status == "checked") == is_allowed
        dose_times += [at] * (is_allowed or done_anyway)
        assert sorted(list_dose_times(simulation.checks.values())) == sorted(dose_times)
