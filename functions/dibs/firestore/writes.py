"""A write to one document: how two are combined, and how one is encoded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from google.cloud.firestore_v1 import (
    DELETE_FIELD,
    SERVER_TIMESTAMP,
    ArrayRemove,
    ArrayUnion,
    Increment,
    Maximum,
    Minimum,
)

from dibs.core.errors import InvalidArgumentError
from dibs.firestore.codec import FieldPath, Message, encode_field_path, encode_value, split_field_path

# Values by `FieldPath`. The key is `Any` because `Mapping` is invariant in its key type.
type FieldUpdates = Mapping[Any, object]
# The document's expected update time in nanoseconds, whether it must exist, or None for no check.
type Precondition = int | Literal["exists", "missing"] | None

MAX_DOCUMENT_BYTES = 2**20

_NUMERIC_TRANSFORMS = frozendict({Increment: "increment", Maximum: "maximum", Minimum: "minimum"})
_ARRAY_TRANSFORMS = frozendict({ArrayUnion: "append_missing_elements", ArrayRemove: "remove_all_from_array"})


@dataclass(frozen=True, slots=True)
class Write:
    """Sets `fields`, or deletes the document if `fields` is None."""

    path: str
    fields: FieldUpdates | None
    precondition: Precondition = None
    replaces_document: bool = False  # whether the document's other fields are removed


def append_write(writes: list[Write], new_write: Write) -> list[Write]:
    """The writes to one document that have the effect of `writes` followed by `new_write`.

    Firestore applies a commit's writes in order and bills each, so two are merged when that gives the
    same result. Only the first has a precondition, since it describes the document before the commit.
    """
    if not writes:
        return [new_write]
    precondition = writes[0].precondition
    if precondition in {None, "exists"} and new_write.precondition is not None:
        precondition = new_write.precondition
    last_write = writes[-1]
    if new_write.fields is None or new_write.replaces_document:
        writes = [new_write]
    elif last_write.fields is not None and _can_merge_fields(last_write.fields, new_write.fields):
        writes = [*writes[:-1], replace(last_write, fields={**last_write.fields, **new_write.fields})]
    else:
        writes = [*writes, replace(new_write, precondition=None)]
    return [replace(writes[0], precondition=precondition), *writes[1:]]


def is_literal_update(field_path: FieldPath, value: object) -> bool:
    """Whether the update stores exactly `value` in a top-level field."""
    return isinstance(field_path, str) and value is not DELETE_FIELD and not _contains_transform(value)


def encode_write(write: Write, target: Message, root: str) -> None:
    """Raises `InvalidArgumentError`, naming the field, for a value that Firestore cannot store."""
    if isinstance(write.precondition, int):
        target.current_document.update_time.FromNanoseconds(write.precondition)
    elif write.precondition:
        target.current_document.exists = write.precondition == "exists"
    if write.fields is None:
        target.delete = f"{root}/{write.path}"
        return
    target.update.name = f"{root}/{write.path}"
    mask = [encode_field_path(path) for path, value in write.fields.items() if not _is_transform(value)]
    if not write.replaces_document:
        target.update_mask.SetInParent()
        target.update_mask.field_paths.extend(mask)
    for field_path, value in write.fields.items():
        if value is not DELETE_FIELD:
            try:
                _encode_update(split_field_path(field_path), value, target)
            except (TypeError, ValueError, RecursionError) as error:
                cause = "it is not valid Unicode" if isinstance(error, UnicodeError) else error
                raise InvalidArgumentError(
                    encode_field_path(field_path), f"cannot be stored: {cause}"
                ) from error


def create_rejection_error(encoded_writes: Sequence[Message]) -> InvalidArgumentError:
    """For a commit that Firestore rejected as invalid. It names the largest field, the probable cause."""
    fields = [item for write in encoded_writes for item in write.update.fields.items()]
    name = max(fields, key=lambda item: item[1].ByteSize())[0] if fields else "data"
    return InvalidArgumentError(
        name,
        f"cannot be stored: the document would exceed {MAX_DOCUMENT_BYTES:,} bytes or another limit",
    )


def _encode_update(segments: tuple[str, ...], value: Any, target: Message) -> None:
    if _is_transform(value):
        _encode_transform(value, target.update_transforms.add(field_path=encode_field_path(segments)))
    elif isinstance(value, dict) and _contains_transform(value):
        for name, nested_value in value.items():
            _encode_update((*segments, name), nested_value, target)
    elif isinstance(value, str | bytes) and len(value) > MAX_DOCUMENT_BYTES:
        raise ValueError(f"it is larger than {MAX_DOCUMENT_BYTES:,} bytes")
    else:
        fields = target.update.fields
        for parent_name in segments[:-1]:
            fields = fields[parent_name].map_value.fields
        encode_value(value, fields[segments[-1]], len(segments) - 1)


def _encode_transform(transform: Any, target: Message) -> None:
    if transform is SERVER_TIMESTAMP:
        target.set_to_server_value = "REQUEST_TIME"
    elif type(transform) in _NUMERIC_TRANSFORMS:
        encode_value(transform.value, getattr(target, _NUMERIC_TRANSFORMS[type(transform)]))
    else:
        for item in transform.values:
            encode_value(item, getattr(target, _ARRAY_TRANSFORMS[type(transform)]).values.add())


def _is_transform(value: object) -> bool:
    return value is SERVER_TIMESTAMP or type(value) in _NUMERIC_TRANSFORMS or type(value) in _ARRAY_TRANSFORMS


def _contains_transform(value: object) -> bool:
    return any(map(_contains_transform, value.values())) if isinstance(value, dict) else _is_transform(value)


def _can_merge_fields(earlier: FieldUpdates, later: FieldUpdates) -> bool:
    """False if an update in `later` builds on one in `earlier`, or if one's path contains the other's."""
    for later_path, value in later.items():
        for earlier_path in earlier:
            if have_overlap(earlier_path, later_path) and (
                earlier_path != later_path or _is_transform(value)
            ):
                return False
    return True


def have_overlap(first: FieldPath, second: FieldPath) -> bool:
    """Whether the two paths are equal, or one is inside the other."""
    segment_pairs = zip(split_field_path(first), split_field_path(second), strict=False)
    return all(first_segment == second_segment for first_segment, second_segment in segment_pairs)
