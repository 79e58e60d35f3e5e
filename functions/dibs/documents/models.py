"""Arguments and results of the document operations."""

from typing import Annotated, Literal, TypedDict

from pydantic import AfterValidator, Field

from dibs.core.arguments import Arguments
from dibs.core.clock import DAY_MS
from dibs.core.field_types import (
    MAX_SAFE_INTEGER,
    ClientId,
    Id,
    Name,
    create_pattern_validator,
    encode_utf8,
)
from dibs.documents.records import RevisionSummary
from dibs.groups.models import InGroup
from dibs.locks.models import SaveUnderLock, Version
from dibs.runtime.idempotency import CreateArguments

MAX_CONTENT_BYTES = 800_000
MAX_DOCUMENTS = 10_000
MAX_REVISIONS = 100
MAX_DRAFTS_PER_REQUEST = 20
TRASH_RETENTION_MS = 30 * DAY_MS


def _create_size_validator(max_bytes: int) -> AfterValidator:
    def validate_size(text: str) -> str:
        if len(encode_utf8(text)) > max_bytes:
            raise ValueError(f"must be at most {max_bytes:,} bytes of UTF-8")
        return text

    return AfterValidator(validate_size)


# Stored exactly as sent: unlike a title, it is neither trimmed nor normalised.
Content = Annotated[str, _create_size_validator(MAX_CONTENT_BYTES)]


class OnDocumentId(Arguments):
    doc_id: Id


class DraftVersion(Arguments):
    draft_id: ClientId
    sequence: Annotated[int, Field(ge=1, le=MAX_SAFE_INTEGER)]


class CreateDocument(CreateArguments, InGroup):
    title: Name
    content: Content = ""


class SaveDocument(SaveUnderLock):
    base_version: Version
    content: Content
    title: Name | None = None
    draft: DraftVersion | None = None


class ListRevisions(OnDocumentId):
    cursor: Annotated[str, create_pattern_validator(r"\d{1,16}", "a cursor from listRevisions")] | None = None


class GetRevision(OnDocumentId):
    version: Version


class SaveDraft(DraftVersion, OnDocumentId):
    # Stored as typed, even if `saveDocument` would reject it as blank or too long.
    title: Annotated[str, _create_size_validator(10_000)]
    content: Content
    base_version: Version


class OnDrafts(OnDocumentId):
    drafts: list[DraftVersion] = Field(default_factory=list, max_length=MAX_DRAFTS_PER_REQUEST)


class DocumentResult(TypedDict):
    docId: str
    version: int


class Deleted(TypedDict):
    status: Literal["deleted"]


class Purged(TypedDict):
    status: Literal["purged"]


class DocumentText(TypedDict):
    title: str
    content: str


class RevisionPage(TypedDict):
    revisions: list[RevisionSummary]
    cursor: str | None


class ServerDraft(DocumentText):
    draftId: str
    sequence: int
    baseVersion: int
    changedAt: int


class DraftList(TypedDict):
    drafts: list[ServerDraft]
    closedDraftIds: list[str]
    missingDraftIds: list[str]
