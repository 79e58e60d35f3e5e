"""The result of reading a document, with or without a field mask."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dibs.firestore.codec import Fields
from dibs.firestore.paths import get_document_id

type DocumentData = Mapping[str, Any]


class FieldNotReadError(Exception):
    """Code used a field that the read's mask excluded.

    It is not a `KeyError`, which `get` and `in` would report as an absent field.
    """


class MaskedData(Mapping[str, Any]):
    """Part of an existing document. Anything that depends on the unread fields raises an error."""

    def __init__(self, path: str, fields: Fields, mask: frozenset[str]) -> None:
        self._path = path
        self._fields = fields
        self._mask = mask

    def __getitem__(self, name: str) -> Any:
        if name not in self._mask:
            raise FieldNotReadError(f"Field {name!r} of {self._path} was not read. Add it to `fields`.")
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        raise FieldNotReadError(f"{self._path} was read with `fields`, so its fields cannot be listed.")

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True


@dataclass(frozen=True, slots=True)
class Snapshot:
    path: str
    fields: Fields | None  # the fields that were read, or None if the document does not exist
    update_time_ns: int = 0
    mask: frozenset[str] | None = None  # None if the whole document was read

    @property
    def id(self) -> str:
        return get_document_id(self.path)

    @property
    def data(self) -> DocumentData | None:
        if self.fields is None or self.mask is None:
            return self.fields
        return MaskedData(self.path, self.fields, self.mask)

    def require_data(self) -> DocumentData:
        """`data` of a document that is known to exist, such as a query result."""
        if (data := self.data) is None:
            raise LookupError(f"Document {self.path} does not exist.")
        return data

    def covers_fields(self, names: Collection[str] | None) -> bool:
        """Whether this snapshot can answer a read of `names`. None means the whole document."""
        if self.fields is None or self.mask is None:
            return True
        return names is not None and self.mask.issuperset(names)
