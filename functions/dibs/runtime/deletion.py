"""Declares which records belong to a group or an account, and deletes them in pages."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from dibs.firestore.batches import paginate_query
from dibs.firestore.paths import Collection, get_document_id
from dibs.firestore.query import Query
from dibs.firestore.snapshot import DocumentData
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction

# Firestore counts deleted documents towards a commit's 10 MiB, and a document can have 1 MiB.
LARGE_RECORD_PAGE_SIZE = 10

_MAX_IN_VALUES = 30


@dataclass(frozen=True)
class OwnedRecords:
    """The documents of `collection` that are deleted with their owner: a group, an account or a record.

    Args:
        field: The field that holds the owner's ID. With None, the owner's ID is the document's own ID or,
            in a subcollection, the ID of its parent.
        dependents: Records whose `field` holds the ID of one of these documents. They are deleted first.
        page_size: The number of documents that one commit deletes.
    """

    collection: Collection
    field: str | None = None
    _: KW_ONLY
    dependents: Sequence[OwnedRecords] = ()
    page_size: int = 100

    @property
    def query(self) -> Query:
        if self.field is None:
            return Query(self.collection, fields=())
        is_nested = self.collection.parent is not None
        return Query(self.collection, ((self.field, "in"),), fields=(), is_collection_group=is_nested)


def flatten_owned_records(declarations: Iterable[OwnedRecords]) -> Iterator[OwnedRecords]:
    for records in declarations:
        yield records
        yield from flatten_owned_records(records.dependents)


def delete_owned_records(store: Store, records: OwnedRecords, owner_ids: Sequence[str]) -> Iterator[None]:
    """Yields after each commit, so that the caller can stop. Running it again deletes the remainder."""
    for paths in _paginate_paths(store, records, owner_ids):
        for dependent in records.dependents:
            yield from delete_owned_records(store, dependent, list(map(get_document_id, paths)))
        delete_documents(store, paths)
        yield


def delete_records_by_id(
    store: Store, collection: Collection, id_prefix: str, is_owned: Callable[[str, DocumentData], bool]
) -> Iterator[None]:
    """Like `delete_owned_records`, for small documents whose IDs start with `id_prefix`. It needs no index.

    `is_owned` takes the rest of a document's ID, and its fields.
    """
    query = Query(collection, (("__name__", ">"), ("__name__", "<")))
    bounds = (
        store.create_reference(f"{store.root}/{store.get_path(collection, document_id)}")
        for document_id in (id_prefix, id_prefix + chr(sys.maxunicode))
    )
    for page in paginate_query(store, query, *bounds, page_size=400):
        paths = [
            snapshot.path
            for snapshot in page
            if is_owned(snapshot.id.removeprefix(id_prefix), snapshot.require_data())
        ]
        delete_documents(store, paths)
        yield


def delete_documents(store: Store, paths: Sequence[str]) -> None:
    def write_deletions(transaction: Transaction) -> None:
        for path in paths:
            transaction.write_unconditionally(path, None)

    run_transaction(store, write_deletions)


def _paginate_paths(store: Store, records: OwnedRecords, owner_ids: Sequence[str]) -> Iterator[list[str]]:
    collection, query = records.collection, records.query
    page_size = min(records.page_size, _MAX_IN_VALUES) if records.dependents else records.page_size
    if records.field:
        for page in paginate_query(store, query, list(owner_ids), page_size=page_size):
            # A collection-group query also returns the host app's collections of the same name.
            paths = [snapshot.path for snapshot in page]
            if own_paths := [path for path in paths if store.namespace.is_in_collection(path, collection)]:
                yield own_paths
    elif collection.parent:
        for owner_id in owner_ids:
            parent_path = store.get_path(collection.parent, owner_id)
            for page in paginate_query(store, query, page_size=page_size, parent_path=parent_path):
                yield [snapshot.path for snapshot in page]
    else:
        yield [store.get_path(collection, owner_id) for owner_id in owner_ids]
