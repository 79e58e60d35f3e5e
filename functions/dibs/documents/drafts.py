"""Server-side copies of unsaved text, so that its author can continue on another device.

The client gives each draft a `draftId`, and increases its `sequence` on every change. A draft that is
saved, discarded or continued elsewhere loses its text and remains as a tombstone. The tombstone's
`closedSequence` rejects a delayed upload, and tells other devices to delete their own copies.
"""

from collections.abc import Sequence

from dibs.core.clock import get_expiry_time, to_epoch_ms
from dibs.documents import models
from dibs.documents.access import require_document
from dibs.documents.records import DOCUMENTS, DRAFTS
from dibs.firestore.codec import Fields
from dibs.firestore.query import Query
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.runtime.context import RequestContext
from dibs.runtime.operations import Done
from dibs.runtime.quotas import Quota, consume_quota, get_usage_path

DRAFT_QUOTA = Quota("drafts", 500, "new drafts")

_DRAFTS_PER_REPLY = 2
_SEQUENCE_FIELDS = ("sequence", "closedSequence", DRAFT_QUOTA.field)

OPEN_DRAFTS_QUERY = Query(
    DRAFTS,
    (("uid", "=="), ("docId", "=="), ("isOpen", "==")),
    order_by="changedAt",
    descending=True,
    fields=("draftId", "sequence", "changedAt", "expiresAt"),
)


class DraftRepository:
    """One account's drafts of one document, within one transaction attempt."""

    def __init__(self, transaction: Transaction, uid: str, doc_id: str) -> None:
        self._transaction = transaction
        self._uid = uid
        self._doc_id = doc_id

    def get_path(self, version: models.DraftVersion) -> str:
        return self._transaction.get_path(DRAFTS, f"{self._uid}_{self._doc_id}_{version.draft_id}")

    def authorize_caller(self, versions: Sequence[models.DraftVersion], *, will_write: bool) -> str:
        """Returns the document's `groupId`, and prefetches the records of `versions`."""
        transaction = self._transaction
        path = transaction.get_path(DOCUMENTS, self._doc_id)
        draft_paths = [self.get_path(version) for version in versions]
        extra_paths = [*draft_paths, get_usage_path(transaction, self._uid)] if will_write else draft_paths
        document, _ = require_document(
            transaction, self._uid, path, _SEQUENCE_FIELDS, extra_paths=extra_paths, is_guarded=False
        )
        # An update needs no guard writes: whatever ends the caller's access permanently also deletes the
        # record, which fails the update's own precondition. A new record could outlive that deletion.
        if will_write and not all(transaction.get_unguarded(path, ()) for path in draft_paths):
            require_document(transaction, self._uid, path)
            consume_quota(transaction, self._uid, DRAFT_QUOTA)
        return str(document["groupId"])

    def read_sequences(self, version: models.DraftVersion) -> tuple[int, int]:
        """The `sequence` and `closedSequence` that are stored for the draft. Each is 0 if it has none."""
        record = self._transaction.get_unguarded(self.get_path(version), _SEQUENCE_FIELDS) or {}
        return record.get("sequence", 0), record.get("closedSequence", 0)

    def write_text(self, group_id: str, draft: models.SaveDraft) -> None:
        if draft.sequence > max(self.read_sequences(draft)):
            fields = draft.model_dump(include={"sequence", "title", "content", "base_version"}, by_alias=True)
            fields |= {"isOpen": True, "changedAt": self._transaction.now}
            self._transaction.update_document(self.get_path(draft), self._get_keys(group_id, draft) | fields)

    def close_drafts(self, group_id: str, versions: Sequence[models.DraftVersion]) -> None:
        """Closes each draft up to its `sequence`. One that has changed since then keeps its text."""
        for version in versions:
            sequence, closed_sequence = self.read_sequences(version)
            if version.sequence > closed_sequence:
                is_outdated = version.sequence < sequence
                self._transaction.update_document(
                    self.get_path(version),
                    {"closedSequence": version.sequence}
                    if is_outdated
                    else self._build_tombstone(group_id, version),
                )

    def close_saved_draft(self, group_id: str, version: models.DraftVersion) -> None:
        """Needs no read. If this erases a newer upload, the client uploads again after the save's result."""
        self._transaction.write_unconditionally(
            self.get_path(version), self._build_tombstone(group_id, version)
        )

    def _build_tombstone(self, group_id: str, version: models.DraftVersion) -> Fields:
        sequences = {"sequence": version.sequence, "closedSequence": version.sequence}
        return self._get_keys(group_id, version) | sequences | {"isOpen": False, "title": "", "content": ""}

    def _get_keys(self, group_id: str, version: models.DraftVersion) -> Fields:
        return {
            "uid": self._uid,
            "groupId": group_id,
            "docId": self._doc_id,
            "draftId": version.draft_id,
            "expiresAt": get_expiry_time(self._transaction.now),
        }


