"""The baseline: Dibs's own validation, decisions, reads and writes, run by `@firestore.transactional`.

It keeps the batched reads and the field masks. The SDK's transaction locks what it reads, so the baseline
sends no guard writes and issues no tickets. The two therefore differ only in how they access Firestore.
"""

import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import batched
from typing import Any

from google.cloud import firestore

from bench.servers.application import create_features, create_request_handler
from dibs.core.clock import get_system_time_ms, to_datetime
from dibs.firestore import transaction
from dibs.firestore.codec import Fields, encode_field_path, split_field_path
from dibs.firestore.query import Cursor, Query
from dibs.firestore.snapshot import Snapshot
from dibs.firestore.store import Store
from dibs.firestore.writes import FieldUpdates, Write
from dibs.locks.config import LOCK_TTL_MS
from dibs.locks.feature import Locks
from dibs.locks.fields import serialize_lock
from dibs.runtime.feature import Backend, ScheduledJob

_LOCKS_PER_BATCH = 250  # 500 writes, including their summaries


@cache
def get_client() -> firestore.Client:
    return firestore.Client()


class SdkStore(Store):
    """Runs the three RPCs of `Store` inside an SDK transaction."""

    def __init__(self, store: Store, sdk_transaction: firestore.Transaction) -> None:
        vars(self).update(vars(store))
        self._sdk_transaction = sdk_transaction

    def read_documents(self, paths: Iterable[str], fields: Collection[str] | None = None) -> list[Snapshot]:
        references = [get_client().document(path) for path in paths]
        field_paths = None if fields is None else list(map(encode_field_path, fields or ["__name__"]))
        return _convert_snapshots(
            get_client().get_all(references, field_paths, self._sdk_transaction), fields
        )

    def run_query(
        self,
        query: Query,
        *values: object,
        limit: int,
        start_after: Cursor | None = None,
        parent_path: str = "",
    ) -> list[Snapshot]:
        client, collection_id = get_client(), self.namespace.get_collection_id(query.collection)
        sdk_query: Any = (
            client.collection_group(collection_id)
            if query.is_collection_group
            else client.collection(f"{parent_path}/{collection_id}".removeprefix("/"))
        )
        for (field, operator), value in zip(query.filters, values, strict=True):
            sdk_query = sdk_query.where(
                filter=firestore.FieldFilter(field, operator.replace("-", "_"), value)
            )
        for field in filter(None, (query.order_by, "__name__")):
            sdk_query = sdk_query.order_by(field, direction="DESCENDING" if query.descending else "ASCENDING")
        if query.fields is not None:
            sdk_query = sdk_query.select(query.fields or ["__name__"])
        if start_after:
            cursor_values = [start_after.value] if query.order_by else []
            sdk_query = sdk_query.start_after([*cursor_values, client.document(start_after.path)])
        return _convert_snapshots(sdk_query.limit(limit).stream(self._sdk_transaction), query.fields)

    def commit_writes(self, writes: Sequence[Write]) -> list[int]:
        """Buffers `writes` in the SDK transaction, except for the guard writes."""
        for write in writes:
            reference = get_client().document(write.path)
            if write.fields is None:
                if write.precondition != "missing":
                    self._sdk_transaction.delete(reference)
            elif not write.fields:
                continue
            elif write.precondition == "missing":
                fields = {
                    path: value for path, value in write.fields.items() if value is not firestore.DELETE_FIELD
                }
                self._sdk_transaction.create(reference, _nest_fields(fields))
            elif write.precondition is None or write.replaces_document:
                self._sdk_transaction.set(
                    reference, _nest_fields(write.fields), merge=not write.replaces_document
                )
            else:
                updates = {encode_field_path(path): value for path, value in write.fields.items()}
                self._sdk_transaction.update(reference, updates)
        return [0] * len(writes)


def _convert_snapshots(sdk_snapshots: Iterable[Any], fields: Collection[str] | None) -> list[Snapshot]:
    mask = None if fields is None else frozenset(fields)
    return [Snapshot(snapshot.reference.path, snapshot.to_dict(), mask=mask) for snapshot in sdk_snapshots]


def _nest_fields(updates: FieldUpdates) -> Fields:
    document: Fields = {}
    for field_path, value in updates.items():
        *parent_names, name = split_field_path(field_path)
        parent = document
        for parent_name in parent_names:
            parent = parent.setdefault(parent_name, {})
        parent[name] = value
    return document


def run_sdk_transaction[T](
    store: Store, callback: Callable[[transaction.Transaction], T], _cached_snapshots: object = ()
) -> T:
    @firestore.transactional
    def run_attempt(sdk_transaction: firestore.Transaction) -> T:
        attempt = transaction.Transaction(SdkStore(store, sdk_transaction))
        result = callback(attempt)
        attempt.commit_writes()
        return result

    result: T = run_attempt(get_client().transaction())
    return result


def clear_locks_unconditionally(_backend: Backend) -> int:
    """A query, then batched writes with no preconditions. It can erase a lock acquired between the two."""
    client = get_client()
    is_expired = firestore.FieldFilter("editingAt", "<", to_datetime(get_system_time_ms() - LOCK_TTL_MS))
    snapshots = client.collection("documents").where(filter=is_expired).select(["editingAt"]).get()
    for page in batched(snapshots, _LOCKS_PER_BATCH, strict=False):
        batch = client.batch()
        for snapshot in page:
            batch.update(snapshot.reference, serialize_lock(None))
            batch.update(client.document(f"documentSummaries/{snapshot.id}"), serialize_lock(None))
        batch.commit()
    return len(snapshots)


def _replace_run_transaction() -> None:
    """Each module of Dibs has imported the function by name, so each one's binding is replaced."""
    original_function = transaction.run_transaction
    for name, module in list(sys.modules.items()):
        if name.startswith("dibs.") and vars(module).get("run_transaction") is original_function:
            vars(module)["run_transaction"] = run_sdk_transaction


_features = create_features()
handle_request = create_request_handler(_features)
_replace_run_transaction()
_backend = _features[0].backend
_backend.jobs["cleanupExpiredLocks"] = ScheduledJob(10, clear_locks_unconditionally)
for _locks in _backend.find_features(Locks):
    object.__setattr__(_locks.service, "tickets", None)  # `LockService` is frozen
