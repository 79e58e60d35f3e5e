"""Authorises a caller for a document, with the host app's own functions."""

import enum
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.core.field_types import MAX_NAME_CHARACTERS
from dibs.firestore.paths import CollectionPattern, Namespace, get_document_id
from dibs.firestore.transaction import Transaction
from dibs.runtime.context import Caller
from dibs.runtime.options import validate_callback


class Access(enum.Enum):
    """What a caller may do with a document: `NONE`, `EDIT`, or `TAKE_OVER`, which also overrides other users.

    ```python
    def get_access(caller, document):
        return dibs.Access.EDIT if caller.uid in document.data["editors"] else dibs.Access.NONE
    ```
    """

    NONE = enum.auto()
    EDIT = enum.auto()
    TAKE_OVER = enum.auto()


@dataclass(frozen=True)
class Document:
    """A document, as the host app's functions receive it.

    It has its `path`, `id` and `data`, with the Admin SDK's value types. `params` has the values of the
    collection path's wildcards. `read(path)` returns another document's data or None, and the call is
    decided again if that document changes before the commit.

    ```python
    def get_access(caller, document):
        team = document.read(f"teams/{document.params['teamId']}") or {}
        return dibs.Access.EDIT if caller.uid in team.get("members", []) else dibs.Access.NONE
    ```
    """

    path: str
    data: Mapping[str, Any]
    params: Mapping[str, str]
    read: Callable[[str], Mapping[str, Any] | None]

    @property
    def id(self) -> str:
        return get_document_id(self.path)


@dataclass(frozen=True)
class Authorization:
    document: Document
    access: Access
    display_name: str


@dataclass(frozen=True, kw_only=True)
class AccessPolicy:
    """Loads a document of `pattern` and asks the host app what the caller may do with it.

    Args:
        get_related_paths: The documents that the other two functions read, to be fetched in the same batch.
        field_mask: The fields of the document and the related ones to read. None reads all fields.
    """

    pattern: CollectionPattern
    get_access: Callable[[Caller, Document], Access]
    get_display_name: Callable[[Caller, Document], str]
    get_related_paths: Callable[[Caller, Mapping[str, str]], Iterable[str]] | None
    field_mask: Collection[str] | None

    def __post_init__(self) -> None:
        validate_callback("access", self.get_access, "caller", "document")
        validate_callback("display_name", self.get_display_name, "caller", "document")
        validate_callback("related", self.get_related_paths, "caller", "params", is_optional=True)

    def create_server_policy(self) -> Self:
        """For the host app's server code: full access, under the `name` in the caller's token."""
        return replace(
            self,
            get_access=lambda _caller, _document: Access.TAKE_OVER,
            get_display_name=lambda caller, _document: caller.token["name"],
        )

    def resolve_path(self, namespace: Namespace, public_id: str, argument_name: str) -> str:
        """The path of the document that a request names, which must be inside the collection."""
        path = self.pattern.to_path(namespace, public_id.strip())
        if self.pattern.match_path(namespace, path) is None:
            expected = (
                f"a path, {self.pattern.text}/{{id}}" if self.pattern.is_nested else "an ID, with no '/'"
            )
            raise InvalidArgumentError(argument_name, f"must be {expected}")
        return path

    def authorize_caller(
        self,
        transaction: Transaction,
        caller: Caller,
        path: str,
        extra_paths: Iterable[str] = (),
        *,
        extra_fields: Iterable[str] = (),
        allows_no_access: bool = False,
    ) -> Authorization:
        """Raises `ForbiddenError` if the document is missing or the caller has no access to it.

        `extra_paths` are fetched in the same round trip, with the same field mask, to which `extra_fields`
        are added. With `allows_no_access`, `Access.NONE` is returned instead of raised.
        """
        params = self.pattern.match_path(transaction.store.namespace, path) or {}
        masked_paths = {path, *(self.get_related_paths(caller, params) if self.get_related_paths else ())}
        field_mask = None if self.field_mask is None else {*self.field_mask, *extra_fields}
        transaction.prefetch_documents(*masked_paths, *extra_paths, fields=field_mask)

        def read_document(other_path: str) -> Mapping[str, Any] | None:
            return transaction.get_guarded(
                other_path, self.field_mask if other_path in masked_paths else None
            )

        if (data := read_document(path)) is None:
            raise ForbiddenError
        document = Document(path, data, params, read_document)
        access: object = self.get_access(caller, document)
        if not isinstance(access, Access):
            raise TypeError(f"`access` must return a dibs.Access, not a {type(access).__name__}.")
        if access is Access.NONE:
            if allows_no_access:
                return Authorization(document, access, "")
            raise ForbiddenError
        display_name = (self.get_display_name(caller, document) or "")[:MAX_NAME_CHARACTERS]
        return Authorization(document, access, display_name)
