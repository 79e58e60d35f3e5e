"""Daily limits on what one account can add to the database.

The counter is part of an operation's first read and of its commit, so it adds no round trip. It is not
guarded, so that one user's concurrent requests do not conflict. They can exceed the limit slightly.
"""

from dataclasses import dataclass

from google.cloud.firestore_v1 import Increment

from dibs.core.clock import DAY_MS, get_expiry_time
from dibs.core.errors import QuotaExceededError
from dibs.firestore.paths import Collection
from dibs.firestore.transaction import Transaction

USAGE = Collection("usage", expires=True)


@dataclass(frozen=True)
class Quota:
    field: str  # the counter's name in the usage document
    daily_limit: int
    description: str  # what is counted, as a plural noun phrase


def get_usage_path(transaction: Transaction, uid: str) -> str:
    return transaction.get_path(USAGE, f"{uid}_{transaction.now // DAY_MS}")


def consume_quota(transaction: Transaction, uid: str, quota: Quota) -> None:
    path = get_usage_path(transaction, uid)
    usage = transaction.get_unguarded(path, [quota.field]) or {}
    if usage.get(quota.field, 0) >= quota.daily_limit:
        raise QuotaExceededError(
            f"account: has reached its limit of {quota.daily_limit:,} {quota.description} a day (UTC)"
        )
    transaction.write_unconditionally(
        path, {quota.field: Increment(1), "expiresAt": get_expiry_time(transaction.now)}
    )
