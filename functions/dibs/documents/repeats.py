"""Recognises a repeated delete or purge, which would otherwise be `forbidden` for its missing target."""

from typing import Literal

from dibs.core.errors import DibsError
from dibs.core.ids import compute_digest
from dibs.documents.records import DOCUMENTS
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.runtime.context import RequestContext
from dibs.runtime.idempotency import get_idempotency_path, save_result

type Scope = Literal["delete", "purge"]


def record_operation(transaction: Transaction, uid: str, scope: Scope, doc_id: str) -> None:
    save_result(transaction, _get_record_path(transaction, uid, scope, doc_id), {})


def delete_operation_record(transaction: Transaction, uid: str, scope: Scope, doc_id: str) -> None:
    transaction.write_unconditionally(_get_record_path(transaction, uid, scope, doc_id), None)


def is_repeated_operation(context: RequestContext, error: DibsError, scope: Scope, doc_id: str) -> bool:
    def has_record(transaction: Transaction) -> bool:
        path = _get_record_path(transaction, context.uid, scope, doc_id)
        return transaction.get_unguarded(path) is not None

    return error.reason == "forbidden" and run_transaction(context.store, has_record)


def _get_record_path(transaction: Transaction, uid: str, scope: Scope, doc_id: str) -> str:
    key = compute_digest(transaction.get_path(DOCUMENTS, doc_id))
    return get_idempotency_path(transaction.store, uid, scope, key)
