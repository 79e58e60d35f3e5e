"""Derives the entries of firestore.indexes.json from the collections and queries that features declare."""

from collections.abc import Iterable

from dibs.firestore.paths import Collection, Namespace
from dibs.firestore.query import Query
from dibs.runtime.feature import Backend
from dibs.sync.plan import ALL_FIELDS, TTL_FIELD, IndexEntry, IndexPlan

_RANGE_OPERATORS = frozenset({"<", "<=", ">", ">="})


def list_owned_collections(backend: Backend) -> list[Collection]:
    """The collections that hold only Dibs's data, in a stable order."""
    collections = {collection for feature in backend.features for collection in feature.collections}
    return sorted((collection for collection in collections if collection.is_prefixed), key=repr)


def derive_indexes(backend: Backend, namespace: Namespace) -> IndexPlan:
    """Indexes each query, and exempts every other field of Dibs's own collections.

    An override on one of the host's collections lists only what Dibs needs. `merge_indexes` adds the rest.
    """
    overrides: dict[tuple[str, str], IndexEntry] = {}

    def get_override(collection_id: str, field: str) -> IndexEntry:
        empty_override = {"collectionGroup": collection_id, "fieldPath": field, "indexes": []}
        return overrides.setdefault((collection_id, field), empty_override)

    for collection in list_owned_collections(backend):
        collection_id = namespace.get_collection_id(collection)
        get_override(collection_id, ALL_FIELDS)
        if collection.expires:
            get_override(collection_id, TTL_FIELD)["ttl"] = True

    composite_indexes = []
    for query in backend.list_queries():
        collection_id = namespace.get_collection_id(query.collection)
        scope = {"queryScope": "COLLECTION_GROUP" if query.is_collection_group else "COLLECTION"}
        modes = _get_index_modes(query)
        if len(modes) > 1:
            fields = [{"fieldPath": field} | mode for field, mode in modes.items()]
            composite_indexes.append({"collectionGroup": collection_id, **scope, "fields": fields})
        elif modes:
            ((field, mode),) = modes.items()
            override = get_override(collection_id, field)
            override["indexes"] = _sort_unique([*override["indexes"], mode | scope])
    return {
        "indexes": _sort_unique(composite_indexes),
        "fieldOverrides": [overrides[key] for key in sorted(overrides)],
    }


def _get_index_modes(query: Query) -> dict[str, IndexEntry]:
    """How each field must be indexed, in the index's order: equality filters first, then `order_by`."""
    modes: dict[str, IndexEntry] = {}
    for field, operator in query.filters:
        if field == query.order_by:
            continue
        if operator in _RANGE_OPERATORS:
            raise ValueError(f"A query with a range filter on {field} needs order_by={field!r}: {query}")
        modes[field] = {"arrayConfig": "CONTAINS"} if operator == "array-contains" else {"order": "ASCENDING"}
    if query.order_by:
        modes[query.order_by] = {"order": "DESCENDING" if query.descending else "ASCENDING"}
    return modes


def _sort_unique(entries: Iterable[IndexEntry]) -> list[IndexEntry]:
    return [entry for _, entry in sorted({repr(entry): entry for entry in entries}.items())]
