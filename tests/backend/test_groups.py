import pytest

from dibs.core.clock import DAY_MS
from dibs.groups import models
from dibs.testing import CallError, race
from tests.support.calls import (
    acquire_lock,
    assert_rejected,
    check_task,
    save_document,
)
from tests.support.family import Family


def test_the_creator_is_an_owner_and_users_who_join_are_members(http_family, read_document):
    group = read_document(f"groups/{http_family.id}")
    assert group["dayStartsAt"] == "00:00"
    assert group["members"][http_family.dad.uid] == {"name": "아빠", "role": "owner"}
    assert group["members"][http_family.mum.uid] == {"name": "엄마", "role": "member"}


def test_create_group_requires_an_iana_time_zone(family):
    with assert_rejected("invalid", "timeZone: is required"):
        family.dad.call("createGroup", name="G", memberName="M")
    for zone in ("KST", "+09:00", "../etc/passwd", "Asia"):
        with assert_rejected("invalid", "timeZone: must be an IANA"):
            family.dad.call("createGroup", name="G", memberName="M", timeZone=zone)


def test_joining_again_changes_nothing(http_family, read_document):
    before = read_document(f"groups/{http_family.id}")
    assert (
        http_family.dad.call("joinGroup", code=http_family.code, memberName="Other")["groupId"]
        == http_family.id
    )
    assert read_document(f"groups/{http_family.id}") == before


def test_an_invite_expires_after_seven_days(backend, family):
    family.code = family.kid.call("createInvite", groupId=family.id)["code"]
    backend.now += 7 * DAY_MS - 1
    family.add_member("In time")
    backend.now += 1
    with assert_rejected("forbidden"):
        family.add_member("Too late")


@pytest.mark.parametrize("operation", ["removeMember", "revokeInvites"])
def test_open_invites_are_revoked(http_family, operation):
    http_family.dad.call(
        operation,
        groupId=http_family.id,
        **({"uid": http_family.kid.uid} if operation == "removeMember" else {}),
    )
    with assert_rejected("forbidden"):
        http_family.add_member("Late")


def test_only_owners_change_roles_members_settings_and_invites(http_family):
    for name, arguments in [
        ("setRole", {"uid": http_family.mum.uid, "role": "owner"}),
        ("removeMember", {"uid": http_family.kid.uid}),
        ("updateGroup", {"name": "Mine"}),
        ("revokeInvites", {}),
    ]:
        with assert_rejected("forbidden"):
            http_family.mum.call(name, groupId=http_family.id, **arguments)
    http_family.dad.call("setRole", groupId=http_family.id, uid=http_family.mum.uid, role="owner")
    http_family.mum.call("removeMember", groupId=http_family.id, uid=http_family.dad.uid)


def test_the_only_owner_keeps_the_role_while_other_members_remain(http_family, read_document):
    with assert_rejected("invalid", "only owner"):
        http_family.dad.call("setRole", groupId=http_family.id, uid=http_family.dad.uid, role="member")
    with assert_rejected("invalid", "only owner"):
        http_family.dad.call("removeMember", groupId=http_family.id, uid=http_family.dad.uid)
    for user in (http_family.mum, http_family.kid, http_family.dad):
        http_family.dad.call("removeMember", groupId=http_family.id, uid=user.uid)
    assert read_document(f"groups/{http_family.id}") is None


def test_two_owners_leaving_at_once_leave_one(http_family, read_document):
    http_family.dad.call("setRole", groupId=http_family.id, uid=http_family.mum.uid, role="owner")

    def leave_group(user):
        try:
            return user.call("removeMember", groupId=http_family.id, uid=user.uid) and "left"
        except CallError as error:
            return error.reason

    assert sorted(race(lambda: leave_group(http_family.dad), lambda: leave_group(http_family.mum))) == [
        "invalid",
        "left",
    ]
    assert sorted(
        member["role"] for member in read_document(f"groups/{http_family.id}")["members"].values()
    ) == [
        "member",
        "owner",
    ]


def test_leaving_and_self_demotion_are_idempotent(family, backend):
    family.dad.call("setRole", groupId=family.id, uid=family.mum.uid, role="owner")
    for _ in range(2):
        family.dad.call("setRole", groupId=family.id, uid=family.dad.uid, role="member")
        family.kid.call("removeMember", groupId=family.id, uid=family.kid.uid)
    assert backend.read_document(f"groups/{family.id}")["members"].keys() == {family.dad.uid, family.mum.uid}
    non_member = backend.sign_up("Stranger")
    with assert_rejected("forbidden"):
        non_member.call("removeMember", groupId=family.id, uid=non_member.uid)


def test_removal_releases_locks_in_that_group_only_and_ends_access(http_family, dibs_user, read_document):
    other = Family(dibs_user)
    http_family.mum.call("joinGroup", code=other.code, memberName="엄마")
    doc_id, other_doc_id, task_id = (
        http_family.create_document(),
        other.create_document(),
        http_family.create_task(),
    )
    lock = acquire_lock(http_family.mum, doc_id)
    acquire_lock(http_family.mum, other_doc_id)
    http_family.dad.call("removeMember", groupId=http_family.id, uid=http_family.mum.uid)
    assert read_document(f"documents/{doc_id}")["editingBy"] is None
    assert read_document(f"documents/{other_doc_id}")["editingBy"] == http_family.mum.uid
    for call in (
        lambda: save_document(http_family.mum, doc_id, lock),
        lambda: check_task(http_family.mum, task_id),
    ):
        with assert_rejected("forbidden"):
            call()


def test_32_users_join_concurrently(http_family, large_group, read_document):
    _, users = large_group
    race(
        *[
            lambda user=user: user.call("joinGroup", code=http_family.code, memberName=user.name)
            for user in users
        ]
    )
    assert len(read_document(f"groups/{http_family.id}")["members"]) == 35


def test_a_group_is_limited_to_200_members(family):
    for number in range(models.MAX_MEMBERS - 3):
        family.add_member(f"Member {number}")
    with assert_rejected("invalid", "200 members"):
        family.add_member("One more")