def save_draft(context: RequestContext, arguments: models.SaveDraft) -> Done:
    """Stores the caller's unsaved text, unless the server's copy has already reached `sequence`."""

    def write_draft(transaction: Transaction) -> None:
        drafts = DraftRepository(transaction, context.uid, arguments.doc_id)
        drafts.write_text(drafts.authorize_caller([arguments], will_write=True), arguments)

    run_transaction(context.store, write_draft)
    return {}


def discard_drafts(context: RequestContext, arguments: models.OnDrafts) -> Done:
    """Erases the text of each of the caller's `drafts`, unless it has changed since that `sequence`."""

    def close_drafts(transaction: Transaction) -> None:
        drafts = DraftRepository(transaction, context.uid, arguments.doc_id)
        drafts.close_drafts(drafts.authorize_caller(arguments.drafts, will_write=True), arguments.drafts)

    run_transaction(context.store, close_drafts)
    return {}


def list_drafts(context: RequestContext, arguments: models.OnDrafts) -> models.DraftList:
    """Compares `drafts`, the ones on this device, with the caller's drafts on the server.

    Returns up to two of the newest that the device lacks, the IDs of those that it should delete,
    and the IDs of those that the server lacks.
    """
    store = context.store
    known_sequences = {version.draft_id: version.sequence for version in arguments.drafts}

    def read_drafts(transaction: Transaction) -> models.DraftList:
        drafts = DraftRepository(transaction, context.uid, arguments.doc_id)
        drafts.authorize_caller(arguments.drafts, will_write=False)
        limit = len(known_sequences) + _DRAFTS_PER_REPLY
        snapshots = store.run_query(OPEN_DRAFTS_QUERY, context.uid, arguments.doc_id, True, limit=limit)
        paths = [
            snapshot.path
            for snapshot in snapshots
            if (data := snapshot.require_data())["sequence"] > known_sequences.get(data["draftId"], 0)
            and to_epoch_ms(data["expiresAt"]) > transaction.now
        ]
        return {
            "drafts": _read_texts(store, paths[:_DRAFTS_PER_REPLY]),
            "closedDraftIds": [
                version.draft_id
                for version in arguments.drafts
                if version.sequence <= drafts.read_sequences(version)[1]
            ],
            "missingDraftIds": [
                version.draft_id
                for version in arguments.drafts
                if version.sequence > drafts.read_sequences(version)[0]
            ],
        }

    return run_transaction(store, read_drafts)


def _read_texts(store: Store, paths: Sequence[str]) -> list[models.ServerDraft]:
    snapshots = store.read_documents(paths) if paths else []
    drafts = [
        models.ServerDraft(
            draftId=data["draftId"],
            sequence=data["sequence"],
            title=data["title"],
            content=data["content"],
            baseVersion=data["baseVersion"],
            changedAt=data["changedAt"],
        )
        for snapshot in snapshots
        if (data := snapshot.data) and data["isOpen"]
    ]
    drafts.sort(key=lambda draft: draft["changedAt"], reverse=True)
    # A reply carries at most as much text as one document. The device's next call gets the other draft.
    byte_count = sum(len(draft["content"].encode()) for draft in drafts)
    return drafts if byte_count <= models.MAX_CONTENT_BYTES else drafts[:1]
