"""Deletes the format 1 idempotency records of `createInvite`, which contain the invite's code."""

from dibs.firestore.batches import paginate_query
from dibs.firestore.query import Query
from dibs.firestore.store import Store
from dibs.runtime.deletion import delete_documents
from dibs.runtime.idempotency import IDEMPOTENCY_RECORDS

STORED_CODES_QUERY = Query(
    IDEMPOTENCY_RECORDS, (("result.code", ">"),), order_by="result.code", fields=("result",)
)


class StoredCodeMigration:
    """Stops once a run finds no code. That state is kept in memory, so each new instance checks again.

    A stored marker would cost the same read, and would miss the codes that a rollback to format 1 writes.
    """

    def __init__(self) -> None:
        self._is_complete = False

    def delete_stored_codes(self, store: Store) -> None:
        if self._is_complete:
            return
        deleted_count = 0
        for page in paginate_query(store, STORED_CODES_QUERY, "", page_size=400):
            paths = [snapshot.path for snapshot in page if "_invite_" in snapshot.id]
            delete_documents(store, paths)
            deleted_count += len(paths)
        self._is_complete = deleted_count == 0
