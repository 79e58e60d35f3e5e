"""Removes the records of a deleted group or account.

A pass deletes everything that the features declare, in pages, and can be interrupted anywhere. The request
runs the start of one pass. The scheduled job repeats passes. It removes the entry in `/pendingDeletions`
after a complete pass that began at `finalPassAt` or later, which no racing write can have followed.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import cast

from firebase_admin.exceptions import FirebaseError

# Lazy, because only an account's deletion needs them.
lazy from firebase_admin import auth, tenant_mgt

from dibs.core.clock import MINUTE_MS
from dibs.firestore.batches import paginate_query, read_with_retries
from dibs.firestore.query import Query
from dibs.firestore.retry import TransactionTimeoutError
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.deletion import write_group_deletion
from dibs.groups.listeners import notify_member_removed
from dibs.groups.membership import find_group
from dibs.groups.records import (
    DELETIONS,
    MEMBERSHIPS,
    Deletion,
    DeletionKind,
    get_deletion_path,
)
from dibs.runtime.deletion import delete_documents, delete_owned_records, delete_records_by_id
from dibs.runtime.feature import Backend
from dibs.runtime.firebase_app import get_firebase_app
from dibs.runtime.idempotency import IDEMPOTENCY_RECORDS
from dibs.runtime.quotas import USAGE

DUE_DELETIONS_QUERY = Query(DELETIONS, (("dueAt", "<="),), order_by="dueAt", fields=("dueAt",))

# The job claims a deletion for this long, so that one that fails or times out does not block the others.
_LEASE_MS = 10 * MINUTE_MS
_STEPS_PER_REQUEST = 60


def start_purge(backend: Backend, kind: DeletionKind, owner_id: str) -> None:
    """Runs a bounded part of a pass, which is all of it for a small group. The job does the remainder."""
    with suppress(TransactionTimeoutError):
        for _ in islice(_run_pass(backend, kind, owner_id), _STEPS_PER_REQUEST):
            pass


def finish_deletions(backend: Backend) -> int:
    """Runs a pass for each deletion that is due, and returns their number."""
    store, pass_count = backend.store, 0
    for page in paginate_query(store, DUE_DELETIONS_QUERY, store.get_time_ms(), page_size=100):
        for snapshot in page:
            kind, _, owner_id = snapshot.id.partition("_")
            if kind in {"group", "account"}:
                _finish_deletion(backend, cast("DeletionKind", kind), owner_id)
                pass_count += 1
    return pass_count


def _finish_deletion(backend: Backend, kind: DeletionKind, owner_id: str) -> None:
    store = backend.store
    path = get_deletion_path(store, kind, owner_id)

    def claim_deletion(transaction: Transaction) -> None:
        # The group exists only if an operator created the entry.
        if kind == "group" and (group := find_group(transaction, owner_id)):
            write_group_deletion(transaction, owner_id, group)
        if transaction.get_unguarded(path):
            transaction.update_document(path, {"dueAt": transaction.now + _LEASE_MS})

    started_at = store.get_time_ms()
    run_transaction(store, claim_deletion)
    for _ in _run_pass(backend, kind, owner_id):
        pass
    final_pass_at = _read_deletion(store, path).get("finalPassAt", 0)
    if started_at < final_pass_at:
        _update_deletion(store, path, {"dueAt": final_pass_at})
    else:
        marker_paths = [store.get_path(MEMBERSHIPS, owner_id)] if kind == "account" else []
        delete_documents(store, [path, *marker_paths])


def _run_pass(backend: Backend, kind: DeletionKind, owner_id: str) -> Iterator[None]:
    """Yields after each step. A step makes at most one commit."""
    return _purge_group(backend, owner_id) if kind == "group" else _purge_account(backend, owner_id)


def _purge_group(backend: Backend, group_id: str) -> Iterator[None]:
    store = backend.store
    deletion = _read_deletion(store, get_deletion_path(store, "group", group_id))
    if not deletion:
        return
    for feature in backend.features:
        for records in feature.group_records:
            yield from delete_owned_records(store, records, [group_id])
    # A format 1 idempotency record has no `groupId` field, and names the group in its ID or its result.
    for uid in deletion.get("memberUids", ()):
        yield from delete_records_by_id(
            store,
            IDEMPOTENCY_RECORDS,
            f"{uid}_",
            lambda suffix, record: (
                group_id in suffix.split("_") or record.get("result", {}).get("groupId") == group_id
            ),
        )


def _purge_account(backend: Backend, uid: str) -> Iterator[None]:
    store = backend.store
    path = get_deletion_path(store, "account", uid)
    deletion = _read_deletion(store, path)
    if not deletion:
        return
    # First, so that no new ID token is issued. Only once, because a custom uid can be created again.
    if auth_user := deletion.get("authUser"):
        try:
            _delete_auth_user(uid, auth_user["tenantId"])
        except FirebaseError:
            # A missing IAM role must not keep the account's records. The job then retries the Auth user.
            yield from _purge_account_records(backend, uid, deletion)
            raise
        _update_deletion(store, path, {"authUser": None})
    yield from _purge_account_records(backend, uid, deletion)


def _purge_account_records(backend: Backend, uid: str, deletion: Deletion) -> Iterator[None]:
    store = backend.store
    for group_id in deletion.get("groupIds", ()):
        notify_member_removed(backend, group_id, uid)
        yield
    for feature in backend.features:
        for records in feature.account_records:
            yield from delete_owned_records(store, records, [uid])
    # By ID, because format 1 has no `uid` field. The filters exclude a custom uid that starts with this one.
    yield from delete_records_by_id(
        store, IDEMPOTENCY_RECORDS, f"{uid}_", lambda _suffix, record: record.get("uid", uid) == uid
    )
    yield from delete_records_by_id(store, USAGE, f"{uid}_", lambda suffix, _record: suffix.isdecimal())
    for group_id in deletion.get("groupIds", ()):
        yield from _purge_group(backend, group_id)


def _delete_auth_user(uid: str, tenant_id: str | None) -> None:
    app = get_firebase_app()
    client = tenant_mgt.auth_for_tenant(tenant_id, app) if tenant_id else auth.Client(app)
    with suppress(auth.UserNotFoundError):
        client.delete_user(uid)


def _read_deletion(store: Store, path: str) -> Deletion:
    """Empty if there is no such deletion."""
    return cast("Deletion", read_with_retries(store, [path])[0].data or {})


def _update_deletion(store: Store, path: str, changes: Deletion) -> None:
    def write_changes(transaction: Transaction) -> None:
        if transaction.get_guarded(path):
            transaction.update_document(path, changes)

    run_transaction(store, write_changes)
