"""Ends the locks that their holders will not release: expired ones, and those of removed members."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import batched

from dibs.firestore.batches import paginate_query, run_batch_transaction
from dibs.firestore.query import Query
from dibs.firestore.snapshot import Snapshot
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction
from dibs.locks import transitions
from dibs.locks.repository import LockRepository
from dibs.locks.transitions import Editor, LockState, Transition

# A lock takes up to three writes: its document, its summary and its event.
_LOCKS_PER_COMMIT = 160
_LOCKS_PER_PAGE = 15 * _LOCKS_PER_COMMIT


class LockCleanup:
    def __init__(self, repository: LockRepository) -> None:
        self._repository = repository
        self._config = repository.config
        # By holder, not by age: an index on `editingAt`, which every renewal increases, would limit the
        # collection to 500 writes a second. Reading each live lock once a run costs far less.
        self.held_locks_query = Query(
            self._config.pattern.collection,
            (("editingBy", ">"),),
            order_by="editingBy",
            fields=repository.field_mask,
            is_collection_group=self._config.pattern.is_nested,
        )
        self.user_locks_query = replace(self.held_locks_query, filters=(("editingBy", "=="),), order_by=None)

    def clear_expired_locks(self, store: Store) -> int:
        """Returns the number of locks cleared. A lock that is renewed or retaken concurrently is kept."""
        pages = paginate_query(store, self.held_locks_query, "", page_size=_LOCKS_PER_PAGE)
        return self._end_locks(
            store, pages, lambda transaction, state: transitions.clear_expired_lock(state, transaction.now)
        )

    def release_member_locks(
        self, store: Store, group_id: str, uid: str, is_member: Callable[[Transaction], bool]
    ) -> None:
        """Releases a removed member's locks in the group, unless they have joined it again."""

        def release_lock(transaction: Transaction, state: LockState) -> Transition[Editor | None]:
            if is_member(transaction):
                return Transition(None, state)
            return transitions.release_lock(state, Editor(uid, None))

        if group_field := self._config.group_field:
            pages = (
                [snapshot for snapshot in page if snapshot.require_data().get(group_field) == group_id]
                for page in paginate_query(store, self.user_locks_query, uid, page_size=_LOCKS_PER_PAGE)
            )
            self._end_locks(store, pages, release_lock)

    def _end_locks(
        self,
        store: Store,
        pages: Iterable[list[Snapshot]],
        decide_transition: Callable[[Transaction, LockState], Transition[Editor | None]],
    ) -> int:
        # By path, so that a retry replaces the result of the attempt before it.
        was_ended: dict[str, bool] = {}

        def end_lock(transaction: Transaction, path: str) -> None:
            state = self._repository.read_state(transaction, path)
            was_ended[path] = False
            if state and (transition := decide_transition(transaction, state)).outcome:
                self._repository.write_transition(transaction, path, state, transition)
                was_ended[path] = True

        ended_count = 0
        for page in pages:
            # A collection-group query also returns same-named collections under other parents.
            own_snapshots = [
                snapshot
                for snapshot in page
                if self._config.pattern.match_path(store.namespace, snapshot.path) is not None
            ]
            for batch in batched(own_snapshots, _LOCKS_PER_COMMIT, strict=False):
                run_batch_transaction(store, batch, end_lock)
            ended_count += sum(was_ended.values())
            was_ended.clear()
        return ended_count
