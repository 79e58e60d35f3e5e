"""Shorthands for the operations that most tests call."""

from contextlib import contextmanager

import pytest

import dibs
from dibs.testing import CallError
from tests.support.values import generate_client_id


def acquire_lock(user, doc_id, **arguments):
    return user.call("acquireLock", docId=doc_id, **arguments)


def save_document(user, doc_id, lock, content="changed", **arguments):
    defaults = {"lockId": lock["lockId"], "baseVersion": lock["version"], "saveId": generate_client_id()}
    return user.call("saveDocument", docId=doc_id, content=content, **defaults | arguments)


def check_task(user, task_id, **arguments):
    return user.call("checkTask", taskId=task_id, **{"tapId": generate_client_id(), **arguments})


def log_check(user, task_id, at, **arguments):
    return user.call("logCheck", taskId=task_id, tappedAt=at, **{"tapId": generate_client_id(), **arguments})


def undo_check(user, task_id, tap_id):
    return user.call("undoCheck", taskId=task_id, tapId=tap_id)


@contextmanager
def assert_rejected(reason, message_part="", *, permanent=True):
    with pytest.raises((CallError, dibs.DibsError)) as caught:
        yield
    assert caught.value.details == {"reason": reason, "permanent": permanent}
    assert message_part in caught.value.message
