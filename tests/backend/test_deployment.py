"""`dibs.functions`: which functions it defines, their options, and how they handle a request."""

import json
import os
import socket
import time
from datetime import timedelta

import flask
import pytest
from firebase_functions import options

import dibs
from dibs.firestore import retry
from dibs.groups.models import JoinGroup
from dibs.runtime.context import RequestContext
from dibs.runtime.feature import Feature
from dibs.runtime.operations import Done

DISPATCHER = dibs.Settings(dispatcher="api", standalone_operations=["checkTask"])


def create_locks(collection="notes", **lock_options):
    return dibs.Locks(
        collection, access=lambda *_: dibs.Access.EDIT, display_name=lambda *_: "Ann", **lock_options
    )


def get_endpoints(cloud_functions):
    return {name: function.__firebase_endpoint__ for name, function in cloud_functions.items()}


def send_request(function, path="/", user=None, **request):
    """Calls the function directly, because the emulator's proxy would parse the JSON first."""
    headers = {"Authorization": f"Bearer {user.token}"} if user else {}
    with flask.Flask(__name__).test_request_context(
        path, method="POST", content_type="application/json", headers=headers, **request
    ):
        return function(flask.request)


def raise_error(context: RequestContext, arguments: JoinGroup) -> Done:
    raise RuntimeError("a bug")


class FailingFeature(Feature):
    operations = frozendict(fail=raise_error)


@pytest.fixture
def user(dibs_user):
    return dibs_user("Ann")


@pytest.fixture
def set_global_options(monkeypatch):
    monkeypatch.setattr(options, "_GLOBAL_OPTIONS", options._GLOBAL_OPTIONS)  # restored afterwards
    return options.set_global_options


def test_each_feature_deploys_only_what_it_needs():
    lock_names = {"acquireLock", "renewLock", "releaseLock", "cleanupExpiredLocks"}
    assert dibs.functions(create_locks()).keys() == lock_names
    assert {"watchLock", "registerDevice"} <= dibs.functions(create_locks(), dibs.Notifications()).keys()
    names = dibs.functions(dibs.Checks()).keys()
    assert {"createGroup", "checkTask", "sendReminders", "remindTasks"} <= names
    assert not {"acquireLock", "createDocument", "cleanupExpiredLocks"} & names


def test_two_locked_collections_need_a_suffix():
    with pytest.raises(ValueError, match="suffix"):
        dibs.functions(create_locks(), dibs.Documents())
    names = dibs.functions(create_locks(), create_locks("pages", suffix="Pages")).keys()
    assert {"acquireLock", "acquireLockPages"} <= names


def test_the_dispatcher_replaces_the_callables_and_the_subscribers():
    endpoints = get_endpoints(dibs.functions(dibs.Checks(), settings=DISPATCHER))
    assert {name for name, endpoint in endpoints.items() if endpoint.callableTrigger is not None} == {
        "api",
        "checkTask",
    }
    subscribers = [name for name, endpoint in endpoints.items() if "topic" in str(endpoint.eventTrigger)]
    assert subscribers == ["apiWorker"]
    assert endpoints["sendReminders"].scheduleTrigger["schedule"] == "*/5 * * * *"


@pytest.mark.parametrize("path", ["/api/previewSchedule", "/previewSchedule"])
def test_the_dispatcher_routes_by_the_last_path_segment(user, path):
    dispatcher = dibs.functions(dibs.Checks(), settings=DISPATCHER)["api"]
    data = {"schedule": {"repeat": "daily"}, "timeZone": "UTC", "count": 2}
    assert len(send_request(dispatcher, path, user, json={"data": data}).json["result"]["periods"]) == 2


@pytest.mark.parametrize("path", ["/", "/api", "/api/acquireLock", "/api/sendReminders"])
def test_an_unknown_operation_is_not_found(user, path):
    dispatcher = dibs.functions(dibs.Checks(), settings=DISPATCHER)["api"]
    response = send_request(dispatcher, path, user, json={"data": {}})
    assert (response.status_code, response.json["error"]["status"]) == (404, "NOT_FOUND")


@pytest.mark.parametrize(
    "settings",
    [
        {"dispatcher": "a/b"},
        {"dispatcher": "api", "standalone_operations": ["typo"]},
        {"max_instances": 0},
        {"database": "My DB"},
        {"collection_prefix": "a/b"},
    ],
)
def test_an_invalid_setting_is_named_at_import(settings):
    with pytest.raises(ValueError, match=list(settings)[-1]):
        dibs.functions(dibs.Checks(), settings=dibs.Settings(**settings))


