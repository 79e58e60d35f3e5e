"""Any JSON gets a result or a client error, and a rejected request writes nothing."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dibs
from dibs.runtime.operations import get_operation_types
from dibs.testing import CallError
from tests.support.family import Family
from tests.support.in_process_backend import InProcessBackend, create_app_backend

OPERATIONS = create_app_backend().operations

TEXT = st.text(st.characters(), max_size=8)
EDGES = ["", " ", "0000-00-00", "1900-01-01", "2999-12-31", "2027-02-30", "24:00", "23:59", "..", "__a__"]
EDGES += ["a/b", "\ud800", "monthly", "Pacific/Apia", "ko", "x" * 2000, -1, 0, 1, 31, 366, 2**53 - 1, 2**64]
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT
JSON = st.sampled_from(EDGES) | st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)
SCHEDULE_NAMES = ["repeat", "repeatDay", "every", "startDate", "endDate", "weekdays", "slots"]


def create_valid_values(family):
    return {
        **dict.fromkeys(["name", "title", "memberName", "content", "lockId", "saveId", "tapId", "fid"], "a"),
        "groupId": family.id,
        "docId": family.create_document(),
        "taskId": family.create_task(),
        "code": family.code,
        "uid": family.kid.uid,
        "role": "member",
        "timeZone": "UTC",
        **dict.fromkeys(["baseVersion", "version", "sequence"], 1),
        "draftId": "a",
        "from": "2027-01-01",
        "to": "2027-01-31",
        "schedule": {"repeat": "daily"},
        "tappedAt": 1_790_000_000_000,
    }


def generate_arguments(name, valid):
    """Mostly a valid call with one or two arguments replaced, which reaches more code than random data."""
    names = sorted(get_operation_types(OPERATIONS[name])[0].get_json_names())
    base = {argument_name: valid[argument_name] for argument_name in names if argument_name in valid}
    mutations = st.dictionaries(st.sampled_from(names or ["unknown"]), JSON, max_size=2)
    if "schedule" in names:
        schedules = st.dictionaries(st.sampled_from(SCHEDULE_NAMES), JSON, max_size=2)
        mutations |= schedules.map(lambda parts: {"schedule": {"repeat": "monthly", **parts}})
    return mutations.map(lambda parts: base | parts) | st.dictionaries(TEXT, JSON, max_size=2)


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_rejected_request_commits_nothing(dibs_emulators, name):
    backend = InProcessBackend()
    family = Family(backend.sign_up)

    @settings(max_examples=120)
    @given(generate_arguments(name, create_valid_values(family)))
    def send_request(data):
        backend.store.reset_counters()
        with contextlib.suppress(dibs.DibsError):
            assert "serverTime" in family.dad.call(name, **data)
            return
        assert backend.store.round_trips["commit"] == 0

    send_request()


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_call_gets_a_500(http_family, name):
    @settings(max_examples=20)
    @given(generate_arguments(name, create_valid_values(http_family)))
    def send_request(data):
        try:
            http_family.dad.call(name, **data)
        except CallError as error:
            if error.http_status >= 500 or error.reason is None:
                raise

    send_request()
