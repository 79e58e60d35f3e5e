"""Delivers one outbox entry: to each recipient's inbox exactly once, and then to their devices.

A notification has its entry's ID and is created only if it is missing, so a second run's commit fails. If
there are pushes to send at once, the entry is deleted after sending, and until then needs no write of its
own: the lease on each push is stored in its notification. Queueing each push would cost three writes for
each recipient. If the run crashes, the sweep finds the leases expired and moves the pushes to the queue.
"""

from dataclasses import dataclass, field

from dibs.core.clock import get_expiry_time, to_datetime
from dibs.core.ids import generate_id
from dibs.firestore.paths import get_document_id
from dibs.firestore.snapshot import DocumentData
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.notifications.audiences import is_allowed_recipient, load_audiences
from dibs.notifications.push_policy import Hold, Send, decide_push
from dibs.notifications.pushes import (
    INITIAL_RETRY_DELAY_MS,
    LeasedPush,
    queue_push,
    send_leased_pushes,
    send_queued_pushes,
)
from dibs.notifications.records import INBOX, SETTINGS, Push
from dibs.runtime.events import Audience
from dibs.runtime.fanout import get_shard
from dibs.runtime.feature import Backend

_ENTRY_FIELDS = frozenset({"notice", "announcedAt", "to", "but"})
_LEASE_FIELD = "pushLease"


@dataclass(frozen=True)
class _PendingPushes:
    leased: list[LeasedPush] = field(default_factory=list)
    queued_paths: list[str] = field(default_factory=list)


def deliver_event(backend: Backend, outbox_path: str) -> None:
    lease_id = generate_id()

    def process_entry(transaction: Transaction) -> _PendingPushes:
        entry = transaction.get_unguarded(outbox_path)
        # The host app may have documents of its own in a collection of this name.
        if entry is None or not _ENTRY_FIELDS.issubset(entry):
            return _PendingPushes()
        audience = load_audiences(backend, transaction, [entry["notice"]]).get(entry["notice"]["groupId"])
        inbox_paths = {
            uid: transaction.get_path(INBOX, uid, get_document_id(outbox_path))
            for uid in _get_recipient_uids(backend, entry, audience)
        }
        delivery = _Delivery(backend, transaction, outbox_path, entry, audience, inbox_paths)
        # An entry is rarely delivered twice, so only a failed commit justifies reading the notifications.
        if transaction.is_retry and (notifications := delivery.read_notifications()):
            return _PendingPushes(queued_paths=delivery.queue_expired_leases(notifications, lease_id))
        return _PendingPushes(leased=delivery.write_inboxes(lease_id))

    pending = run_transaction(backend.store, process_entry)
    if pending.leased:
        send_leased_pushes(backend, pending.leased, outbox_path)
    send_queued_pushes(backend, pending.queued_paths)


def _get_recipient_uids(backend: Backend, entry: DocumentData, audience: Audience | None) -> set[str]:
    candidate_uids = audience.uids if audience and entry["to"] is None else entry["to"] or ()
    allowed_uids = {
        uid for uid in candidate_uids if is_allowed_recipient(backend, entry["notice"], audience, uid)
    }
    return allowed_uids - {entry["but"]}


@dataclass(frozen=True)
class _Delivery:
    """One attempt to deliver `entry`."""

    backend: Backend
    transaction: Transaction
    outbox_path: str
    entry: DocumentData
    audience: Audience | None
    inbox_paths: dict[str, str]  # by uid

    def write_inboxes(self, lease_id: str) -> list[LeasedPush]:
        transaction, enqueued_at = self.transaction, self.entry["announcedAt"]
        notification = {
            **self.entry["notice"],
            "groupName": self.audience and self.audience.name,
            "createdAt": to_datetime(enqueued_at),
            "expiresAt": get_expiry_time(enqueued_at),
            "read": False,
        }
        lease_fields = {_LEASE_FIELD: {"id": lease_id, "until": transaction.now + INITIAL_RETRY_DELAY_MS}}
        transaction.prefetch_documents(*(transaction.get_path(SETTINGS, uid) for uid in self.inbox_paths))
        leased_pushes = []
        for uid, path in self.inbox_paths.items():
            push = self._create_push(uid)
            decision = decide_push(self.backend, transaction, push, self.audience)
            transaction.create_document(
                path, notification | lease_fields if isinstance(decision, Send) else notification
            )
            match decision:
                case Hold(until):
                    queue_push(transaction, {**push, "dueAt": until, "held": True})
                case Send(_, messages):
                    leased_pushes.append(LeasedPush(push, messages, is_queued=False))
        if not leased_pushes:
            transaction.delete_document(self.outbox_path)
        return leased_pushes

    def read_notifications(self) -> dict[str, DocumentData]:
        """Those that an earlier run created, by uid."""
        self.transaction.prefetch_documents(*self.inbox_paths.values())
        return {
            uid: notification
            for uid, path in self.inbox_paths.items()
            if (notification := self.transaction.get_unguarded(path))
        }

    def queue_expired_leases(self, notifications: dict[str, DocumentData], lease_id: str) -> list[str]:
        """Returns their paths in the queue, or none while the run that leased them may still be sending."""
        leases = {uid: data[_LEASE_FIELD] for uid, data in notifications.items() if _LEASE_FIELD in data}
        # A lease is this run's own if the response to its commit was lost.
        if any(
            lease["id"] != lease_id and self.transaction.now < lease["until"] for lease in leases.values()
        ):
            return []
        self.transaction.delete_document(self.outbox_path)
        return [queue_push(self.transaction, self._create_push(uid)) for uid in leases]

    def _create_push(self, uid: str) -> Push:
        return Push(
            uid=uid,
            notificationId=get_document_id(self.outbox_path),
            notice=self.entry["notice"],
            announcedAt=self.entry["announcedAt"],
            dueAt=self.transaction.now,
            shard=get_shard(uid),
            attempts=0,
            reached=[],
            held=False,
        )
