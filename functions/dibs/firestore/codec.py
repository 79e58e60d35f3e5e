"""Converts between Python values and Firestore's protobuf messages.

The SDK's own conversion wraps every value in a proto-plus object, which costs more CPU time than the rest
of a request. These functions read and fill the raw messages in place for the common types, and use the
SDK's conversion for the others, so that both accept and return the same types.
"""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

from google.api_core.datetime_helpers import DatetimeWithNanoseconds
from google.cloud.firestore_v1 import DocumentReference, _helpers
from google.cloud.firestore_v1.field_path import render_field_path

type Fields = dict[str, Any]
# A top-level field's name, or the segments of a nested field's path.
type FieldPath = str | tuple[str, ...]
# A raw protobuf message. The SDK builds these classes at run time, so they have no static types.
type Message = Any
# Takes a document's full resource name.
type ReferenceFactory = Callable[[str], DocumentReference]

_MAX_DEPTH = 20


def split_field_path(field_path: FieldPath) -> tuple[str, ...]:
    return (field_path,) if isinstance(field_path, str) else field_path


@lru_cache(maxsize=1024)
def encode_field_path(field_path: FieldPath) -> str:
    return str(render_field_path(split_field_path(field_path)))


def encode_fields(fields: Mapping[str, object], target: Message, depth: int = 0) -> None:
    for name, value in fields.items():
        encode_value(value, target[name], depth)


def encode_value(value: object, target: Message, depth: int = 0) -> None:
    """Raises `TypeError` or `ValueError` for a value that Firestore cannot store."""
    match value:
        case str():
            target.string_value = value
        case None:
            target.null_value = 0
        case bool():
            target.boolean_value = value
        case int():
            target.integer_value = value
        case datetime() if not isinstance(value, DatetimeWithNanoseconds):
            target.timestamp_value.FromDatetime(value)
        case dict() | list() | tuple() if depth >= _MAX_DEPTH:
            raise ValueError(f"it is nested more than {_MAX_DEPTH} levels deep")
        case dict():
            target.map_value.SetInParent()
            encode_fields(value, target.map_value.fields, depth + 1)
        case list() | tuple():
            target.array_value.SetInParent()
            for item in value:
                if isinstance(item, list | tuple):
                    raise ValueError("an array cannot directly contain an array")
                encode_value(item, target.array_value.values.add(), depth + 1)
        case _:
            target.CopyFrom(_encode_with_sdk(value))


def decode_fields(fields: Message, create_reference: ReferenceFactory) -> Fields:
    return {name: decode_value(fields[name], create_reference) for name in fields}


def decode_value(value: Message, create_reference: ReferenceFactory) -> object:
    match kind := value.WhichOneof("value_type"):
        case "string_value" | "integer_value" | "boolean_value" | "double_value":
            return getattr(value, kind)
        case "null_value":
            return None
        # Firestore encodes a vector or a BSON value as a map with a reserved `__name__`-style key.
        case "map_value" if not any(
            name.startswith("__") and name.endswith("__") for name in value.map_value.fields
        ):
            return decode_fields(value.map_value.fields, create_reference)
        case "array_value":
            return [decode_value(item, create_reference) for item in value.array_value.values]
        case "reference_value":
            return create_reference(value.reference_value)
        case _:
            return _helpers.decode_value(value, None)


def _encode_with_sdk(value: object) -> Message:
    try:
        encoded = _helpers.encode_value(value)
    except TypeError:
        raise TypeError(f"Firestore has no type for a {type(value).__name__}") from None
    return type(encoded).pb(encoded)
