"""The stored forms of groups, memberships, invites and pending deletions."""

from typing import Literal, TypedDict

from dibs.firestore.paths import Collection
from dibs.firestore.query import Query
from dibs.firestore.store import Store

# The read rule of a collection whose documents have a `groupId`.
MEMBER_READ_RULE = "isMemberOf(resource.data.groupId)"

GROUPS = Collection("groups", read_rule="request.auth.uid in resource.data.memberUids")
MEMBERSHIPS = Collection("memberships")
INVITES = Collection("invites", expires=True)
DELETIONS = Collection("pendingDeletions")

CLIENT_QUERIES = (Query(GROUPS, (("memberUids", "array-contains"),)),)

type Role = Literal["owner", "member"]
type DeletionKind = Literal["group", "account"]


class Member(TypedDict):
    name: str
    role: Role


class Group(TypedDict):
    """`/groups/{groupId}`"""

    name: str
    timeZone: str
    dayStartsAt: str
    members: dict[str, Member]
    memberUids: list[str]  # the keys of `members`, for `array-contains` queries
    invites: dict[str, int]  # the expiry time of each open invite, by the digest of its code
    taskIds: list[str]
    documentCount: int
    createdAt: int


class AuthUser(TypedDict):
    tenantId: str | None


class Deletion(TypedDict, total=False):
    """`/pendingDeletions/{kind}_{id}`: a deleted group or account whose records may remain."""

    dueAt: int  # when the scheduled job runs the next pass
    finalPassAt: int
    memberUids: list[str]  # a group's last members
    groupIds: list[str]  # an account's last groups
    authUser: AuthUser | None  # None once the Firebase Auth user is deleted


def get_deletion_path(store: Store, kind: DeletionKind, owner_id: str) -> str:
    return store.get_path(DELETIONS, f"{kind}_{owner_id}")
