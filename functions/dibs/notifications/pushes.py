"""Sends pushes, and keeps those that must wait in the queue.

A run leases a queued push by setting its `dueAt` to the time of the next attempt. So two runs do not both
send it, and a run that crashes loses nothing. A crash after sending repeats the push, with the same tag.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, chain, groupby
from typing import cast

from dibs.core.clock import MINUTE_MS, get_expiry_time
from dibs.firestore.batches import paginate_query, run_batch_transaction
from dibs.firestore.query import Query
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.notifications import fcm
from dibs.notifications.audiences import load_audiences
from dibs.notifications.devices import remove_devices
from dibs.notifications.push_policy import Hold, Send, decide_push
from dibs.notifications.records import PUSHES, SETTINGS, Push
from dibs.runtime.feature import Backend

USER_PUSHES_QUERY = Query(PUSHES, (("uid", "in"),), order_by="uid", fields=("uid", "attempts", "held"))

# Doubled for each attempt. FCM requires at least a minute, and the SDK's own retries must have ended.
INITIAL_RETRY_DELAY_MS = 2 * MINUTE_MS

_PUSHES_PER_COMMIT = 400


@dataclass(frozen=True)
class LeasedPush:
    push: Push
    messages: dict[str, fcm.PushMessage]  # by device key
    is_queued: bool  # False for a first attempt, which is stored only if it must be repeated


def get_push_path(transaction: Transaction, push: Push) -> str:
    return transaction.get_path(PUSHES, f"{push['notificationId']}_{push['uid']}")


def queue_push(transaction: Transaction, push: Push) -> str:
    path = get_push_path(transaction, push)
    transaction.write_unconditionally(path, {**push, "expiresAt": get_expiry_time(push["announcedAt"])})
    return path


def send_queued_pushes(backend: Backend, paths: Sequence[str]) -> None:
    if paths:
        leases = run_transaction(
            backend.store, lambda transaction: _lease_pushes(backend, transaction, paths)
        )
        send_leased_pushes(backend, leases)


def send_user_pushes(backend: Backend, uids: list[str]) -> None:
    """Works by user, not by push, so that a user's pushes about one document collapse into one."""
    for paths in _batch_paths_by_user(backend.store, uids):
        send_queued_pushes(backend, paths)


def reschedule_held_pushes(backend: Backend, uid: str) -> None:
    """Applies a user's new quiet hours to the pushes that the previous ones held."""

    def mark_due(transaction: Transaction, path: str) -> None:
        push = transaction.get_unguarded(path, USER_PUSHES_QUERY.fields)
        # A format 1 push has no `held`, and was held if it has had no attempt.
        if push and push.get("held", push["attempts"] == 0):
            transaction.update_document(path, {"dueAt": transaction.now, "held": False})

    for page in paginate_query(backend.store, USER_PUSHES_QUERY, [uid], page_size=_PUSHES_PER_COMMIT):
        run_batch_transaction(backend.store, page, mark_due)
        send_queued_pushes(backend, [snapshot.path for snapshot in page])


def send_leased_pushes(backend: Backend, leases: list[LeasedPush], outbox_path: str | None = None) -> None:
    """Sends the messages, then records the outcomes and deletes `outbox_path` in one commit."""
    messages = [message for lease in leases for message in lease.messages.values()]
    responses = iter(fcm.send_messages(messages, backend.store.project))
    results = [(lease, {device_key: next(responses) for device_key in lease.messages}) for lease in leases]

    def record_outcomes(transaction: Transaction) -> None:
        if outbox_path:
            transaction.write_unconditionally(outbox_path, None)
        unregistered_keys: defaultdict[str, set[str]] = defaultdict(set)
        for lease, outcomes in results:
            _record_attempt(transaction, lease, outcomes)
            for device_key, outcome in outcomes.items():
                if outcome == "unregistered":
                    unregistered_keys[lease.push["uid"]].add(device_key)
        transaction.prefetch_documents(*(transaction.get_path(SETTINGS, uid) for uid in unregistered_keys))
        for uid, device_keys in unregistered_keys.items():
            remove_devices(transaction, uid, device_keys)

    run_transaction(backend.store, record_outcomes)


def _batch_paths_by_user(store: Store, uids: list[str]) -> Iterator[list[str]]:
    """Keeps each user's pushes in one batch, unless they alone exceed the batch size."""
    snapshots = chain.from_iterable(
        paginate_query(store, USER_PUSHES_QUERY, uids, page_size=_PUSHES_PER_COMMIT)
    )
    paths: list[str] = []
    for _, user_snapshots in groupby(snapshots, lambda snapshot: snapshot.require_data()["uid"]):
        for user_batch in batched(user_snapshots, _PUSHES_PER_COMMIT, strict=False):
            if len(paths) + len(user_batch) > _PUSHES_PER_COMMIT:
                yield paths
                paths = []
            paths += (snapshot.path for snapshot in user_batch)
    yield paths


def _lease_pushes(backend: Backend, transaction: Transaction, paths: Sequence[str]) -> list[LeasedPush]:
    transaction.prefetch_documents(*paths)
    queued = {path: cast("Push", data) for path in paths if (data := transaction.get_unguarded(path))}
    due = {path: push for path, push in queued.items() if push["dueAt"] <= transaction.now}
    transaction.prefetch_documents(*(transaction.get_path(SETTINGS, push["uid"]) for push in due.values()))
    audiences = load_audiences(backend, transaction, (push["notice"] for push in due.values()))
    leases: list[LeasedPush] = []
    sent_collapse_keys: set[tuple[str, str]] = set()
    # Newest first, so that of the pushes about one document only the latest current one is sent.
    for path, push in sorted(due.items(), key=lambda item: -item[1]["announcedAt"]):
        match decide_push(backend, transaction, push, audiences.get(push["notice"]["groupId"] or "")):
            case Hold(until):
                transaction.update_document(path, {"dueAt": until, "held": True})
            case Send(tag, messages) if (push["uid"], tag) not in sent_collapse_keys:
                sent_collapse_keys.add((push["uid"], tag))
                retry_at = transaction.now + INITIAL_RETRY_DELAY_MS * 2 ** push["attempts"]
                lease_fields = {"dueAt": retry_at, "attempts": push["attempts"] + 1, "held": False}
                transaction.update_document(path, lease_fields)
                leases.append(LeasedPush(push, messages, is_queued=True))
            case _:
                transaction.delete_document(path)
    return leases


def _record_attempt(
    transaction: Transaction, lease: LeasedPush, outcomes: dict[str, fcm.SendOutcome]
) -> None:
    path = get_push_path(transaction, lease.push)
    reached = lease.push["reached"] + [key for key, outcome in outcomes.items() if outcome != "retry"]
    if "retry" not in outcomes.values():
        if lease.is_queued:
            transaction.write_unconditionally(path, None)
    elif not lease.is_queued:
        retry_at = transaction.now + INITIAL_RETRY_DELAY_MS
        queue_push(transaction, {**lease.push, "dueAt": retry_at, "attempts": 1, "reached": reached})
    elif transaction.get_guarded(path):
        transaction.update_document(path, {"reached": reached})
