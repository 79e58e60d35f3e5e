"""The conventions that every operation follows."""

import json
import time
import unicodedata

import pytest
import requests

from dibs.deployment.request_limits import MAX_REQUEST_BYTES
from dibs.testing import CallError, race
from tests.support.calls import (
    acquire_lock,
    assert_rejected,
    check_task,
)
from tests.support.family import Family
from tests.support.in_process_backend import create_app_backend
from tests.support.values import generate_client_id

CALLABLES = list(create_app_backend().operations)


@pytest.fixture(scope="module")
def http_family(dibs_user):
    return Family(dibs_user)


@pytest.mark.parametrize("name", CALLABLES)
def test_a_caller_must_be_signed_in(dibs_emulators, name):
    response = requests.post(dibs_emulators.url(name), json={"data": {}})
    assert (response.status_code, response.json()["error"]["status"]) == (401, "UNAUTHENTICATED")


def test_results_carry_the_servers_time_in_milliseconds(http_family):
    before = time.time_ns() // 1_000_000
    result = http_family.dad.call("createInvite", groupId=http_family.id)
    assert before <= result["serverTime"] <= time.time() * 1000


def test_null_counts_as_absent(http_family):
    assert (
        acquire_lock(http_family.dad, http_family.create_document(), lockId=None, takeOver=None)["status"]
        == "acquired"
    )
    with assert_rejected("invalid", "docId: is required"):
        acquire_lock(http_family.dad, None)


def test_a_forbidden_and_a_missing_resource_get_the_same_error(http_family, dibs_user):
    non_member, doc_id, task_id = (
        dibs_user("Stranger"),
        http_family.create_document(),
        http_family.create_task(),
    )
    answers = set()
    for call in (
        lambda: acquire_lock(non_member, doc_id),
        lambda: acquire_lock(non_member, "nothing"),
        lambda: check_task(non_member, task_id),
        lambda: check_task(non_member, "nothing"),
        lambda: non_member.call("createInvite", groupId=http_family.id),
        lambda: non_member.call("joinGroup", code="nothing", memberName="Stranger"),
    ):
        with pytest.raises(CallError) as caught:
            call()
        answers.add((caught.value.status, caught.value.reason, caught.value.message))
    assert [answer[:2] for answer in answers] == [("PERMISSION_DENIED", "forbidden")]


@pytest.mark.parametrize(
    ("name", "arguments", "id_field"),
    [
        ("createGroup", {"name": "G", "timeZone": "UTC", "memberName": "M"}, "groupId"),
        ("createInvite", {}, "code"),
        ("createDocument", {"title": "T"}, "docId"),
        ("createTask", {"title": "T", "schedule": {"repeat": "daily"}}, "taskId"),
    ],
)
def test_concurrent_repeats_of_a_create_make_one_resource(http_family, name, arguments, id_field):
    arguments = {
        **arguments,
        "requestId": generate_client_id(),
        **({} if name == "createGroup" else {"groupId": http_family.id}),
    }
    results = race(*[lambda: http_family.dad.call(name, **arguments)[id_field]] * 6)
    assert len(set(results)) == 1
    assert http_family.mum.call(name, **arguments)[id_field] != results[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"title": 7}, "title: must be a valid string"),
        ({"title": "  "}, "title: must not be blank"),
        ({"title": "가" * 201}, "title: must be at most 200 characters"),
        ({"title": "a\x00"}, "title: must not contain control characters"),
        ({"title": "\ud800"}, "title: "),
        ({"content": "\ud800"}, "content: "),
        ({"content": "가" * 266_667}, "content: must be at most 800,000 bytes"),
        ({"content": "a" * MAX_REQUEST_BYTES}, "content: makes the request larger than 5,000,000 bytes"),
        ({"content": [0] * 100_000}, "content: has too many values"),
        ({"content": json.loads("[" * 50 + "]" * 50)}, "content: is nested more than 8 levels deep"),
        ({"groupId": "a/b"}, "groupId: must be an ID"),
        ({"groupId": "__id__"}, "groupId: must be an ID"),
        ({"requestId": "no spaces"}, "requestId: must be 1 to 64 letters"),
        ({"requestId": "a" * 65}, "requestId: must be 1 to 64 letters"),
        ({"uid": "someone"}, "uid: is not a known argument"),
        ({"group_id": None}, "group_id: is not a known argument"),
    ],
    ids=range(16),
)
def test_bad_input_names_the_field_and_the_cause_and_writes_nothing(
    http_family, read_document, change, message
):
    before = read_document(f"groups/{http_family.id}")
    with assert_rejected("invalid", message):
        http_family.dad.call("createDocument", **{"groupId": http_family.id, "title": "T", **change})
    assert read_document(f"groups/{http_family.id}") == before


@pytest.mark.parametrize(
    "body", [b"{}", b"[]", b'{"data": 3}', b'{"data": {}, "more": 1}', b'{"data": {"at": 1e999}}']
)
def test_a_body_that_is_not_a_call_is_invalid(dibs_emulators, http_family, body):
    headers = {"Authorization": f"Bearer {http_family.dad.token}", "Content-Type": "application/json"}
    response = requests.post(dibs_emulators.url("previewSchedule"), data=body, headers=headers)
    assert (response.status_code, response.json()["error"]["details"]["reason"]) == (400, "invalid")


@pytest.mark.parametrize(
    "content", ["가" * 266_666, "\x01" * 800_000, " 한\r\n\u1112\u1161 \t"], ids=range(3)
)
def test_content_up_to_the_limit_is_kept_exactly(http_family, read_document, content):
    assert read_document(f"documents/{http_family.create_document(content)}")["content"] == content


def test_input_as_people_type_it_works_like_the_clean_form(http_family, dibs_user, read_document):
    decomposed = unicodedata.normalize("NFD", "한" * 200)
    group = http_family.dad.call(
        "createGroup", name=f" {decomposed}\n", timeZone=" america/new york ", memberName="A"
    )
    kept = read_document(f"groups/{group['groupId']}")
    assert (kept["name"], kept["timeZone"]) == ("한" * 200, "America/New_York")
    retyped_code = f" {http_family.code[:12].upper()} {http_family.code[12:]}\n"
    assert dibs_user("B").call("joinGroup", code=retyped_code, memberName="B")["groupId"] == http_family.id
    assert (
        read_document(f"tasks/{http_family.create_task({'repeat': ' Weekly'})}")["schedule"]["repeat"]
        == "weekly"
    )


@pytest.mark.parametrize("title", ["\u200b", " \u3164 ", "\u2060\ufeff", "\u2800"], ids=ascii)
def test_a_title_with_no_visible_character_is_blank(family, title):
    with assert_rejected("invalid", "title: must not be blank"):
        family.dad.call("createDocument", groupId=family.id, title=title)


def test_a_request_id_that_is_reused_with_other_arguments_is_invalid(backend, family):
    arguments = {"groupId": family.id, "requestId": "form-1"}
    doc_id = family.dad.call("createDocument", **arguments, title="Plan")["docId"]
    assert family.dad.call("createDocument", **arguments, title=" Plan", content="")["docId"] == doc_id
    with assert_rejected("invalid", "requestId: form-1 was already used"):
        family.dad.call("createDocument", **arguments, title="Corrected plan")
    assert list(backend.read_collection("documents")) == [doc_id]
