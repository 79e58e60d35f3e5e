"""The hot paths take two round trips for a winner and one for a loser, whatever is stored."""

import pytest

from dibs.core.clock import DAY_MS
from tests.support.calls import (
    acquire_lock,
    check_task,
    log_check,
    save_document,
)

WINNER, LOSER = {"read": 1, "commit": 1}, {"read": 1}


@pytest.fixture
def count_round_trips(backend):
    def measure_action(action):
        backend.store.reset_counters()
        action()
        return dict(backend.store.round_trips)

    return measure_action


def test_a_lock_call_takes_two_round_trips_or_one_if_it_loses(backend, family, count_round_trips):
    doc_id = family.create_document("x" * 700_000)
    assert count_round_trips(lambda: acquire_lock(family.mum, doc_id, lockId="tab")) == WINNER
    assert not any("content" in (snapshot.fields or {}) for snapshot in backend.store.read_snapshots)
    assert count_round_trips(lambda: acquire_lock(family.kid, doc_id)) == LOSER
    assert count_round_trips(lambda: family.kid.call("watchLock", docId=doc_id)) == WINNER
    assert (
        count_round_trips(lambda: save_document(family.mum, doc_id, {"lockId": "tab", "version": 1}))
        == WINNER
    )


@pytest.mark.parametrize("days_of_history", [0, 7, 40])
def test_a_tap_takes_two_round_trips_or_one_if_it_loses(backend, family, count_round_trips, days_of_history):
    task_id = family.create_task(minGapMinutes=600, remindAt="19:00")
    for days_ago in range(days_of_history, 0, -1):
        log_check(family.dad, task_id, backend.now - days_ago * DAY_MS)
    assert (
        count_round_trips(lambda: check_task(family.mum, task_id, tapId="first", forUid=family.kid.uid))
        == WINNER
    )
    assert count_round_trips(lambda: check_task(family.kid, task_id)) == LOSER
    assert count_round_trips(lambda: check_task(family.mum, task_id, tapId="first")) == LOSER
    assert len(backend.read_document(f"tasks/{task_id}")["recent"]) == min(days_of_history + 1, 4)
