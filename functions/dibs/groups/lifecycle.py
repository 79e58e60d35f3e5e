"""The operations that create a group and change its settings."""

from collections.abc import Callable, Sequence
from typing import cast

from dibs.core.ids import generate_id
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups import models
from dibs.groups.listeners import LocalDaysListener
from dibs.groups.members import require_group_capacity
from dibs.groups.membership import CREATE_QUOTA, get_local_days, replace_member, require_group
from dibs.groups.records import GROUPS, MEMBERSHIPS, Group, Member
from dibs.runtime.context import RequestContext
from dibs.runtime.idempotency import create_idempotently


def create_group(context: RequestContext, arguments: models.CreateGroup) -> models.GroupResult:
    """Creates a group whose first owner is the caller."""
    group_id = generate_id()

    def write_group(transaction: Transaction) -> models.GroupResult:
        require_group_capacity(transaction, context.uid)
        empty_group = Group(
            name=arguments.name,
            timeZone=arguments.time_zone,
            dayStartsAt=arguments.day_starts_at or "00:00",
            members={},
            memberUids=[],
            invites={},
            taskIds=[],
            documentCount=0,
            createdAt=transaction.now,
        )
        owner = Member(name=arguments.member_name, role="owner")
        group = replace_member(transaction, group_id, empty_group, context.uid, owner)
        transaction.create_document(transaction.get_path(GROUPS, group_id), dict(group))
        return {"groupId": group_id}

    return create_idempotently(
        context,
        arguments,
        write_group,
        scope="group",
        quota=CREATE_QUOTA,
        prefetch_paths=[context.store.get_path(MEMBERSHIPS, context.uid)],
        get_group_id=lambda _transaction: group_id,
    )


def update_group(
    context: RequestContext, arguments: models.UpdateGroup, listeners: Sequence[LocalDaysListener]
) -> None:
    changes = arguments.dump_provided_fields("name", "time_zone")
    if arguments.day_starts_at is not None:
        changes["dayStartsAt"] = arguments.day_starts_at or "00:00"

    def apply_changes(transaction: Transaction) -> list[Callable[[], None]]:
        group = require_group(transaction, context.uid, arguments.group_id, as_owner=True)
        updated_group = cast("Group", {**group, **changes})
        if updated_group != group:
            transaction.update_document(transaction.get_path(GROUPS, arguments.group_id), changes)
        if get_local_days(updated_group) == get_local_days(group):
            return []
        return [
            listener.handle_local_days_changed(transaction, group, updated_group) for listener in listeners
        ]

    for callback in run_transaction(context.store, apply_changes):
        callback()
