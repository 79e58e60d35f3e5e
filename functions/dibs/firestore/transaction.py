"""The optimistic transaction behind every operation: read, decide, commit with preconditions, or retry.

    Alice  read (free, t=5) ── decide: acquire ── commit if t=5 ✓ (t=6)
    Bob    read (free, t=5) ── decide: acquire ────── commit if t=5 ✗ ── read (Alice's) ── decide: held

No database lock is held while the callback runs, so no request waits for another. A winner takes two
round trips. A loser that writes nothing takes one.

Firestore checks preconditions only on documents that a commit writes. So each document that was read with
`get_guarded` and not written gets an empty "guard write". That changes neither the document nor its update
time, and fails the commit if the document has changed.

A callback must:
- Have no side effects outside the transaction, because it may run several times.
- Recognise its own earlier write, because a commit can succeed while its response is lost.
- Guard a query by writing a document that every change to the query's result also writes.
"""

from collections.abc import Callable, Iterable, Sequence
from collections.abc import Collection as AbstractCollection
from contextlib import suppress
from dataclasses import replace

from dibs.core.errors import DibsError
from dibs.firestore.paths import Collection
from dibs.firestore.retry import RETRYABLE_ERRORS, ConflictError, enforce_deadline, run_with_retries
from dibs.firestore.snapshot import DocumentData, Snapshot
from dibs.firestore.store import Store
from dibs.firestore.writes import FieldUpdates, Precondition, Write, append_write, is_literal_update

type FieldMask = AbstractCollection[str] | None


class Transaction:
    """One attempt. Reads return the stored state, without this attempt's pending writes.

    Several writes to one document all take effect, in order.
    """

    def __init__(
        self, store: Store, cached_snapshots: Iterable[Snapshot] = (), *, is_retry: bool = False
    ) -> None:
        self.store = store
        self.now = store.get_time_ms()
        self.is_retry = is_retry
        self._snapshots = {snapshot.path: snapshot for snapshot in cached_snapshots}
        self._guarded_paths: set[str] = set()
        self._writes: dict[str, list[Write]] = {}
        self._commit_times_ns: dict[str, int] = {}

    def get_path(self, collection: Collection, *ids: str) -> str:
        return self.store.get_path(collection, *ids)

    def prefetch_documents(self, *paths: str, fields: FieldMask = None) -> None:
        """Reads, in one round trip, each of `paths` whose `fields` have not been read yet."""
        uncached_paths = {
            path
            for path in paths
            if path not in self._snapshots or not self._snapshots[path].covers_fields(fields)
        }
        if not uncached_paths:
            return
        if fields is not None:
            # The new snapshot replaces the cached one, so it must include that one's fields.
            cached_masks = (
                self._snapshots[path].mask or () for path in uncached_paths & self._snapshots.keys()
            )
            fields = set(fields).union(*cached_masks)
        for snapshot in self.store.read_documents(uncached_paths, fields):
            earlier = self._snapshots.get(snapshot.path)
            if earlier and earlier.update_time_ns != snapshot.update_time_ns:
                raise ConflictError(f"{snapshot.path} changed between two reads of one transaction.")
            self._snapshots[snapshot.path] = snapshot

    def get_unguarded(self, path: str, fields: FieldMask = None) -> DocumentData | None:
        """Reads a document that may change before the commit without affecting correctness."""
        self.prefetch_documents(path, fields=fields)
        return self._snapshots[path].data

    def get_guarded(self, path: str, fields: FieldMask = None) -> DocumentData | None:
        """Reads a document, and makes the commit fail if it changes."""
        self._guarded_paths.add(path)
        return self.get_unguarded(path, fields)

    def create_document(self, path: str, fields: FieldUpdates) -> None:
        """The commit fails if the document exists."""
        self.add_write(Write(path, fields, "missing"))

    def update_document(self, path: str, fields: FieldUpdates) -> None:
        """Sets `fields`, creating the document if needed. The commit fails if it changed after the read."""
        self.add_write(Write(path, fields, self._get_precondition(path)))

    def delete_document(self, path: str) -> None:
        """The commit fails if the document changed after the read."""
        self.add_write(Write(path, None, self._get_precondition(path)))

    def write_unconditionally(self, path: str, fields: FieldUpdates | None) -> None:
        """Sets `fields`, or deletes if None, with no precondition. For counters and denormalised copies."""
        self.add_write(Write(path, fields))

    def add_write(self, write: Write) -> None:
        self._writes[write.path] = append_write(self._writes.get(write.path, []), write)

    def has_pending_write(self, path: str) -> bool:
        return path in self._writes

    def has_snapshot(self, path: str) -> bool:
        return path in self._snapshots

    @property
    def has_writes(self) -> bool:
        return bool(self._writes)

    def commit_writes(self) -> None:
        if not self._writes:
            return
        for path in self._guarded_paths:
            precondition = self._get_precondition(path)
            guard_write = Write(path, None if precondition == "missing" else {}, precondition)
            first_write, *later_writes = self._writes.get(path, [guard_write])
            if first_write.precondition in {None, "exists"}:
                first_write = replace(first_write, precondition=precondition)
            self._writes[path] = [first_write, *later_writes]
        # Sorted by path, so that two commits never take Firestore's row locks in opposite orders.
        writes = [write for path in sorted(self._writes) for write in self._writes[path]]
        update_times_ns = self.store.commit_writes(writes)
        self._commit_times_ns = dict(zip((write.path for write in writes), update_times_ns, strict=True))

    def get_committed_snapshots(self) -> list[Snapshot] | None:
        """The guarded documents after the commit, or None if a write's result is known only to Firestore."""
        snapshots = []
        for path in sorted(self._guarded_paths):
            snapshot = self._snapshots[path]
            for write in self._writes.get(path, ()):
                if write.fields is None:
                    snapshot = Snapshot(path, None)
                elif write.replaces_document or not all(
                    is_literal_update(*update) for update in write.fields.items()
                ):
                    return None
                elif write.fields:
                    fields = {**(snapshot.fields or {}), **write.fields}
                    snapshot = replace(snapshot, fields=fields, update_time_ns=self._commit_times_ns[path])
            snapshots.append(snapshot)
        return snapshots

    def _get_precondition(self, path: str) -> Precondition:
        self.prefetch_documents(path, fields=())
        snapshot = self._snapshots[path]
        return "missing" if snapshot.fields is None else snapshot.update_time_ns


def run_transaction[T](
    store: Store, callback: Callable[[Transaction], T], cached_snapshots: Sequence[Snapshot] = ()
) -> T:
    """Runs `callback` until its writes commit or it makes none.

    The first attempt uses `cached_snapshots` instead of reading. Only a commit proves that they are
    current, so if that attempt raises a client error or writes nothing, it is repeated with a real read.
    """

    def run_attempt(failure_count: int) -> T:
        transaction = Transaction(store, is_retry=failure_count > 0)
        result = callback(transaction)
        transaction.commit_writes()
        return result

    with enforce_deadline():
        if cached_snapshots:
            with suppress(DibsError, *RETRYABLE_ERRORS):
                transaction = Transaction(store, cached_snapshots)
                result = callback(transaction)
                if transaction.has_writes:
                    transaction.commit_writes()
                    return result
        return run_with_retries(run_attempt)
