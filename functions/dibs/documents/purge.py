"""Removes deleted documents permanently, with their revisions and drafts."""

from functools import partial

from dibs.core.errors import DibsError, ForbiddenError
from dibs.documents import models
from dibs.documents.access import require_document
from dibs.documents.records import DELETED_DOCUMENTS, DRAFTS, REVISIONS
from dibs.documents.repeats import is_repeated_operation, record_operation
from dibs.firestore.batches import paginate_query
from dibs.firestore.paths import get_document_id
from dibs.firestore.query import Query
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.runtime.context import RequestContext
from dibs.runtime.deletion import LARGE_RECORD_PAGE_SIZE, OwnedRecords, delete_documents, delete_owned_records

_EXPIRED_QUERY = Query(DELETED_DOCUMENTS, (("purgeAt", "<="),), order_by="purgeAt", fields=("purgeAt",))
_TEXT_RECORDS = tuple(
    OwnedRecords(collection, "docId", page_size=LARGE_RECORD_PAGE_SIZE) for collection in (REVISIONS, DRAFTS)
)
PURGE_QUERIES = (_EXPIRED_QUERY, *(records.query for records in _TEXT_RECORDS))


def purge_document(context: RequestContext, arguments: models.OnDocumentId) -> models.Purged:
    """Owners only. Permanently removes a document that is in the trash."""
    path = context.store.get_path(DELETED_DOCUMENTS, arguments.doc_id)

    def start_as_owner(transaction: Transaction) -> None:
        _, member = require_document(transaction, context.uid, path)
        if member["role"] != "owner":
            raise ForbiddenError
        _start_purge(transaction, path)
        record_operation(transaction, context.uid, "purge", arguments.doc_id)

    try:
        run_transaction(context.store, start_as_owner)
    except DibsError as error:
        if not is_repeated_operation(context, error, "purge", arguments.doc_id):
            raise
    _delete_records(context.store, arguments.doc_id)
    return {"status": "purged"}


def purge_expired_documents(store: Store) -> int:
    """Also finishes each interrupted purge. Returns the number of documents purged."""
    purged_count = 0
    for page in paginate_query(store, _EXPIRED_QUERY, store.get_time_ms(), page_size=100):
        for snapshot in page:
            if run_transaction(store, partial(_start_purge_if_expired, path=snapshot.path)):
                _delete_records(store, get_document_id(snapshot.path))
                purged_count += 1
    return purged_count


def _start_purge(transaction: Transaction, path: str) -> None:
    """Sets `purgeAt` to 0, which fails a concurrent restore even on a server whose clock is behind."""
    transaction.update_document(path, {"purgeAt": 0})


def _start_purge_if_expired(transaction: Transaction, path: str) -> bool:
    entry = transaction.get_guarded(path, ["purgeAt"])
    is_expired = entry is not None and entry["purgeAt"] <= transaction.now
    if is_expired:
        _start_purge(transaction, path)
    return is_expired


def _delete_records(store: Store, doc_id: str) -> None:
    """Deletes the trash entry last, so that the scheduled job finds an interrupted purge."""
    for records in _TEXT_RECORDS:
        for _ in delete_owned_records(store, records, [doc_id]):
            pass
    delete_documents(store, [store.get_path(DELETED_DOCUMENTS, doc_id)])
