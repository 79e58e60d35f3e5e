"""Keeps the last `MAX_REVISIONS` versions of each document.

They form a ring buffer: a version's record is `{docId}_{version % MAX_REVISIONS}`. A save therefore
evicts the oldest version with the same write that stores the newest, and needs no read.
"""

import zlib
from collections.abc import Mapping
from typing import Any, cast

from dibs.core.clock import to_epoch_ms
from dibs.core.errors import InvalidArgumentError
from dibs.documents import models
from dibs.documents.access import require_document
from dibs.documents.records import DOCUMENTS, REVISIONS, RevisionSummary
from dibs.firestore.codec import Fields
from dibs.firestore.query import Query
from dibs.firestore.snapshot import DocumentData
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.runtime.context import RequestContext

# A document's field with the newest version that has a revision. A format 1 document lacks it.
STORED_VERSION_FIELD = "revisionVersion"
# The fields of a document that its revision is built from, except `content`.
METADATA_FIELDS = ("groupId", "version", "title", "updatedBy", "updatedByName", "updatedAt")

_PAGE_SIZE = 50
_SUMMARY_FIELDS = tuple(RevisionSummary.__annotations__)

SUMMARIES_QUERY = Query(
    REVISIONS,
    (("docId", "=="), ("version", "<")),
    order_by="version",
    descending=True,
    fields=_SUMMARY_FIELDS,
)


def get_revision_path(store: Store, doc_id: str, version: int) -> str:
    return store.get_path(REVISIONS, f"{doc_id}_{version % models.MAX_REVISIONS}")


def build_revision(store: Store, doc_id: str, document: Mapping[str, Any]) -> tuple[str, Fields]:
    """The path and fields of the revision for `document`, which has `content` and `METADATA_FIELDS`."""
    return get_revision_path(store, doc_id, document["version"]), {
        **_summarize_document(document),
        "docId": doc_id,
        "groupId": document["groupId"],
        "compressedContent": zlib.compress(document["content"].encode(), zlib.Z_BEST_SPEED),
    }


def decompress_content(revision: DocumentData) -> str:
    return zlib.decompress(revision["compressedContent"]).decode()


def list_revisions(context: RequestContext, arguments: models.ListRevisions) -> models.RevisionPage:
    """The document's versions without their texts, newest first. The first is the current version."""
    store, doc_id = context.store, arguments.doc_id

    def read_page(transaction: Transaction) -> models.RevisionPage:
        path = store.get_path(DOCUMENTS, doc_id)
        document, _ = require_document(transaction, context.uid, path, METADATA_FIELDS)
        # The current version is read from the document, because a format 1 document has no revision.
        revisions = [] if arguments.cursor else [_summarize_document(document)]
        end_version = int(arguments.cursor or document["version"])
        snapshots = store.run_query(SUMMARIES_QUERY, doc_id, end_version, limit=_PAGE_SIZE + 1)
        revisions += [cast("RevisionSummary", snapshot.fields) for snapshot in snapshots]
        page = revisions[:_PAGE_SIZE]
        return {"revisions": page, "cursor": str(page[-1]["version"]) if revisions[_PAGE_SIZE:] else None}

    return run_transaction(store, read_page)


def get_revision(context: RequestContext, arguments: models.GetRevision) -> models.DocumentText:
    """The text of a version that `listRevisions` lists. Any other `version` is `invalid`."""
    path = context.store.get_path(DOCUMENTS, arguments.doc_id)
    revision_path = get_revision_path(context.store, arguments.doc_id, arguments.version)

    def read_text(transaction: Transaction) -> models.DocumentText:
        fields = ("version", "title", "compressedContent")
        document, _ = require_document(transaction, context.uid, path, fields, extra_paths=[revision_path])
        revision = transaction.get_unguarded(revision_path, fields)
        if revision and revision["version"] == arguments.version:
            return {"title": revision["title"], "content": decompress_content(revision)}
        if document["version"] != arguments.version:
            cause = f"{arguments.version} is not among the last {models.MAX_REVISIONS} versions"
            raise InvalidArgumentError("version", cause)
        document, _ = require_document(transaction, context.uid, path, ("title", "content"))
        return {"title": document["title"], "content": document["content"]}

    return run_transaction(context.store, read_text)


def _summarize_document(document: Mapping[str, Any]) -> RevisionSummary:
    return RevisionSummary(
        version=document["version"],
        title=document["title"],
        by=document.get("updatedBy"),
        byName=document["updatedByName"],
        at=to_epoch_ms(document["updatedAt"]),
    )
