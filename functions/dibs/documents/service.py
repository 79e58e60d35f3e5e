"""The operations that create and save a document."""

from dibs.core.clock import to_datetime
from dibs.core.ids import generate_id
from dibs.documents import models, revisions
from dibs.documents.document_count import increment_document_count
from dibs.documents.drafts import DraftRepository
from dibs.documents.records import DOCUMENTS
from dibs.firestore.codec import Fields
from dibs.firestore.transaction import Transaction
from dibs.groups.membership import create_in_group, require_group
from dibs.locks.fields import serialize_lock
from dibs.locks.models import Conflict, Saved
from dibs.locks.service import LockContext, LockService
from dibs.runtime.context import RequestContext


class DocumentService:
    def __init__(self, locks: LockService) -> None:
        self._locks = locks

    def create_document(
        self, context: RequestContext, arguments: models.CreateDocument
    ) -> models.DocumentResult:
        """Creates an unlocked document at version 1."""

        def write_document(transaction: Transaction) -> models.DocumentResult:
            member = require_group(transaction, context.uid, arguments.group_id)["members"][context.uid]
            increment_document_count(transaction, context.uid, arguments.group_id, "groupId")
            doc_id = generate_id()
            path = transaction.get_path(DOCUMENTS, doc_id)
            fields = {
                "groupId": arguments.group_id,
                "title": arguments.title,
                "content": arguments.content,
                "version": 1,
                revisions.STORED_VERSION_FIELD: 1,
                **_get_update_fields(transaction.now, context.uid, member["name"]),
                **serialize_lock(None),
            }
            transaction.create_document(path, fields)
            transaction.create_document(*revisions.build_revision(context.store, doc_id, fields))
            self._locks.repository.write_summary(transaction, path, fields)
            return {"docId": doc_id, "version": 1}

        return create_in_group(context, arguments, arguments.group_id, "document", write_document)

    def save_document(self, context: RequestContext, arguments: models.SaveDocument) -> Saved | Conflict:
        """In one commit: writes the text and its revision, releases the lock, and closes `draft`."""

        def prepare_save(target: LockContext) -> Fields:
            if arguments.draft:
                drafts = DraftRepository(target.transaction, context.uid, target.document.id)
                drafts.close_saved_draft(target.document.data["groupId"], arguments.draft)
            return {
                "content": arguments.content,
                **arguments.dump_provided_fields("title"),
                **_get_update_fields(target.transaction.now, context.uid, target.display_name),
            }

        return self._locks.save_fields(context, arguments, prepare_save)


def _get_update_fields(now: int, uid: str, display_name: str) -> Fields:
    return {"updatedAt": to_datetime(now), "updatedBy": uid, "updatedByName": display_name}
