"""The methods that a feature implements to react to a change in a group."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction
from dibs.groups.membership import get_memberships
from dibs.groups.records import Group
from dibs.runtime.feature import Backend


@runtime_checkable
class MemberRemovalListener(Protocol):
    def handle_member_removed(
        self, store: Store, group_id: str, uid: str, is_member: Callable[[Transaction], bool], /
    ) -> None:
        """Runs after the removal has committed, and again on each repeat of the request.

        `is_member` makes a guarded read, and returns True if the user has joined again. The group
        may no longer exist. Deleting a group does not call this: declare `Feature.group_records` for that.
        """


@runtime_checkable
class LocalDaysListener(Protocol):
    def handle_local_days_changed(
        self, transaction: Transaction, group: Group, updated_group: Group, /
    ) -> Callable[[], None]:
        """Runs inside the transaction that changes a group's `timeZone` or `dayStartsAt`.

        The returned function is called after the commit.
        """


def notify_member_removed(backend: Backend, group_id: str, uid: str) -> None:
    def is_member(transaction: Transaction) -> bool:
        return group_id in get_memberships(transaction, uid)

    for listener in backend.find_features(MemberRemovalListener):
        listener.handle_member_removed(backend.store, group_id, uid, is_member)
