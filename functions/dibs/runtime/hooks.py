"""The transaction that the host app's hooks receive, with the Admin SDK's write semantics."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from google.cloud.firestore_v1 import DocumentReference
from google.cloud.firestore_v1.field_path import FieldPath as SdkFieldPath

from dibs.core.errors import InvalidArgumentError
from dibs.firestore.codec import FieldPath, encode_field_path, split_field_path
from dibs.firestore.paths import is_document_path
from dibs.firestore.transaction import Transaction
from dibs.firestore.writes import Precondition, Write, have_overlap
from dibs.runtime.context import Caller


class HookTransaction:
    """The first argument of a hook. Its reads and writes are part of the commit of the save, claim or undo.

    A document is named by its path or its `DocumentReference`. The methods take what the Admin SDK's take,
    with the same meaning, and several writes to one document all take effect. A hook can run more than once
    before the commit, so it must have no other side effects. It can raise `dibs.DibsError` to reject.

    It also has the `caller`, their `display_name`, and the server's time as `now_ms`.

    ```python
    def write_audit_entry(transaction, document, fields):
        entry = {"by": transaction.caller.uid, "fields": sorted(fields), "at": SERVER_TIMESTAMP}
        transaction.create(f"{document.path}/audit/{uuid.uuid4()}", entry)
    ```
    """

    def __init__(self, transaction: Transaction, caller: Caller, display_name: str) -> None:
        self._transaction = transaction
        self.caller = caller
        self.display_name = display_name
        self.now_ms = transaction.now

    def get(self, document: str | DocumentReference) -> Mapping[str, Any] | None:
        """The stored data, or None. The hook runs again if the document changes before the commit."""
        return self._transaction.get_guarded(_get_path(document))

    def update(self, document: str | DocumentReference, fields: Mapping[str, object]) -> None:
        """Changes fields of an existing document. A key such as `"meta.owner"` is a nested field's path."""
        path = _get_path(document)
        has_pending_write = self._transaction.has_pending_write(path)
        if not has_pending_write and self._check_existence(path) is False:
            raise LookupError(f"Cannot update {path}: the document does not exist.")
        precondition: Precondition = None if has_pending_write else "exists"
        self._transaction.add_write(Write(path, parse_field_updates(fields), precondition))

    def set(
        self, document: str | DocumentReference, data: Mapping[str, object], *, merge: bool = False
    ) -> None:
        """Replaces or creates a document. With `merge=True`, keeps the fields that `data` does not have."""
        fields = dict(_flatten_fields(data, ())) if merge else dict(data)
        self._transaction.add_write(Write(_get_path(document), fields, replaces_document=not merge))

    def create(self, document: str | DocumentReference, data: Mapping[str, object]) -> None:
        """Creates a document that must not exist yet."""
        path = _get_path(document)
        if self._check_existence(path):
            raise LookupError(f"Cannot create {path}: the document already exists.")
        self._transaction.create_document(path, dict(data))

    def delete(self, document: str | DocumentReference) -> None:
        """Deletes a document, if it exists."""
        self._transaction.write_unconditionally(_get_path(document), None)

    def _check_existence(self, path: str) -> bool | None:
        """None on a first attempt that has not read the document: its precondition then replaces a read."""
        if self._transaction.is_retry or self._transaction.has_snapshot(path):
            return self._transaction.get_unguarded(path, ()) is not None
        return None


def parse_field_updates(fields: Mapping[str, object]) -> dict[FieldPath, object]:
    """Interprets the keys as the Admin SDK's `update()` does."""
    updates: dict[FieldPath, object] = {}
    for key, value in fields.items():
        try:
            segments: tuple[str, ...] = SdkFieldPath.from_string(key).parts
        except ValueError, TypeError, AttributeError:
            raise InvalidArgumentError(str(key)[:64] or '""', "is not a valid field path") from None
        updates[segments[0] if len(segments) == 1 else segments] = value
    for outer_path, inner_path in pairwise(sorted(map(split_field_path, updates))):
        if have_overlap(outer_path, inner_path):
            cause = f"cannot be updated together with {encode_field_path(outer_path)}, which contains it"
            raise InvalidArgumentError(encode_field_path(inner_path), cause)
    return updates


def _flatten_fields(
    data: Mapping[str, object], parent: tuple[str, ...]
) -> Iterator[tuple[FieldPath, object]]:
    for name, value in data.items():
        if isinstance(value, dict) and value:
            yield from _flatten_fields(value, (*parent, name))
        else:
            yield (*parent, name) if parent else name, value


def _get_path(document: str | DocumentReference) -> str:
    path: str = document if isinstance(document, str) else document.path
    if not is_document_path(path):
        raise ValueError(f"{path!r} is not a document path, such as 'notes/plan'.")
    return path
