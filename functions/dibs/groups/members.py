"""The operations that change a group's members."""

from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups import events, models
from dibs.groups.deletion import get_deletion_record_path, write_group_deletion
from dibs.groups.membership import get_memberships, is_account_deleted, replace_member, require_group
from dibs.groups.names import is_name_taken
from dibs.groups.records import GROUPS, MEMBERSHIPS, Group, Member
from dibs.runtime.context import RequestContext
from dibs.runtime.idempotency import get_idempotency_path, save_result
from dibs.runtime.operations import Done


def update_member(context: RequestContext, arguments: models.UpdateMember) -> Done:
    """Changes the caller's name in one group. Past records keep the name of their time."""
    group_id, uid = arguments.group_id, context.uid

    def apply_name(transaction: Transaction) -> None:
        transaction.prefetch_documents(
            transaction.get_path(GROUPS, group_id), transaction.get_path(MEMBERSHIPS, uid)
        )
        group = require_group(transaction, uid, group_id)
        member = group["members"][uid]
        if member["name"] != arguments.name:
            if is_name_taken(group, uid, arguments.name):
                raise InvalidArgumentError("name", "is already used by another member of the group")
            write_member(transaction, group_id, group, uid, {**member, "name": arguments.name})

    run_transaction(context.store, apply_name)
    return {}


def set_role(context: RequestContext, arguments: models.SetRole) -> Done:
    """Owners only. The last owner cannot give up the role."""
    group_id, uid = arguments.group_id, arguments.uid

    def apply_role(transaction: Transaction) -> None:
        transaction.prefetch_documents(
            transaction.get_path(GROUPS, group_id), transaction.get_path(MEMBERSHIPS, uid)
        )
        member = require_group(transaction, context.uid, group_id)["members"].get(uid)
        # A repeat must succeed even though the first request ended the caller's ownership.
        if member and uid == context.uid and member["role"] == arguments.role:
            return
        group = require_group(transaction, context.uid, group_id, as_owner=True)
        if member is None:
            raise ForbiddenError
        if member["role"] != arguments.role:
            write_member(transaction, group_id, group, uid, {**member, "role": arguments.role})
            if uid != context.uid:
                events.enqueue_role_changed(
                    transaction, group_id, group, context.uid, uid, role=arguments.role
                )

    run_transaction(context.store, apply_role)
    return {}


def remove_member(context: RequestContext, arguments: models.RemoveMember) -> bool:
    """Returns whether the group is deleted, because `uid` was its last member."""
    group_id, uid = arguments.group_id, arguments.uid
    is_leaving = uid == context.uid
    leave_record_path = get_idempotency_path(context.store, context.uid, "leave", group_id)
    deletion_record_path = get_deletion_record_path(context, group_id)

    def apply_removal(transaction: Transaction) -> bool:
        transaction.prefetch_documents(
            transaction.get_path(GROUPS, group_id),
            transaction.get_path(MEMBERSHIPS, uid),
            leave_record_path,
            deletion_record_path,
        )
        if is_leaving and group_id not in get_memberships(transaction, uid):
            if transaction.get_unguarded(deletion_record_path):
                return True
            if transaction.get_unguarded(leave_record_path):
                return False
        group = require_group(transaction, context.uid, group_id, as_owner=not is_leaving)
        if group["members"].keys() == {uid}:
            if arguments.keep_group:
                raise InvalidArgumentError("uid", "is the last member, whose leaving would delete the group")
            write_group_deletion(transaction, group_id, group)
            save_result(transaction, deletion_record_path, {})
            return True
        if uid in group["members"]:
            # All invites are revoked, because the removed member may have kept a code.
            write_member(transaction, group_id, {**group, "invites": {}}, uid, None)
            if is_leaving:
                save_result(transaction, leave_record_path, {}, uid=uid, groupId=group_id)
            else:
                events.enqueue_member_removed(transaction, group_id, group, context.uid, uid)
        return False

    return run_transaction(context.store, apply_removal)


def write_member(
    transaction: Transaction, group_id: str, group: Group, uid: str, member: Member | None
) -> None:
    group = replace_member(transaction, group_id, group, uid, member)
    if all(entry["role"] != "owner" for entry in group["members"].values()):
        raise InvalidArgumentError("uid", "is the group's only owner; make another member an owner first")
    transaction.update_document(transaction.get_path(GROUPS, group_id), dict(group))


def require_group_capacity(transaction: Transaction, uid: str) -> None:
    """Raises an error if the account cannot belong to one more group."""
    if is_account_deleted(transaction, uid):
        raise ForbiddenError
    if len(get_memberships(transaction, uid)) >= models.MAX_GROUPS_PER_ACCOUNT:
        raise InvalidArgumentError("account", f"already belongs to {models.MAX_GROUPS_PER_ACCOUNT} groups")