def test_a_setting_comes_from_dibs_then_the_host_then_the_default(set_global_options):
    set_global_options(region="europe-west1", max_instances=7, memory=1024)
    endpoints = get_endpoints(dibs.functions(dibs.Checks(), settings=dibs.Settings(max_instances=3)))
    assert {
        (
            *endpoint.region,
            endpoint.availableMemoryMb,
            endpoint.maxInstances,
            endpoint.cpu,
            endpoint.concurrency,
        )
        for endpoint in endpoints.values()
    } == {("europe-west1", 1024, 3, 1, 80)}


@pytest.mark.parametrize(("override", "expected_status"), [(None, 401), (False, 200)])
def test_app_check_is_inherited_from_the_host(set_global_options, user, override, expected_status):
    set_global_options(enforce_app_check=True)
    function = dibs.functions(dibs.Checks(), settings=dibs.Settings(enforce_app_check=override))[
        "previewSchedule"
    ]
    data = {"schedule": {"repeat": "daily"}, "timeZone": "UTC"}
    assert send_request(function, user=user, json={"data": data}).status_code == expected_status


def test_the_prefix_and_the_database_reach_every_trigger():
    settings = dibs.Settings(database="clinic", collection_prefix="dibs_")
    endpoints = get_endpoints(dibs.functions(dibs.Checks(), settings=settings))
    outbox_trigger = endpoints["deliverAnnouncement"].eventTrigger
    assert outbox_trigger["eventFilters"]["database"] == "clinic"
    assert outbox_trigger["eventFilterPathPatterns"]["document"] == "dibs_announcements/{id}"
    assert endpoints["remindTasks"].eventTrigger["eventFilters"]["topic"] == "dibs_dibs-reminders"


@pytest.mark.parametrize(
    "lock_options",
    [
        {"fields": "role"},
        {"fields": ["meta.role"]},
        {"ttl": 120},
        {"ttl": timedelta(0)},
        {"on_save": lambda fields: None},
        {"related": ["teams/blue"]},
        {"suffix": "my-notes"},
        {"version_field": ""},
    ],
    ids=str,
)
def test_an_invalid_lock_option_is_named_at_import(lock_options):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(lock_options))} "):
        create_locks(**lock_options)


@pytest.mark.parametrize(("target", "expected_threads"), [("checkTask", "80"), ("hostFunction", None)])
def test_only_an_instance_of_a_dibs_function_gets_its_thread_count(monkeypatch, target, expected_threads):
    monkeypatch.setattr(os, "environ", {"FUNCTION_TARGET": target})
    dibs.functions(dibs.Checks())
    assert os.environ.get("THREADS") == expected_threads


def test_a_function_of_the_host_is_never_replaced():
    source = "def createGroup(): ...\nglobals().update(dibs.functions(dibs.Checks()))"
    with pytest.raises(ValueError, match="already defines createGroup"):
        exec(source, {"__name__": "main", "dibs": dibs})


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"\xff", b"[" * 4_000_000, b'"\\' * 2_000_000, b'{"data":' + b"9" * 50_000 + b"}"],
    ids=range(6),
)
def test_malformed_json_is_invalid(body):
    response = send_request(dibs.functions(FailingFeature())["fail"], data=body)
    assert (response.status_code, response.json["error"]["details"]["reason"]) == (400, "invalid")


def test_a_failure_is_logged_with_its_traceback_and_without_the_request(user, capsys):
    function, secret = dibs.functions(FailingFeature())["fail"], "invitecode"
    failed = send_request(function, user=user, json={"data": {"code": secret, "memberName": "M"}})
    send_request(function, user=user, json={"data": {secret: 1}})
    assert failed.status_code == 500
    assert "details" not in failed.json["error"]
    log_text = "".join(capsys.readouterr())
    rejection, failure = map(json.loads, log_text.splitlines())
    assert (rejection["reason"], failure["severity"], failure["function"]) == ("invalid", "ERROR", "fail")
    assert "in raise_error" in failure["stack_trace"]
    assert secret not in log_text
    assert user.token not in log_text


def test_a_firestore_that_hangs_gives_unavailable_at_the_deadline(user, monkeypatch):
    # One RPC's own timeout is out of reach here, so only the request's deadline can end the call.
    monkeypatch.setattr(retry, "DEADLINE_SECONDS", 0.2)
    monkeypatch.setattr(retry, "RPC_TIMEOUT_SECONDS", 3_600)
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", f"127.0.0.1:{silent_server.getsockname()[1]}")
        function = dibs.functions(create_locks())["acquireLock"]
        response = send_request(function, user=user, json={"data": {"docId": "note"}})
    assert (response.status_code, response.json["error"]["status"]) == (503, "UNAVAILABLE")


def test_all_transactions_of_a_request_share_one_deadline(monkeypatch):
    now = 1_000.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    with retry.enforce_deadline():
        now += 20
        with retry.enforce_deadline():
            assert retry.get_rpc_timeout_seconds() == 4
            now += 4
            with pytest.raises(retry.TransactionTimeoutError):
                retry.get_rpc_timeout_seconds()
