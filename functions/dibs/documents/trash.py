"""Moves a document to the trash, and restores it."""

from typing import cast

from dibs.core.errors import DibsError, ForbiddenError
from dibs.documents import models, revisions
from dibs.documents.access import require_document
from dibs.documents.document_count import decrement_document_count, increment_document_count
from dibs.documents.records import DELETED_DOCUMENTS, DOCUMENTS, DeletedDocument
from dibs.documents.repeats import delete_operation_record, is_repeated_operation, record_operation
from dibs.firestore.codec import Fields
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.records import MEMBERSHIPS
from dibs.locks.fields import serialize_lock
from dibs.locks.models import Held, OnLock
from dibs.locks.service import LockContext, LockService
from dibs.locks.transitions import Editor
from dibs.runtime.context import RequestContext
from dibs.runtime.events import Event, EventType, enqueue_event

_ENTRY_FIELDS = ("groupId", "version", "deletedBy", "purgeAt", "metadata")


class DocumentEvent(Event):
    docId: str


DOCUMENT_DELETED = EventType(
    kind="document_deleted",
    schema=DocumentEvent,
    get_message=lambda _event: {"en": "{who} moved it to the trash.", "ko": "{who} 휴지통으로 옮겼어요."},
    is_current=lambda transaction, event, _uid: transaction.get_unguarded(event["path"], ()) is None,
    link_fields=("docId",),
)


class TrashService:
    def __init__(self, locks: LockService) -> None:
        self._locks = locks

    def delete_document(self, context: RequestContext, arguments: OnLock) -> models.Deleted | Held:
        """Moves a document to the trash for 30 days, unless another editor holds a live lock on it."""

        def apply_deletion(target: LockContext) -> models.Deleted | Held:
            if target.state.blocks_editor(Editor(context.uid, arguments.lock_id), target.transaction.now):
                return target.get_held_result()
            self._move_to_trash(target)
            return {"status": "deleted"}

        try:
            return self._locks.run_on_document(context, arguments.doc_id, apply_deletion)
        except DibsError as error:
            if is_repeated_operation(context, error, "delete", arguments.doc_id.strip()):
                return {"status": "deleted"}
            raise

    def restore_document(
        self, context: RequestContext, arguments: models.OnDocumentId
    ) -> models.DocumentResult:
        """Restores a document from the trash, with its ID, version and revisions. Any member may."""
        doc_id = arguments.doc_id
        path = context.store.get_path(DOCUMENTS, doc_id)
        entry_path = context.store.get_path(DELETED_DOCUMENTS, doc_id)

        def apply_restore(transaction: Transaction) -> models.DocumentResult:
            # In one snapshot, because a concurrent restore between two reads would hide both records.
            memberships_path = transaction.get_path(MEMBERSHIPS, context.uid)
            transaction.prefetch_documents(
                path, entry_path, memberships_path, fields={"groups", *_ENTRY_FIELDS}
            )
            if transaction.get_unguarded(path, ()):
                document, _ = require_document(transaction, context.uid, path, ["version"])
                return {"docId": doc_id, "version": document["version"]}
            entry, _ = require_document(transaction, context.uid, entry_path, _ENTRY_FIELDS)
            revision = transaction.get_unguarded(
                revisions.get_revision_path(context.store, doc_id, entry["version"])
            )
            if revision is None or entry["purgeAt"] <= transaction.now:
                raise ForbiddenError
            increment_document_count(transaction, context.uid, entry["groupId"], "docId")
            fields = {**entry["metadata"], "content": revisions.decompress_content(revision)}
            transaction.create_document(path, fields)
            self._locks.repository.write_summary(transaction, path, fields)
            transaction.delete_document(entry_path)
            delete_operation_record(transaction, entry["deletedBy"], "delete", doc_id)
            return {"docId": doc_id, "version": entry["version"]}

        return run_transaction(context.store, apply_restore)

    def _move_to_trash(self, target: LockContext) -> None:
        transaction, path, doc_id = target.transaction, target.document.path, target.document.id
        document = cast("Fields", transaction.get_guarded(path))
        # Rewritten, because a format 1 document has no revision, and a server may have changed the text.
        transaction.write_unconditionally(*revisions.build_revision(transaction.store, doc_id, document))
        entry = DeletedDocument(
            groupId=document["groupId"],
            title=document["title"],
            version=document["version"],
            deletedBy=target.uid,
            deletedByName=target.display_name,
            deletedAt=transaction.now,
            purgeAt=transaction.now + models.TRASH_RETENTION_MS,
        )
        metadata = {name: value for name, value in document.items() if name != "content"}
        metadata |= serialize_lock(None) | {"editingWatchers": []}
        metadata[revisions.STORED_VERSION_FIELD] = document["version"]
        entry_path = transaction.get_path(DELETED_DOCUMENTS, doc_id)
        transaction.create_document(entry_path, {**entry, "metadata": metadata})
        transaction.delete_document(path)
        self._locks.repository.write_summary(transaction, path, None)
        decrement_document_count(transaction, entry["groupId"])
        record_operation(transaction, target.uid, "delete", doc_id)
        event = DocumentEvent(
            kind=DOCUMENT_DELETED.kind,
            groupId=entry["groupId"],
            path=path,
            docId=doc_id,
            title=entry["title"],
            byName=target.display_name,
            at=transaction.now,
        )
        enqueue_event(transaction, event, excluded_uid=target.uid)
