"""Renders the API reference as Markdown."""

import inspect
import json
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

import dibs
from dibs.core.field_types import MAX_NAME_CHARACTERS, MAX_NOTE_CHARACTERS, MAX_SAFE_INTEGER
from dibs.deployment.request_limits import MAX_NESTING, MAX_REQUEST_BYTES, MAX_TOKENS
from tools.schema import ApiSchema, OperationSchema, Schema, build_api_schema

_SECTION_TITLES = {
    "groups": "Groups",
    "documents": "Documents",
    "locks": "Edit locks",
    "tasks": "Checks",
    "notifications": "Notifications",
}
_REQUEST_LIMITS = {
    "Characters in a name or a title": MAX_NAME_CHARACTERS,
    "Characters in a note": MAX_NOTE_CHARACTERS,
    "Bytes in a request": MAX_REQUEST_BYTES,
    "Levels of nesting in a request": MAX_NESTING,
    "Strings and separators in a request": MAX_TOKENS,
}


def render_reference() -> str:
    api = build_api_schema()
    formatter = _TypeFormatter(api.definitions)
    operations = sorted(api.operations, key=lambda operation: list(_SECTION_TITLES).index(operation.package))
    sections = [
        f"## {_SECTION_TITLES[package]}\n\n" + "\n\n".join(map(formatter.format_operation, section))
        for package, section in groupby(operations, lambda operation: operation.package)
    ]
    for schema in api.client_types:
        formatter.format_type(schema)
    template = Path(__file__).with_name("reference_template.md").read_text(encoding="utf-8")
    return Template(template).substitute(
        errors=_format_errors(api),
        limits=_format_limits(api),
        operations="\n\n".join(sections),
        types=formatter.format_referenced_types(),
        python="\n\n".join(_format_python_member(getattr(dibs, name)) for name in dibs.__all__),
    )


class _TypeFormatter:
    """Formats JSON Schema in TypeScript notation, and collects the named types that it refers to."""

    def __init__(self, definitions: dict[str, Schema]) -> None:
        self._definitions = definitions
        self._referenced_rows: dict[str, str] = {}

    def format_operation(self, operation: OperationSchema) -> str:
        results = [
            self._format_fields(self._resolve_reference(schema)) or "only `serverTime`"
            for schema in operation.result.get("anyOf", [operation.result])
        ]
        arguments = self._format_fields(self._resolve_reference(operation.arguments)) or "no arguments"
        lines = [f"- Takes {arguments}", f"- Returns {results[0]}", *(f"- or {text}" for text in results[1:])]
        return f"### `{operation.name}`\n\n{operation.description}\n\n" + "\n".join(lines)

    def format_referenced_types(self) -> str:
        return "\n".join(f"| `{name}` | {row} |" for name, row in sorted(self._referenced_rows.items()))

    def format_type(self, schema: Schema) -> str:
        match schema:
            case {"$ref": reference}:
                return self._add_referenced_type(reference.rpartition("/")[2])
            case {"anyOf": alternatives}:
                return " | ".join(dict.fromkeys(map(self.format_type, alternatives)))
            case {"enum": _} | {"const": _}:
                return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
            case {"items": items}:
                return f"({text})[]" if " " in (text := self.format_type(items)) else f"{text}[]"
            case {"additionalProperties": dict(values)}:
                return f"Record<string, {self.format_type(values)}>"
            case {"additionalProperties": True}:
                return "Record<string, unknown>"
            case _:
                return str(schema["type"]).replace("integer", "number")

    def _add_referenced_type(self, name: str) -> str:
        if name not in self._referenced_rows:
            self._referenced_rows[name] = ""  # ends the recursion of a self-referential type
            schema = self._definitions[name]
            body = self._format_fields(schema) if "properties" in schema else f"`{self.format_type(schema)}`"
            description = " ".join(schema.get("description", "").split())
            self._referenced_rows[name] = "<br>".join(filter(None, (description, body))).replace("|", "\\|")
        return name

    def _resolve_reference(self, schema: Schema) -> Schema:
        return self._definitions[schema["$ref"].rpartition("/")[2]]

    def _format_fields(self, schema: Schema) -> str:
        required_names = schema.get("required", [])

        def format_field(name: str) -> str:
            field = schema["properties"][name]
            type_text = self.format_type(field)
            notes = _format_bounds(field)
            if "default" in field:  # an argument, for which null means absent
                type_text = type_text.removesuffix(" | null")
                notes += [f"default `{json.dumps(field['default'])}`"] if field["default"] else []
            text = f"`{name}{'' if name in required_names else '?'}: {type_text}`"
            return f"{text} ({', '.join(notes)})" if notes else text

        names = sorted(schema.get("properties", ()), key=lambda name: name not in required_names)
        return ", ".join(map(format_field, names))


def _format_bounds(schema: Schema) -> list[str]:
    schema = schema.get("anyOf", [schema])[0]
    if "minimum" in schema and schema.get("maximum", MAX_SAFE_INTEGER) < MAX_SAFE_INTEGER:
        return [f"{schema['minimum']} to {schema['maximum']}"]
    return [f"{schema.get('minItems', 0)} to {schema['maxItems']} items"] if "maxItems" in schema else []


def _format_errors(api: ApiSchema) -> str:
    return "\n".join(
        f"| `{error.reason}` | `{dibs.DibsError(error.reason, '').code.value}` | {inspect.getdoc(error)} |"
        for error in api.errors
    )


def _format_limits(api: ApiSchema) -> str:
    limits = dict(_REQUEST_LIMITS)
    for feature in api.backend.features:
        limits |= feature.limits
        limits |= {
            f"An account's {quota.description}, each UTC day": quota.daily_limit for quota in feature.quotas
        }
    return "\n".join(f"| {description} | {limit:,} |" for description, limit in limits.items())


def _format_python_member(member: Any) -> str:
    """A function or a class from its docstring, followed by the class's documented public methods."""
    summary, _, rest = (inspect.getdoc(member) or "").partition("\n\nArgs:\n")
    arguments, _, remainder = rest.partition("\n\n")
    # In the docstring an argument is indented once, and its continuation lines twice.
    entries = (line.partition(": ") for line in arguments.replace("\n" + " " * 8, " ").splitlines())
    argument_list = "\n".join(f"- `{name.strip()}`: {description}" for name, _, description in entries)
    methods = [
        _format_python_member(method)
        for name, method in vars(member).items()
        if inspect.isclass(member) and inspect.isfunction(method) and method.__doc__ and name[0] != "_"
    ]
    heading = f"### `dibs.{member.__qualname__}`"
    return "\n\n".join(filter(None, (heading, summary, argument_list, remainder, *methods)))
