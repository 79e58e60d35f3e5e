"""Sample counts and input sizes."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Sizes:
    is_quick: bool
    latency_rounds: int
    operation_rounds: int
    cold_start_rounds: int
    race_count: int
    history_days: int
    large_group_size: int  # both members and tasks
    bulk_item_count: int  # each bulk job also runs with 10 times as many items


FULL_SIZES = Sizes(
    is_quick=False,
    latency_rounds=30,
    operation_rounds=5,
    cold_start_rounds=7,
    race_count=25,
    history_days=3_653,
    large_group_size=200,
    bulk_item_count=500,
)
QUICK_SIZES = Sizes(
    is_quick=True,
    latency_rounds=2,
    operation_rounds=1,
    cold_start_rounds=1,
    race_count=1,
    history_days=40,
    large_group_size=8,
    bulk_item_count=20,
)
