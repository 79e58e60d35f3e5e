"""Arguments and results of the group operations."""

from typing import Annotated, TypedDict

from pydantic import AfterValidator

from dibs.core.arguments import Arguments
from dibs.core.field_types import CaseInsensitive, Id, Name, TimeOrEmpty, Zone
from dibs.groups.records import Role
from dibs.runtime.idempotency import CreateArguments

MAX_MEMBERS = 200
MAX_GROUPS_PER_ACCOUNT = 100
MAX_OPEN_INVITES = 250


class CreateGroup(CreateArguments):
    name: Name
    time_zone: Zone
    member_name: Name
    day_starts_at: TimeOrEmpty = "00:00"


class InGroup(Arguments):
    group_id: Id


class CreateInvite(CreateArguments, InGroup):
    pass


def _normalize_code(code: str) -> str:
    """Ignores case, spaces and punctuation, because codes are retyped, wrapped and quoted in sentences."""
    return "".join(filter(str.isalnum, code.lower()))


class WithCode(Arguments):
    code: Annotated[Name, AfterValidator(_normalize_code)]


class JoinGroup(WithCode):
    member_name: Name


class UpdateMember(InGroup):
    name: Name


class DeleteAccount(Arguments):
    pass


class OnMember(InGroup):
    uid: Id


class RemoveMember(OnMember):
    keep_group: bool = False


class SetRole(OnMember):
    role: Annotated[Role, CaseInsensitive]


class UpdateGroup(InGroup):
    name: Name | None = None
    time_zone: Zone | None = None
    day_starts_at: TimeOrEmpty | None = None


class GroupResult(TypedDict):
    groupId: str


class Joined(GroupResult):
    memberName: str


class InviteResult(TypedDict):
    code: str
    inviteId: str  # the invite's key in the group's `invites`, for as long as it is open
    expiresAt: int


class InvitePreview(TypedDict):
    groupName: str
    isMember: bool
