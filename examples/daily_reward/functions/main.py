from google.cloud.firestore import Increment

import dibs

reward = dibs.Claims(
    "players",
    access=lambda caller, player: dibs.Access.EDIT if caller.uid == player.id else dibs.Access.NONE,
    display_name=lambda caller, _player: caller.token.get("name", "A player"),
    get_schedule=lambda _player: {"repeat": "daily"},
    get_time_zone=lambda _player: "UTC",  # not the player's own, which they could change to start a new day
    on_claim=lambda transaction, player, _check: transaction.update(player.path, {"coins": Increment(100)}),
    suffix="Reward",
)
globals().update(dibs.functions(reward))
