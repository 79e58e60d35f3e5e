"""Maintains a group's `documentCount`, which enforces `MAX_DOCUMENTS`. The trash is not counted."""

from google.cloud.firestore_v1 import Increment

from dibs.core.errors import InvalidArgumentError
from dibs.documents import models
from dibs.firestore.transaction import Transaction
from dibs.groups.membership import require_group
from dibs.groups.records import GROUPS


def increment_document_count(transaction: Transaction, uid: str, group_id: str, argument_name: str) -> None:
    """Raises `InvalidArgumentError` for `argument_name` if the group is full."""
    document_count = require_group(transaction, uid, group_id)["documentCount"]
    if document_count >= models.MAX_DOCUMENTS:
        raise InvalidArgumentError(argument_name, f"the group already has {models.MAX_DOCUMENTS:,} documents")
    transaction.update_document(transaction.get_path(GROUPS, group_id), {"documentCount": document_count + 1})


def decrement_document_count(transaction: Transaction, group_id: str) -> None:
    transaction.write_unconditionally(
        transaction.get_path(GROUPS, group_id), {"documentCount": Increment(-1)}
    )
