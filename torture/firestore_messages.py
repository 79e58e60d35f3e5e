"""Converts Firestore's protobuf messages to the history's JSON, without using the product's codec."""

from typing import Any

from google.cloud.firestore_v1.field_path import parse_field_path

from torture.history import Json, Write

# A raw protobuf message. The SDK builds these classes at run time, so they have no static types.
type Message = Any


def get_document_path(resource_name: str) -> str:
    return resource_name.partition("/documents/")[2]


def decode_fields(fields: Message) -> Json:
    return {name: _decode_value(fields[name]) for name in fields}


def decode_write(write: Message, result: Message) -> Write:
    """`result` is the write's `WriteResult`, which has the value that each transform produced."""
    if write.delete:
        return Write(get_document_path(write.delete), None)
    document = decode_fields(write.update.fields)
    replaces_document = not write.HasField("update_mask")
    fields, deleted_fields = document if replaces_document else {}, []
    for segments in map(parse_field_path, write.update_mask.field_paths):
        value: Any = document
        try:
            for segment in segments:
                value = value[segment]
        except KeyError:
            deleted_fields.append(".".join(segments))
        else:
            fields[".".join(segments)] = value
    for transform, value in zip(write.update_transforms, result.transform_results, strict=True):
        fields[".".join(parse_field_path(transform.field_path))] = _decode_value(value)
    return Write(get_document_path(write.update.name), fields, tuple(deleted_fields), replaces_document)


def _decode_value(value: Message) -> object:
    match kind := value.WhichOneof("value_type"):
        case "null_value":
            return None
        case "map_value":
            return decode_fields(value.map_value.fields)
        case "array_value":
            return [_decode_value(item) for item in value.array_value.values]
        case "timestamp_value":
            return value.timestamp_value.ToMilliseconds()
        case "bytes_value":
            return value.bytes_value.hex()
        case _:
            return getattr(value, kind)
