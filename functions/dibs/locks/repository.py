"""Reads a document's lock state, and writes a transition with its summary and its events."""

from dibs.core.field_types import MAX_NAME_CHARACTERS
from dibs.firestore.codec import split_field_path
from dibs.firestore.paths import get_document_id
from dibs.firestore.snapshot import DocumentData
from dibs.firestore.transaction import Transaction
from dibs.firestore.writes import FieldUpdates
from dibs.locks.config import SERVER_UID, LockConfig
from dibs.locks.events import LockEvent, is_lock_event_current
from dibs.locks.fields import LOCK_FIELDS, PUBLIC_LOCK_FIELDS, parse_lock_state, serialize_changes
from dibs.locks.transitions import LockState, Transition
from dibs.runtime.events import enqueue_event


class LockRepository:
    def __init__(self, config: LockConfig) -> None:
        self.config = config
        self.emits_events = False  # set once the backend is known
        self.field_mask = (*LOCK_FIELDS, *config.metadata_fields)
        self._summary_fields = {*PUBLIC_LOCK_FIELDS, *config.metadata_fields, *config.summary_fields}

    def read_state(self, transaction: Transaction, path: str) -> LockState | None:
        """An unguarded read, which is enough before a write: that has its own precondition."""
        data = self._read_data(transaction, path)
        return None if data is None else parse_lock_state(data, self.config)

    def write_transition(
        self,
        transaction: Transaction,
        path: str,
        previous_state: LockState,
        transition: Transition[object],
        *,
        actor_name: str | None = None,
        saved_fields: FieldUpdates = frozendict(),
    ) -> None:
        fields = {**saved_fields, **serialize_changes(previous_state, transition.state, self.config)}
        if not fields:
            return
        transaction.update_document(path, fields)
        self.write_summary(transaction, path, fields)
        if not (self.emits_events and transition.events):
            return
        stored_data = self._read_data(transaction, path) or {}

        def get_text_field(name: str | None) -> str | None:
            value = name and fields.get(name, stored_data.get(name))
            return value if isinstance(value, str) else None

        for event in transition.events:
            title = get_text_field(self.config.title_field)
            lock_event = LockEvent(
                kind=event.kind,
                groupId=get_text_field(self.config.group_field),
                path=path,
                docId=self.config.pattern.to_public_id(path),
                title=title and title[:MAX_NAME_CHARACTERS],
                byName=actor_name,
                at=transaction.now,
            )
            if lock_event["groupId"] and not self.config.pattern.collection.is_prefixed:
                lock_event["hostGroup"] = True
            if recipient_uids := [uid for uid in event.recipient_uids if uid != SERVER_UID]:
                enqueue_event(transaction, lock_event, recipient_uids=recipient_uids)

    def write_summary(self, transaction: Transaction, path: str, fields: FieldUpdates | None) -> None:
        """Mirrors a write to the document, or its deletion if `fields` is None, in its summary."""
        if self.config.summaries is None:
            return
        summary_path = transaction.get_path(self.config.summaries, get_document_id(path))
        if fields is None:
            transaction.write_unconditionally(summary_path, None)
        elif mirrored_paths := [path for path in fields if split_field_path(path)[0] in self._summary_fields]:
            transaction.write_unconditionally(summary_path, {path: fields[path] for path in mirrored_paths})

    def is_event_current(self, transaction: Transaction, event: LockEvent, recipient_uid: str) -> bool:
        if self.config.pattern.match_path(transaction.store.namespace, event["path"]) is None:
            return True  # another collection's repository decides
        state = self.read_state(transaction, event["path"])
        return state is not None and is_lock_event_current(
            event["kind"], state, recipient_uid, transaction.now
        )

    def _read_data(self, transaction: Transaction, path: str) -> DocumentData | None:
        return transaction.get_unguarded(path, self.field_mask)
