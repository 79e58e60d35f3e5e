"""Renders the client's types and constants. json-schema-to-typescript converts the types."""

import json
import subprocess
from pathlib import Path

from dibs.core.field_types import MAX_NAME_CHARACTERS, MAX_NOTE_CHARACTERS
from tools.schema import Schema, build_api_schema

_CONVERTER = Path(__file__).parents[1] / "web/node_modules/.bin/json2ts"
_CONVERTER_OPTIONS = (
    "--no-additionalProperties",
    "--unreachableDefinitions",
    "--ignoreMinAndMaxItems",
    "--bannerComment=",
    "--style.printWidth=110",
)
_HEADER = "// Generated from the Python source by `python -m tools.generate`. Durations are in milliseconds."
# The types of the constants that are not numbers.
_CONSTANT_TYPES = {"DEFAULT_SETTINGS": ": NotificationSettings"}


def render_typescript() -> str:
    api = build_api_schema()
    constants: dict[str, object] = {
        "MAX_NAME_CHARACTERS": MAX_NAME_CHARACTERS,
        "MAX_NOTE_CHARACTERS": MAX_NOTE_CHARACTERS,
    }
    for feature in api.backend.features:
        constants |= feature.client_constants
    calls = {
        operation.name: _create_object_schema(
            {"args": operation.arguments, "result": operation.result}, operation.description
        )
        for operation in api.operations
    }
    schema = _create_object_schema(calls, "Every operation. Each result also has `serverTime`.")
    types = subprocess.run(
        [_CONVERTER, *_CONVERTER_OPTIONS],
        input=json.dumps(schema | {"title": "Calls", "$defs": api.definitions}),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    declarations = "\n".join(
        f"export const {name}{_CONSTANT_TYPES.get(name, '')} = {json.dumps(value)};"
        for name, value in sorted(constants.items())
    )
    return f"{_HEADER}\n\n{declarations}\n\n{types}"


def _create_object_schema(properties: dict[str, Schema], description: str) -> Schema:
    return {
        "type": "object",
        "description": description,
        "properties": properties,
        "required": list(properties),
    }
