"""Authorises a member of a document's group, for the operations that do not use the lock."""

from collections.abc import Collection, Iterable

from dibs.core.errors import ForbiddenError
from dibs.firestore.snapshot import DocumentData
from dibs.firestore.transaction import Transaction
from dibs.groups.membership import parse_memberships
from dibs.groups.records import MEMBERSHIPS, Member


def require_document(
    transaction: Transaction,
    uid: str,
    path: str,
    fields: Collection[str] | None = (),
    *,
    extra_paths: Iterable[str] = (),
    is_guarded: bool = True,
) -> tuple[DocumentData, Member]:
    """The record at `path`, and `uid`'s entry in its group. Raises `ForbiddenError` if either is missing.

    `extra_paths` are fetched in the same round trip, with the same `fields`. None fetches all fields.
    """
    memberships_path = transaction.get_path(MEMBERSHIPS, uid)
    mask = None if fields is None else {"groupId", "groups", *fields}
    transaction.prefetch_documents(path, memberships_path, *extra_paths, fields=mask)
    read_document = transaction.get_guarded if is_guarded else transaction.get_unguarded
    data = read_document(path, mask)
    member = data and parse_memberships(read_document(memberships_path, mask)).get(data["groupId"])
    if not data or not member:
        raise ForbiddenError
    return data, member
