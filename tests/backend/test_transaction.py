"""The optimistic transaction: repeated writes to one document, and reads with a field mask."""

import pytest
from google.cloud.firestore_v1 import DELETE_FIELD, Increment

from dibs.firestore.snapshot import FieldNotReadError
from dibs.firestore.transaction import run_transaction

PATH = "things/one"
INITIAL = {"count": 1, "meta": {"a": 1}}


@pytest.fixture
def store(backend):
    backend.write_document(PATH, **INITIAL)
    return backend.store


@pytest.mark.parametrize(
    ("updates", "expected", "expected_write_count"),
    [
        ([{"x": 1}, {"y": 2}], INITIAL | {"x": 1, "y": 2}, 1),
        ([{"count": Increment(1)}, {"count": 7}], INITIAL | {"count": 7}, 1),
        ([{"count": 7}, {"count": Increment(1)}], INITIAL | {"count": 8}, 2),
        ([{"count": Increment(1)}, {"count": Increment(1)}], INITIAL | {"count": 3}, 2),
        ([{("meta", "b"): 2}, {("meta", "a"): DELETE_FIELD}], INITIAL | {"meta": {"b": 2}}, 1),
        ([{"meta": {"c": 3}}, {("meta", "b"): 2}], INITIAL | {"meta": {"b": 2, "c": 3}}, 2),
        ([{"x": 1}, None], None, 1),
        ([None, {"x": 1}], {"x": 1}, 2),
    ],
)
def test_writes_to_one_document_all_take_effect(backend, store, updates, expected, expected_write_count):
    def write_updates(transaction):
        for fields in updates:
            if fields is None:
                transaction.delete_document(PATH)
            else:
                transaction.update_document(PATH, fields)

    run_transaction(store, write_updates)
    assert (backend.read_document(PATH), len(store.committed_writes)) == (expected, expected_write_count)


def test_an_unconditional_write_does_not_remove_the_guard_of_a_read(backend, store):
    def double_count(transaction):
        transaction.write_unconditionally(PATH, {"count": transaction.get_guarded(PATH)["count"] * 2})

    store.run_before_next_commit(lambda: backend.write_document(PATH, count=10))
    run_transaction(store, double_count)
    assert backend.read_document(PATH)["count"] == 20


def test_a_masked_read_is_not_reused_for_the_whole_document(store):
    def read_twice(transaction):
        masked = transaction.get_guarded(PATH, ["count", "absent"])
        assert (masked["count"], masked.get("absent")) == (1, None)
        with pytest.raises(FieldNotReadError, match="meta"):
            masked.get("meta")
        return transaction.get_guarded(PATH)

    assert run_transaction(store, read_twice) == INITIAL


def test_a_document_with_none_of_the_masked_fields_still_exists(store):
    assert run_transaction(store, lambda transaction: transaction.get_guarded(PATH, ["absent"]))


def test_two_reads_of_one_document_see_the_same_version(backend, store):
    def read_twice(transaction):
        count = transaction.get_unguarded(PATH, ["count"])["count"]
        if not transaction.is_retry:
            backend.write_document(PATH, count=2)
        return count, transaction.get_unguarded(PATH)["count"]

    assert run_transaction(store, read_twice) == (2, 2)
