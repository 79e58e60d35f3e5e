"""`dibs.Documents`: configures the lock engine for a group's documents, and registers the operations."""

from collections.abc import Mapping

from dibs.documents import drafts, models, purge, records, revisions
from dibs.documents.records import DOCUMENT_SUMMARIES, DOCUMENTS
from dibs.documents.service import DocumentService
from dibs.documents.trash import DOCUMENT_DELETED, TrashService
from dibs.groups.feature import Groups
from dibs.groups.membership import parse_memberships
from dibs.groups.records import MEMBERSHIPS, Member
from dibs.locks.feature import Locks
from dibs.notifications.feature import Notifications
from dibs.runtime.access import Access, Document
from dibs.runtime.context import Caller
from dibs.runtime.deletion import LARGE_RECORD_PAGE_SIZE, OwnedRecords
from dibs.runtime.feature import Feature, ScheduledJob
from dibs.runtime.hooks import HookTransaction


class Documents(Feature):
    """Text documents that a group's members edit one at a time.

    ```python
    globals().update(dibs.functions(dibs.Documents()))
    ```
    """

    required_features = (Groups, Notifications)
    collections = (
        DOCUMENTS,
        DOCUMENT_SUMMARIES,
        records.DELETED_DOCUMENTS,
        records.REVISIONS,
        records.DRAFTS,
    )
    group_records = (
        OwnedRecords(DOCUMENTS, "groupId", page_size=LARGE_RECORD_PAGE_SIZE),
        OwnedRecords(DOCUMENT_SUMMARIES, "groupId"),
        OwnedRecords(records.DELETED_DOCUMENTS, "groupId"),
        OwnedRecords(records.REVISIONS, "groupId", page_size=LARGE_RECORD_PAGE_SIZE),
        OwnedRecords(records.DRAFTS, "groupId", page_size=LARGE_RECORD_PAGE_SIZE),
    )
    account_records = (OwnedRecords(records.DRAFTS, "uid", page_size=LARGE_RECORD_PAGE_SIZE),)
    queries = (
        *records.CLIENT_QUERIES,
        *purge.PURGE_QUERIES,
        revisions.SUMMARIES_QUERY,
        drafts.OPEN_DRAFTS_QUERY,
    )
    event_types = (DOCUMENT_DELETED,)
    quotas = (drafts.DRAFT_QUOTA,)
    jobs = frozendict(
        purgeDeletedDocuments=ScheduledJob(30, lambda backend: purge.purge_expired_documents(backend.store))
    )
    limits = frozendict(
        {
            "Documents in a group": models.MAX_DOCUMENTS,
            "Bytes of UTF-8 in a document's content": models.MAX_CONTENT_BYTES,
            "Revisions of a document": models.MAX_REVISIONS,
        }
    )
    client_constants = frozendict(
        MAX_CONTENT_BYTES=models.MAX_CONTENT_BYTES,
        MAX_DRAFTS_PER_REQUEST=models.MAX_DRAFTS_PER_REQUEST,
        MAX_REVISIONS=models.MAX_REVISIONS,
        TRASH_RETENTION_MS=models.TRASH_RETENTION_MS,
    )
    client_types = (records.DeletedDocument,)

    def __init__(self) -> None:
        locks = Locks(
            DOCUMENTS,
            access=self._get_access,
            display_name=self._get_display_name,
            fields=["groups", revisions.STORED_VERSION_FIELD],
            related=lambda caller, _params: [self._get_memberships_path(caller)],
            version_field="version",
            title_field="title",
            group_field="groupId",
            summaries=DOCUMENT_SUMMARIES,
            summary_fields=["updatedAt", "updatedByName"],
            tickets=True,
            on_save=self._store_revision,
        )
        service, trash = DocumentService(locks.service), TrashService(locks.service)
        self.components = (locks,)
        self.operations = {
            "createDocument": service.create_document,
            "saveDocument": service.save_document,
            "deleteDocument": trash.delete_document,
            "restoreDocument": trash.restore_document,
            "purgeDocument": purge.purge_document,
            "listRevisions": revisions.list_revisions,
            "getRevision": revisions.get_revision,
            "saveDraft": drafts.save_draft,
            "listDrafts": drafts.list_drafts,
            "discardDrafts": drafts.discard_drafts,
        }

    def _store_revision(
        self, transaction: HookTransaction, document: Document, fields: Mapping[str, object]
    ) -> None:
        store, version = self.backend.store, document.data["version"]
        if document.data.get(revisions.STORED_VERSION_FIELD) != version:
            # The text that this save replaces has no revision. Reading it costs one more round trip.
            transaction.set(
                *revisions.build_revision(store, document.id, transaction.get(document.path) or {})
            )
        saved = {"groupId": document.data["groupId"], "title": document.data["title"], **fields}
        transaction.set(*revisions.build_revision(store, document.id, {**saved, "version": version + 1}))
        transaction.update(document.path, {revisions.STORED_VERSION_FIELD: version + 1})

    def _get_memberships_path(self, caller: Caller) -> str:
        return self.backend.store.get_path(MEMBERSHIPS, caller.uid)

    def _find_member(self, caller: Caller, document: Document) -> Member | None:
        memberships = parse_memberships(document.read(self._get_memberships_path(caller)))
        return memberships.get(document.data.get("groupId", ""))

    def _get_access(self, caller: Caller, document: Document) -> Access:
        if member := self._find_member(caller, document):
            return Access.TAKE_OVER if member["role"] == "owner" else Access.EDIT
        return Access.NONE

    def _get_display_name(self, caller: Caller, document: Document) -> str:
        return member["name"] if (member := self._find_member(caller, document)) else ""
