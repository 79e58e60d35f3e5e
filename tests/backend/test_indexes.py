"""The emulator needs no index, so each query is compared with the generated firestore.indexes.json here."""

import json
import sys
from pathlib import Path

import pytest

from dibs.firestore.paths import Collection
from dibs.firestore.query import Query
from tests.support.in_process_backend import create_app_backend

ROOT = Path(__file__).parents[2]
INDEXES_FILE = json.loads((ROOT / "firestore.indexes.json").read_text())
OVERRIDES = {
    (entry["collectionGroup"], entry["fieldPath"]): entry for entry in INDEXES_FILE["fieldOverrides"]
}
FEATURES = create_app_backend().features


def list_declared_queries():
    return sorted({query for feature in FEATURES for query in feature.queries}, key=repr)


def get_query_shape(query):
    return query.collection.name, query.filters, query.order_by, query.descending


def has_index(query):
    range_fields = {field for field, operator in query.filters if operator in {"<", "<=", ">", ">="}}
    if range_fields - {query.order_by}:
        return False
    required_modes = {
        field: "CONTAINS" if operator == "array-contains" else "ASCENDING"
        for field, operator in query.filters
        if field != query.order_by
    }
    if query.order_by:
        required_modes[query.order_by] = "DESCENDING" if query.descending else "ASCENDING"

    scope = "COLLECTION_GROUP" if query.is_collection_group else "COLLECTION"

    def get_mode(entry):
        return entry.get("order") or entry["arrayConfig"]

    if len(required_modes) > 1:
        return any(
            (index["collectionGroup"], index["queryScope"]) == (query.collection.name, scope)
            and [(entry["fieldPath"], get_mode(entry)) for entry in index["fields"]]
            == list(required_modes.items())
            for index in INDEXES_FILE["indexes"]
        )
    for field, expected in required_modes.items():
        override = OVERRIDES.get((query.collection.name, field)) or OVERRIDES.get(
            (query.collection.name, "*")
        )
        if override is None:
            return scope == "COLLECTION"
        return (expected, scope) in [(get_mode(entry), entry["queryScope"]) for entry in override["indexes"]]
    return True


@pytest.mark.parametrize("query", list_declared_queries(), ids=lambda query: query.collection.name)
def test_every_query_has_its_index(query):
    assert has_index(query)


def test_a_query_without_an_index_is_detected():
    assert not has_index(Query(Collection("documents"), (("content", "=="),)))
    assert not has_index(Query(Collection("documents"), (("editingAt", "<"),), order_by="editingAt"))
    assert not has_index(Query(Collection("acts"), (("groupId", "=="),), order_by="at", descending=True))
    assert not has_index(Query(Collection("documents"), (("groupId", "=="),), is_collection_group=True))


def test_every_query_of_a_module_is_declared_by_its_feature():
    modules = [module for name, module in sys.modules.items() if name.startswith("dibs.")]
    queries = {value for module in modules for value in vars(module).values() if isinstance(value, Query)}
    assert queries <= set(list_declared_queries())


def test_every_query_of_the_app_is_declared_by_its_feature():
    entries = [
        entry
        for file in ROOT.glob("web/app/src/**/queries.json")
        for entry in json.loads(file.read_bytes()).values()
    ]
    declared_shapes = set(map(get_query_shape, list_declared_queries()))
    assert entries
    for entry in entries:
        order_by, direction = entry.get("orderBy") or (None, "asc")
        filters = tuple(map(tuple, entry.get("where", ())))
        assert (
            entry["collection"].rpartition("/")[2],
            filters,
            order_by,
            direction == "desc",
        ) in declared_shapes


def test_every_expiring_collection_has_a_ttl_policy():
    expected = {
        collection.name for feature in FEATURES for collection in feature.collections if collection.expires
    }
    assert {name for (name, _), override in OVERRIDES.items() if override.get("ttl")} == expected
