"""Members' names, invite codes, and the events about a membership."""

import unicodedata

import pytest

from dibs.core.clock import DAY_MS
from tests.support.calls import acquire_lock, assert_rejected, check_task
from tests.support.format_1 import load_format_1_sample
from tests.support.in_process_backend import InProcessUser


def test_a_new_name_applies_to_new_records_only(backend, family):
    first_task_id, second_task_id, doc_id = (
        family.create_task(),
        family.create_task(),
        family.create_document(),
    )
    check_task(family.mum, first_task_id)
    family.mum.call("updateMember", groupId=family.id, name=" Mina ")
    assert check_task(family.mum, second_task_id)["check"]["byName"] == "Mina"
    assert check_task(family.dad, first_task_id)["check"]["byName"] == "엄마"
    acquire_lock(family.mum, doc_id)
    assert acquire_lock(family.dad, doc_id)["holder"]["name"] == "Mina"
    with assert_rejected("forbidden"):
        backend.sign_up("Stranger").call("updateMember", groupId=family.id, name="Stranger")


@pytest.mark.parametrize("name", ["ben lee", "BenLee", "Ben\u200b Lee", "\uff22en Lee"], ids=ascii)
def test_a_member_cannot_take_a_name_that_looks_like_another_members(family, name):
    family.kid.call("updateMember", groupId=family.id, name="Ben Lee")
    with assert_rejected("invalid", "name: is already used"):
        family.mum.call("updateMember", groupId=family.id, name=name)
    family.kid.call("updateMember", groupId=family.id, name=name)


def test_joining_with_a_taken_name_adds_a_suffix(backend, family):
    def join_group(name):
        return backend.sign_up(name).call("joinGroup", code=family.code, memberName=name)["memberName"]

    assert [join_group("지민"), join_group(unicodedata.normalize("NFD", "지민"))] == ["지민 (2)", "지민 (3)"]
    assert [join_group("a" * 200), join_group("a" * 200)] == ["a" * 200, "a" * 196 + " (2)"]


def test_two_users_who_join_at_once_with_one_name_get_different_names(backend, family):
    backend.store.run_before_next_commit(lambda: family.add_member("Ben"))
    assert (
        backend.sign_up("Ben").call("joinGroup", code=family.code, memberName="Ben")["memberName"]
        == "Ben (2)"
    )


def test_a_preview_names_the_group_while_the_invite_is_open(backend, family):
    guest = backend.sign_up("Guest")
    preview = guest.call("previewInvite", code=f"({family.code.upper()}).")
    assert preview == {"groupName": "우리 집", "isMember": False, "serverTime": backend.now}
    backend.now += 7 * DAY_MS
    for code in (family.code, "unknown", "..."):
        with assert_rejected("forbidden"):
            guest.call("previewInvite", code=code)
    assert family.mum.call("previewInvite", code=family.code)["isMember"] is True


def test_a_repeated_request_returns_the_same_code_although_neither_is_stored(backend, family):
    request = {"groupId": family.id, "requestId": "secret-request"}
    backend.store.drop_next_commit_response()
    invite = family.dad.call("createInvite", **request)
    assert family.dad.call("createInvite", **request) == invite
    assert family.mum.call("createInvite", **request)["code"] != invite["code"]
    assert backend.read_document(f"groups/{family.id}")["invites"][invite["inviteId"]] == invite["expiresAt"]
    database_text = str(backend.read_database())
    assert [text for text in (invite["code"], family.code, "secret-request") if text in database_text] == []


def test_a_code_that_format_1_stored_is_erased_and_its_invite_still_works(backend):
    ids = load_format_1_sample(backend)
    backend.run_job("finishDeletions")
    assert ids["code"] not in str(backend.read_database())
    assert backend.sign_up("New").call("previewInvite", code=ids["code"])["groupName"] == "우리 집"
    repeated = InProcessUser(backend, "dad", "dad").call(
        "createDocument", groupId=ids["group"], title="T", requestId="made"
    )
    assert repeated["docId"] == ids["doc"]


def test_the_search_for_stored_codes_stops_after_a_run_that_finds_none(backend):
    load_format_1_sample(backend)
    query_counts = []
    for _ in range(4):
        backend.store.reset_counters()
        backend.run_job("finishDeletions")
        query_counts.append(backend.store.round_trips["query"])
    assert query_counts == [2, 2, 1, 1]


def test_a_member_is_notified_once_of_a_role_change_and_of_their_removal(backend, family):
    for _ in range(2):
        family.dad.call("setRole", groupId=family.id, uid=family.mum.uid, role="owner")
        family.dad.call("removeMember", groupId=family.id, uid=family.kid.uid)
    (role_changed,), (removed,) = backend.read_inbox(family.mum), backend.read_inbox(family.kid)
    expected = {"title": "우리 집", "byName": "아빠", "groupId": family.id}
    assert role_changed.items() >= {**expected, "kind": "role_changed", "role": "owner"}.items()
    assert removed.items() >= {**expected, "kind": "member_removed"}.items()
    assert backend.read_inbox(family.dad) == []


def test_nobody_is_notified_of_their_own_change(backend, family):
    family.dad.call("setRole", groupId=family.id, uid=family.mum.uid, role="owner")
    family.dad.call("setRole", groupId=family.id, uid=family.dad.uid, role="member")
    family.kid.call("removeMember", groupId=family.id, uid=family.kid.uid)
    assert backend.read_inbox(family.dad) == backend.read_inbox(family.kid) == []
