"""The first commit of a deletion, which ends all access and records the remaining work for `purge`."""

from google.cloud.firestore_v1 import DELETE_FIELD

from dibs.core.clock import MINUTE_MS
from dibs.core.errors import DocumentedError, InvalidArgumentError
from dibs.core.ids import compute_digest
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.membership import find_group, get_memberships, is_account_deleted, require_group
from dibs.groups.records import GROUPS, MEMBERSHIPS, Deletion, Group, get_deletion_path
from dibs.runtime.context import RequestContext
from dibs.runtime.idempotency import get_idempotency_path, save_result

MAX_SIGN_IN_AGE_MS = 5 * MINUTE_MS

# The last pass waits for every writer that started before the first commit. A job runs for up to 9 minutes.
GROUP_FINAL_PASS_DELAY_MS = 15 * MINUTE_MS
# A deleted user's ID token is also accepted for up to an hour.
ACCOUNT_FINAL_PASS_DELAY_MS = 75 * MINUTE_MS


class RecentSignInRequiredError(DocumentedError):
    """`deleteAccount` needs a sign-in in the last 5 minutes. Reauthenticate, then call it again."""

    reason = "recent_sign_in_required"


def get_deletion_record_path(context: RequestContext, group_id: str) -> str:
    """The record that recognises a repeated request. It outlives the group, so it holds only a digest."""
    return get_idempotency_path(context.store, context.uid, "deleteGroup", compute_digest(group_id))


def start_group_deletion(context: RequestContext, group_id: str) -> None:
    record_path = get_deletion_record_path(context, group_id)

    def apply_deletion(transaction: Transaction) -> None:
        transaction.prefetch_documents(transaction.get_path(GROUPS, group_id), record_path)
        if not transaction.get_unguarded(record_path):
            group = require_group(transaction, context.uid, group_id, as_owner=True)
            write_group_deletion(transaction, group_id, group)
            save_result(transaction, record_path, {})

    run_transaction(context.store, apply_deletion)


def write_group_deletion(transaction: Transaction, group_id: str, group: Group) -> None:
    """Every read rule and access check depends on the group's document or on a membership."""
    transaction.delete_document(transaction.get_path(GROUPS, group_id))
    for uid in group["members"]:
        transaction.write_unconditionally(
            transaction.get_path(MEMBERSHIPS, uid), {("groups", group_id): DELETE_FIELD}
        )
    deletion = Deletion(
        dueAt=transaction.now,
        finalPassAt=transaction.now + GROUP_FINAL_PASS_DELAY_MS,
        memberUids=group["memberUids"],
    )
    transaction.write_unconditionally(get_deletion_path(transaction.store, "group", group_id), deletion)


def start_account_deletion(context: RequestContext) -> None:
    """Leaves every group in one commit, and deletes each group that has no other member."""
    uid, claims = context.uid, context.caller.token

    def apply_deletion(transaction: Transaction) -> None:
        if is_account_deleted(transaction, uid):
            return
        group_ids = list(get_memberships(transaction, uid))
        transaction.prefetch_documents(*(transaction.get_path(GROUPS, group_id) for group_id in group_ids))
        for group_id in group_ids:
            if group := find_group(transaction, group_id):
                _leave_group(transaction, group_id, group, uid)
        # After the ownership check, so that nobody reauthenticates only to be rejected.
        if claims.get("auth_time", 0) * 1000 < transaction.now - MAX_SIGN_IN_AGE_MS:
            raise RecentSignInRequiredError("The last sign-in is more than 5 minutes old. Sign in again.")
        transaction.update_document(transaction.get_path(MEMBERSHIPS, uid), {"groups": {}, "isDeleted": True})
        deletion = Deletion(
            dueAt=transaction.now,
            finalPassAt=transaction.now + ACCOUNT_FINAL_PASS_DELAY_MS,
            groupIds=group_ids,
            authUser={"tenantId": claims.get("firebase", {}).get("tenant")},
        )
        transaction.write_unconditionally(get_deletion_path(transaction.store, "account", uid), deletion)

    run_transaction(context.store, apply_deletion)


def _leave_group(transaction: Transaction, group_id: str, group: Group, uid: str) -> None:
    other_roles = {key: member["role"] for key, member in group["members"].items() if key != uid}
    if not other_roles:
        write_group_deletion(transaction, group_id, group)
    elif "owner" in other_roles.values():
        changes = {("members", uid): DELETE_FIELD, "memberUids": sorted(other_roles), "invites": {}}
        transaction.update_document(transaction.get_path(GROUPS, group_id), changes)
    else:
        raise InvalidArgumentError(
            "account",
            f'is the only owner of the group "{group["name"]}"; make another member an owner, or delete it',
        )
