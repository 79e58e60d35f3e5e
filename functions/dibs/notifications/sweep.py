"""The scheduled sweep, which hands overdue events and due pushes to the message jobs."""

from collections.abc import Iterator

from dibs.core.clock import MINUTE_MS
from dibs.firestore.batches import paginate_query
from dibs.firestore.query import Query
from dibs.firestore.snapshot import Snapshot
from dibs.firestore.store import Store
from dibs.notifications.delivery import deliver_event
from dibs.notifications.records import PUSHES
from dibs.runtime.events import OUTBOX
from dibs.runtime.fanout import SHARDS, publish_batches
from dibs.runtime.feature import Backend

REDELIVERY_JOB = "redeliverAnnouncements"
HELD_PUSH_JOB = "sendHeldPushes"

# Delivery empties the outbox, so it can be listed whole and needs no index on a timestamp.
OUTBOX_QUERY = Query(OUTBOX, fields=("announcedAt",))
DUE_PUSHES_QUERY = Query(
    PUSHES, (("shard", "in"), ("dueAt", "<=")), order_by="dueAt", fields=("dueAt", "uid")
)

_EVENTS_PER_MESSAGE = 20
_USERS_PER_MESSAGE = 30  # the maximum for an `in` filter
_PAGE_SIZE = 1_500


def sweep_notifications(backend: Backend) -> int:
    """Publishes the events whose trigger failed, and the users who have a queued push that is now due."""
    store = backend.store
    now = store.get_time_ms()
    overdue_paths = (
        [snapshot.path for snapshot in page if _is_overdue(snapshot, now)]
        for page in paginate_query(store, OUTBOX_QUERY, page_size=_PAGE_SIZE)
    )
    event_count = publish_batches(backend, REDELIVERY_JOB, overdue_paths, _EVENTS_PER_MESSAGE)
    return event_count + publish_batches(
        backend, HELD_PUSH_JOB, _find_due_users(store, now), _USERS_PER_MESSAGE
    )


def redeliver_events(backend: Backend, outbox_paths: list[str]) -> None:
    for outbox_path in outbox_paths:
        deliver_event(backend, outbox_path)


def _find_due_users(store: Store, now: int) -> Iterator[list[str]]:
    """Yields each user once. Two workers with the same user would conflict over every push."""
    published_uids: set[str] = set()
    for page in paginate_query(store, DUE_PUSHES_QUERY, SHARDS, now, page_size=_PAGE_SIZE):
        new_uids = {snapshot.require_data()["uid"] for snapshot in page} - published_uids
        published_uids |= new_uids
        yield sorted(new_uids)


def _is_overdue(entry: Snapshot, now: int) -> bool:
    """False for a document that the host app keeps in a collection of the outbox's name."""
    enqueued_at = entry.require_data().get("announcedAt")
    return isinstance(enqueued_at, int) and enqueued_at < now - MINUTE_MS
