"""Describes the app's backend as JSON Schema, from its annotations and from what its features register."""

import inspect
from dataclasses import dataclass
from functools import cache
from typing import Any, NoReturn, NotRequired, TypedDict, get_type_hints

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

import dibs
from dibs.core.errors import DocumentedError, ForbiddenError, InvalidArgumentError, QuotaExceededError
from dibs.runtime.events import Event
from dibs.runtime.feature import Backend
from dibs.runtime.operations import get_operation_types

type Schema = dict[str, Any]


@dataclass(frozen=True)
class OperationSchema:
    name: str
    package: str
    description: str
    arguments: Schema
    result: Schema


@dataclass(frozen=True)
class ApiSchema:
    backend: Backend
    operations: list[OperationSchema]
    errors: list[type[DocumentedError]]
    client_types: list[Schema]
    definitions: dict[str, Schema]


class _UntitledFields(GenerateJsonSchema):
    """A title on a field would become a type alias of its own in TypeScript."""

    def field_title_should_be_set(self, _schema: object) -> bool:
        return False


@cache
def build_api_schema() -> ApiSchema:
    backend = Backend([dibs.Documents(), dibs.Checks()], _reject_store_access)
    errors: list[type[DocumentedError]] = [InvalidArgumentError, ForbiddenError, QuotaExceededError]
    errors += dict.fromkeys(error for feature in backend.features for error in feature.errors)
    client_types = [hint for feature in backend.features for hint in feature.client_types]
    client_types.append(_merge_event_schemas(backend))
    operation_types = {name: get_operation_types(operation) for name, operation in backend.operations.items()}
    hints: dict[Any, None] = dict.fromkeys(
        [*client_types, *(hint for pair in operation_types.values() for hint in pair)]
    )
    schemas, root = TypeAdapter.json_schemas(
        [(hint, "validation", TypeAdapter(hint)) for hint in hints], schema_generator=_UntitledFields
    )
    definitions = root["$defs"] | {
        "NoticeKind": {"type": "string", "enum": list(backend.event_types)},
        "Reason": {"type": "string", "enum": [error.reason for error in errors]},
    }
    if ambiguous_names := [name for name in definitions if "__" in name]:
        raise ValueError(f"Two types have the same name: {ambiguous_names}.")
    operations = [
        OperationSchema(
            name,
            operation.__module__.split(".")[1],
            inspect.getdoc(operation) or "",
            *(schemas[hint, "validation"] for hint in operation_types[name]),
        )
        for name, operation in backend.operations.items()
    ]
    client_schemas = [schemas[hint, "validation"] for hint in client_types]
    return ApiSchema(backend, operations, errors, client_schemas, definitions)


def _merge_event_schemas(backend: Backend) -> object:
    """`Notice`: the fields of `Event`, and every registered event's own fields as optional ones."""
    fields = {
        name: NotRequired[hint]
        for event_types in backend.event_types.values()
        for event_type in event_types
        for name, hint in get_type_hints(event_type.schema).items()
    }
    return TypedDict(
        "Notice",
        get_type_hints(Event, include_extras=True)
        | {  # type: ignore[operator]
            name: fields[name] for name in fields if name not in Event.__annotations__
        },
    )


def _reject_store_access() -> NoReturn:
    raise RuntimeError("Generating the schema must not access Firestore.")
