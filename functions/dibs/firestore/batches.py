"""Reads and updates many documents in bounded memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from operator import getitem

from dibs.firestore.query import Cursor, Query
from dibs.firestore.retry import RETRYABLE_ERRORS, run_with_retries
from dibs.firestore.snapshot import Snapshot
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction


def read_with_retries(store: Store, paths: Iterable[str]) -> list[Snapshot]:
    """A batched read outside a transaction, as input for `run_batch_transaction`."""
    unique_paths = set(paths)
    return run_with_retries(lambda _failure_count: store.read_documents(unique_paths))


def paginate_query(
    store: Store, query: Query, *values: object, page_size: int, parent_path: str = ""
) -> Iterator[list[Snapshot]]:
    """Yields the query's whole result, one page at a time."""
    cursor: Cursor | None = None

    def fetch_page(_failure_count: int) -> list[Snapshot]:
        return store.run_query(query, *values, limit=page_size, start_after=cursor, parent_path=parent_path)

    while page := run_with_retries(fetch_page):
        yield page
        if len(page) < page_size:
            return
        value = query.order_by and reduce(getitem, query.order_by.split("."), page[-1].require_data())
        cursor = Cursor(value, page[-1].path)


def run_batch_transaction(
    store: Store, snapshots: Sequence[Snapshot], callback: Callable[[Transaction, str], object]
) -> None:
    """Calls `callback(transaction, path)` for each snapshot, and commits all the writes together.

    A failed commit is bisected until each changed document is alone, and that one is read again.
    """
    transaction = Transaction(store, snapshots)
    try:
        for snapshot in snapshots:
            callback(transaction, snapshot.path)
        transaction.commit_writes()
    except RETRYABLE_ERRORS:
        if middle_index := len(snapshots) // 2:
            run_batch_transaction(store, snapshots[:middle_index], callback)
            run_batch_transaction(store, snapshots[middle_index:], callback)
        else:
            run_transaction(store, lambda retry: callback(retry, snapshots[0].path))
