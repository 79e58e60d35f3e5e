"""The events that tell a member about a change to their own membership."""

from typing import Literal

from dibs.firestore.transaction import Transaction
from dibs.groups.membership import find_group
from dibs.groups.records import GROUPS, Group, Member, Role
from dibs.runtime.events import Event, EventType, LocalizedText, enqueue_event

_ROLE_MESSAGES: frozendict[str, LocalizedText] = frozendict(
    owner={"en": "{who} made you an owner.", "ko": "{who} 회원님을 관리자로 지정했어요."},
    member={"en": "{who} changed your role to member.", "ko": "{who} 회원님을 일반 멤버로 바꿨어요."},
)


class RoleChangedEvent(Event):
    role: Role


def _find_member(transaction: Transaction, event: Event, uid: str) -> Member | None:
    group = find_group(transaction, event["groupId"] or "")
    return group["members"].get(uid) if group else None


def _has_role(transaction: Transaction, event: RoleChangedEvent, uid: str) -> bool:
    member = _find_member(transaction, event, uid)
    return member is not None and member["role"] == event["role"]


MEMBER_REMOVED = EventType(
    kind="member_removed",
    schema=Event,
    get_message=lambda _event: {
        "en": "{who} removed you from the group.",
        "ko": "{who} 회원님을 그룹에서 내보냈어요.",
    },
    is_current=lambda transaction, event, uid: _find_member(transaction, event, uid) is None,
    reaches_non_members=True,
)
ROLE_CHANGED = EventType(
    kind="role_changed",
    schema=RoleChangedEvent,
    get_message=lambda event: _ROLE_MESSAGES[event["role"]],
    is_current=_has_role,
)


def enqueue_member_removed(
    transaction: Transaction, group_id: str, group: Group, owner_uid: str, uid: str
) -> None:
    event = _create_event(transaction, "member_removed", group_id, group, owner_uid)
    enqueue_event(transaction, event, recipient_uids=[uid])


def enqueue_role_changed(
    transaction: Transaction, group_id: str, group: Group, owner_uid: str, uid: str, *, role: Role
) -> None:
    event: RoleChangedEvent = {
        **_create_event(transaction, "role_changed", group_id, group, owner_uid),
        "role": role,
    }
    enqueue_event(transaction, event, recipient_uids=[uid])


def _create_event(
    transaction: Transaction,
    kind: Literal["member_removed", "role_changed"],
    group_id: str,
    group: Group,
    owner_uid: str,
) -> Event:
    return Event(
        kind=kind,
        groupId=group_id,
        path=transaction.get_path(GROUPS, group_id),
        title=group["name"],
        byName=group["members"][owner_uid]["name"],
        at=transaction.now,
    )
