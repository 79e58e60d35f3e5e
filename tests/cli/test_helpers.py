"""The helpers of dibs.testing that need no emulator."""

import threading
from functools import partial

import pytest

from dibs.testing import race, wait_until


def test_race_runs_concurrently_and_returns_results_in_order():
    barrier = threading.Barrier(40)

    def return_after_barrier(index):
        barrier.wait(timeout=30)
        return index

    assert race(*(partial(return_after_barrier, index) for index in range(40))) == list(range(40))


def test_race_raises_after_the_other_functions_have_run():
    calls = []
    with pytest.raises(ZeroDivisionError):
        race(lambda: 1 / 0, lambda: calls.append(True))
    assert calls == [True]


def test_wait_until_returns_the_first_truthy_value():
    values = iter([None, [], "first", "second"])
    assert wait_until(lambda: next(values), interval_seconds=0) == "first"


def test_wait_until_raises_on_timeout():
    with pytest.raises(TimeoutError, match=r"returned \[\] after 0 seconds"):
        wait_until(list, timeout_seconds=0)
