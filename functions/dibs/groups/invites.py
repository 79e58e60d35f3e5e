"""The operations that create, revoke, preview and accept invites."""

from typing import TypedDict

from dibs.core.clock import DAY_MS, to_datetime
from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.core.ids import compute_digest, derive_id, generate_id
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups import models
from dibs.groups.members import require_group_capacity, write_member
from dibs.groups.membership import create_in_group, find_group, require_group
from dibs.groups.names import get_distinct_name
from dibs.groups.records import GROUPS, INVITES, MEMBERSHIPS, Group, Member
from dibs.runtime.context import RequestContext
from dibs.runtime.operations import Done

INVITE_TTL_MS = 7 * DAY_MS


class _StoredResult(TypedDict):
    salt: str
    expiresAt: int


def create_invite(context: RequestContext, arguments: models.CreateInvite) -> models.InviteResult:
    """Any member may call it. Any number of people can use the code, for 7 days."""
    group_id = arguments.group_id
    # The code is derived from a stored salt and the `requestId`, of which only a digest is stored. A repeat
    # can thus compute the same code, and a reader of the database cannot.
    request_id = arguments.request_id or generate_id()

    def write_invite(transaction: Transaction) -> _StoredResult:
        group = require_group(transaction, context.uid, group_id)
        open_invites = {
            digest: expires_at
            for digest, expires_at in group["invites"].items()
            if expires_at > transaction.now
        }
        if len(open_invites) >= models.MAX_OPEN_INVITES:
            raise InvalidArgumentError("groupId", f"already has {models.MAX_OPEN_INVITES} open invites")
        salt, expires_at = generate_id(), transaction.now + INVITE_TTL_MS
        digest = compute_digest(derive_id(salt, request_id))
        transaction.update_document(
            transaction.get_path(GROUPS, group_id), {"invites": open_invites | {digest: expires_at}}
        )
        transaction.create_document(
            transaction.get_path(INVITES, digest), {"groupId": group_id, "expiresAt": to_datetime(expires_at)}
        )
        return {"salt": salt, "expiresAt": expires_at}

    stored_arguments = arguments.model_copy(update={"request_id": compute_digest(request_id)})
    result = create_in_group(context, stored_arguments, group_id, "invite", write_invite)
    code = derive_id(result["salt"], request_id)
    return {"code": code, "inviteId": compute_digest(code), "expiresAt": result["expiresAt"]}


def revoke_invites(context: RequestContext, arguments: models.InGroup) -> Done:
    """Owners only. Revokes all open invites."""

    def clear_invites(transaction: Transaction) -> None:
        if require_group(transaction, context.uid, arguments.group_id, as_owner=True)["invites"]:
            transaction.update_document(transaction.get_path(GROUPS, arguments.group_id), {"invites": {}})

    run_transaction(context.store, clear_invites)
    return {}


def preview_invite(context: RequestContext, arguments: models.WithCode) -> models.InvitePreview:
    """Names the group that `code` would join. It is `forbidden` whenever `joinGroup` would be."""

    def read_preview(transaction: Transaction) -> models.InvitePreview:
        _, group = _require_invited_group(transaction, context.uid, arguments.code)
        return {"groupName": group["name"], "isMember": context.uid in group["members"]}

    return run_transaction(context.store, read_preview)


def join_group(context: RequestContext, arguments: models.JoinGroup) -> models.Joined:
    """Joins with an invite's code. A taken name gets a suffix. A member who joins again is unchanged."""
    uid = context.uid

    def add_member(transaction: Transaction) -> models.Joined:
        group_id, group = _require_invited_group(transaction, uid, arguments.code)
        member = group["members"].get(uid)
        if member is None:
            if len(group["members"]) >= models.MAX_MEMBERS:
                raise InvalidArgumentError(
                    "code", f"is for a group that is full, at {models.MAX_MEMBERS} members"
                )
            require_group_capacity(transaction, uid)
            member = Member(name=get_distinct_name(group, uid, arguments.member_name), role="member")
            write_member(transaction, group_id, group, uid, member)
        return {"groupId": group_id, "memberName": member["name"]}

    return run_transaction(context.store, add_member)


def _require_invited_group(transaction: Transaction, uid: str, code: str) -> tuple[str, Group]:
    """The ID and the document of the code's group, if the invite is open or `uid` is already a member."""
    digest = compute_digest(code)
    invite_path = transaction.get_path(INVITES, digest)
    transaction.prefetch_documents(invite_path, transaction.get_path(MEMBERSHIPS, uid))
    invite = transaction.get_unguarded(invite_path)
    group = find_group(transaction, invite["groupId"]) if invite else None
    if not invite or not group:
        raise ForbiddenError
    if uid not in group["members"] and group["invites"].get(digest, 0) <= transaction.now:
        raise ForbiddenError
    return invite["groupId"], group
