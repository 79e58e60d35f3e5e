"""Reads and updates group membership. Other features use this module for their access checks.

A group lists its members, and `/memberships/{uid}` has a copy of each user's entries. A request that names
only a document or a task can thus fetch it and the caller's role in one batch, without knowing the group.
The copy is not in `/users/{uid}`, because many host apps let users write that document.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from dibs.core.errors import ForbiddenError
from dibs.core.local_days import LocalDays
from dibs.firestore.snapshot import DocumentData
from dibs.firestore.transaction import Transaction
from dibs.groups.records import GROUPS, MEMBERSHIPS, Group, Member
from dibs.runtime.context import RequestContext
from dibs.runtime.idempotency import CreateArguments, create_idempotently
from dibs.runtime.quotas import Quota

CREATE_QUOTA = Quota("creates", 2_000, "new groups, invites, documents and tasks")


def parse_memberships(data: DocumentData | None) -> dict[str, Member]:
    """The entries of a `/memberships/{uid}` document, by group ID."""
    return cast("dict[str, Member]", (data or {}).get("groups", {}))


def get_memberships(transaction: Transaction, uid: str) -> dict[str, Member]:
    return parse_memberships(transaction.get_guarded(transaction.get_path(MEMBERSHIPS, uid)))


def is_account_deleted(transaction: Transaction, uid: str) -> bool:
    """True from `deleteAccount` until the account's last ID token has expired."""
    return bool((transaction.get_guarded(transaction.get_path(MEMBERSHIPS, uid)) or {}).get("isDeleted"))


def require_member(transaction: Transaction, uid: str, group_id: str) -> Member:
    member = get_memberships(transaction, uid).get(group_id)
    if member is None:
        raise ForbiddenError
    return member


def find_group(transaction: Transaction, group_id: str) -> Group | None:
    return cast("Group | None", transaction.get_guarded(transaction.get_path(GROUPS, group_id)))


def require_group(transaction: Transaction, uid: str, group_id: str, *, as_owner: bool = False) -> Group:
    """The group, if `uid` is one of its members, or with `as_owner` one of its owners."""
    group = find_group(transaction, group_id)
    member = group["members"].get(uid) if group else None
    if group is None or member is None or (as_owner and member["role"] != "owner"):
        raise ForbiddenError
    return group


def replace_member(
    transaction: Transaction, group_id: str, group: Group, uid: str, member: Member | None
) -> Group:
    """Adds, changes or (with None) removes a member. Writes their copy, and returns the group to write."""
    members = {other_uid: entry for other_uid, entry in group["members"].items() if other_uid != uid}
    memberships = {
        other_id: entry
        for other_id, entry in get_memberships(transaction, uid).items()
        if other_id != group_id
    }
    if member:
        members[uid] = memberships[group_id] = member
    transaction.update_document(transaction.get_path(MEMBERSHIPS, uid), {"groups": memberships})
    return {**group, "members": members, "memberUids": sorted(members)}


def get_local_days(group: Group) -> LocalDays:
    return LocalDays(group["timeZone"], group["dayStartsAt"])


def create_in_group[Result: Mapping[str, object]](
    context: RequestContext,
    arguments: CreateArguments,
    group_id: str,
    resource_name: str,
    create_resource: Callable[[Transaction], Result],
    extra_paths: Sequence[str] = (),
) -> Result:
    """`create_idempotently` for a resource of a group. The group and `extra_paths` are prefetched."""
    return create_idempotently(
        context,
        arguments,
        create_resource,
        scope=f"{resource_name}_{group_id}",
        quota=CREATE_QUOTA,
        prefetch_paths=[context.store.get_path(GROUPS, group_id), *extra_paths],
        get_group_id=lambda _transaction: group_id,
    )
