"""examples/daily_reward: nothing that a player can send pays twice in one day."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4

import pytest
from google.api_core.exceptions import PermissionDenied

from dibs.testing import CallError, race

NOON = datetime(2031, 3, 4, 12, tzinfo=UTC)
DAY_MS = 86_400_000


@pytest.fixture
def player(emulators, clock, adopter_directory, load_default_rules):
    load_default_rules(adopter_directory / "daily_reward/firestore.rules")
    clock.set_time(NOON)
    player = emulators.sign_up("Ada")
    player.firestore.document("players", player.uid).create({"coins": 0})
    return player


def claim_reward(player, **arguments):
    return player.call("checkTaskReward", **{"taskId": player.uid, "tapId": uuid4().hex} | arguments)


def read_coins(player):
    return player.firestore.document("players", player.uid).get().get("coins")


def test_race_pays_once_on_each_day(player, clock):
    for expected_coins in (100, 200):
        results = race(*[partial(claim_reward, player)] * 8)
        assert [result["status"] for result in results].count("checked") == 1
        assert read_coins(player) == expected_coins
        clock.advance_time(timedelta(days=1))


def test_replay_pays_nothing_even_on_the_next_day(player, clock):
    tap_id = uuid4().hex
    for _ in range(3):
        assert claim_reward(player, tapId=tap_id)["status"] == "checked"
        clock.advance_time(timedelta(hours=10))
    assert read_coins(player) == 100


def test_no_argument_of_a_tap_pays_again(player):
    tap_id = uuid4().hex
    now_ms = claim_reward(player, tapId=tap_id)["serverTime"]
    for arguments in (
        {"tappedAt": now_ms - DAY_MS + 60_000},
        {"tappedAt": now_ms + DAY_MS},
        {"periodKey": "2031-03-03"},
        {"periodKey": "2031-03-05"},
        {"doneAnyway": True},
        {"taskId": f" {player.uid}"},
    ):
        assert claim_reward(player, **arguments)["status"] == "already_done", arguments
    with suppress(CallError):
        player.call("undoCheckReward", taskId=player.uid, tapId=tap_id)
    assert claim_reward(player)["status"] == "already_done"
    assert read_coins(player) == 100


def test_player_cannot_claim_for_another_or_change_the_records(player, emulators):
    with pytest.raises(CallError, match="PERMISSION_DENIED"):
        claim_reward(emulators.sign_up("Bo"), taskId=player.uid)
    claim_reward(player)
    document = emulators.firestore.document("players", player.uid)
    record_paths = [
        record.path for collection in document.collections() for record in collection.list_documents()
    ]
    assert record_paths
    for path in (document.path, *record_paths):
        with pytest.raises(PermissionDenied):
            player.firestore.document(path).delete()
