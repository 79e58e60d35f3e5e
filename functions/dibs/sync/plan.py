"""What a project's main.py needs from its other files. It is JSON, because another process derives it."""

from typing import Any, TypedDict

type IndexEntry = dict[str, Any]

TTL_FIELD = "expiresAt"
ALL_FIELDS = "*"


class IndexPlan(TypedDict):
    indexes: list[IndexEntry]
    fieldOverrides: list[IndexEntry]


class OwnedCollection(TypedDict):
    """A collection that holds only Dibs's data."""

    collection_id: str
    document_path: str  # with a {wildcard} for each document ID
    match_statement: str | None  # None if Dibs's rules let no client read it
    has_generic_id: bool  # the ID is unprefixed, so the host app could use it too
    has_host_parent: bool  # it is beneath a document of a collection that the host app passed to Dibs


class Plan(TypedDict):
    database: str
    collection_prefix: str
    collections: list[OwnedCollection]
    host_document_paths: list[str]  # of the collections that the host app passed to Locks or Claims
    locked_document_paths: list[str]
    rules_functions: list[str]
    index_plan: IndexPlan
    dispatcher: str | None
    operations: list[str]
    save_callables: list[str]  # the host app's functions that call `Locks.save`
    dibs_functions: list[str]
    host_functions: list[str]
