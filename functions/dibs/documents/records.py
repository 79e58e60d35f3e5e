"""The stored forms of documents, revisions, the trash and drafts, and the queries on them."""

from typing import TypedDict

from dibs.firestore.paths import Collection
from dibs.firestore.query import Query
from dibs.groups.records import MEMBER_READ_RULE

DOCUMENTS = Collection("documents", read_rule=MEMBER_READ_RULE)
DOCUMENT_SUMMARIES = Collection("documentSummaries", read_rule=MEMBER_READ_RULE)
DELETED_DOCUMENTS = Collection("deletedDocuments", read_rule=MEMBER_READ_RULE)
# Clients read these two through operations, because a client's query has no field mask to omit the texts.
REVISIONS = Collection("documentRevisions")
DRAFTS = Collection("documentDrafts", expires=True)

CLIENT_QUERIES = (
    Query(DOCUMENTS, (("groupId", "=="),)),
    Query(DOCUMENT_SUMMARIES, (("groupId", "=="),), order_by="updatedAt", descending=True),
    Query(DELETED_DOCUMENTS, (("groupId", "=="),), order_by="deletedAt", descending=True),
)


class RevisionSummary(TypedDict):
    version: int
    title: str
    by: str | None  # None for a version that was saved in format 1
    byName: str
    at: int


class DeletedDocument(TypedDict):
    """`/deletedDocuments/{docId}`. Its text is in the revision with the same `version`."""

    groupId: str
    title: str
    version: int
    deletedBy: str
    deletedByName: str
    deletedAt: int
    purgeAt: int  # it can be restored until this time, which is 0 once a purge has started
