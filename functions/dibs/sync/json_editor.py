"""Edits values in a JSON file, and leaves its comments and the formatting of all other values unchanged."""

import json
import re
from dataclasses import dataclass

from dibs.emulator.config_files import TextFile, mask_json_comments

type JsonPath = tuple[str | int, ...]

_SEPARATORS = re.compile(r"[\s,:]*")
_INDENT = "  "
_MAX_LINE_LENGTH = 120
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Item:
    """The offsets of an array's element, or of an object's member, whose `start` is at its key."""

    key: str | int
    start: int
    value_start: int
    end: int


def set_value(file: TextFile, path: JsonPath, value: object) -> None:
    """Replace the value at `path`, or add it as the last member of its object."""
    source = mask_json_comments(file.text)
    container, items = _find_container(source, path[:-1])
    if item := _find_item(items, path[-1]):
        rendered = _render_value(value, _get_indent(source, item.start))
        file.text = file.text[: item.value_start] + rendered + file.text[item.end :]
    else:
        _insert_item(file, container, items, len(items), f"{json.dumps(path[-1])}: ", value)


def insert_element(file: TextFile, path: JsonPath, value: object, index: int | None = None) -> None:
    """Insert `value` into the array at `path`, by default at its end. A missing array is created."""
    if not _find_item(_find_container(mask_json_comments(file.text), path[:-1])[1], path[-1]):
        set_value(file, path, [])
    container, items = _find_container(mask_json_comments(file.text), path)
    _insert_item(file, container, items, len(items) if index is None else index, "", value)


def remove_element(file: TextFile, path: JsonPath, index: int) -> None:
    source = mask_json_comments(file.text)
    _, items = _find_container(source, path)
    item = items[index]
    # An element that ends its line is removed with the line break before it.
    ends_line = file.text[item.end :].lstrip(", \t").startswith("\n")
    start = len(file.text[: item.start].rstrip(" \t").removesuffix("\n")) if ends_line else item.start
    spans = [(start, item.end)]
    if len(items) > 1:
        comma = source.index(",", items[min(index, len(items) - 2)].end)
        spans.append((comma, comma + 1))
    for start, end in sorted(spans, reverse=True):
        file.text = file.text[:start] + file.text[end:]


def wrap_in_array(file: TextFile, path: JsonPath) -> None:
    item, _ = _find_container(mask_json_comments(file.text), path)
    text = file.text
    file.text = f"{text[: item.value_start]}[{text[item.value_start : item.end]}]{text[item.end :]}"


def _find_container(source: str, path: JsonPath) -> tuple[_Item, list[_Item]]:
    """The object or array at `path`, and its items."""
    start = _skip_separators(source, 0)
    container = _Item("", start, start, len(source.rstrip()))
    for key in path:
        container = {item.key: item for item in _list_items(source, container)}[key]
    return container, _list_items(source, container)


def _find_item(items: list[_Item], key: str | int) -> _Item | None:
    return next((item for item in reversed(items) if item.key == key), None)


def _list_items(source: str, container: _Item) -> list[_Item]:
    items: list[_Item] = []
    end = container.value_start + 1
    while (start := _skip_separators(source, end)) < container.end - 1:
        key, value_start = len(items), start
        if source[container.value_start] == "{":
            key, key_end = _DECODER.raw_decode(source, start)
            value_start = _skip_separators(source, key_end)
        _, end = _DECODER.raw_decode(source, value_start)
        items.append(_Item(key, start, value_start, end))
    return items


def _insert_item(
    file: TextFile, container: _Item, items: list[_Item], index: int, label: str, value: object
) -> None:
    text = file.text
    outer_indent = _get_indent(text, container.start)
    is_multiline = bool(items) and "\n" in text[container.start : items[0].start]
    indent = _get_indent(text, items[0].start) if is_multiline else outer_indent + _INDENT
    rendered = f"\n{indent}{label}{_render_value(value, indent)}"
    if index < len(items):
        # After the previous comma, and before any comment lines that describe the next item.
        source = mask_json_comments(text)
        offset = (source.index(",", items[index - 1].end) if index else container.value_start) + 1
        rest_of_line = source[offset:].partition("\n")[0]
        if not rest_of_line.strip() and "/*" not in text[offset : offset + len(rest_of_line)]:
            offset += len(rest_of_line)
        separator = "," if text.startswith("\n", offset) else f",\n{indent}"
        file.text = text[:offset] + rendered + separator + text[offset:].lstrip(" ")
        return
    offset = len(text[: container.end - 1].rstrip())
    closing = "" if "\n" in text[offset : container.end] else f"\n{outer_indent}"
    text = text[:offset] + rendered + closing + (text[container.end - 1 :] if closing else text[offset:])
    file.text = f"{text[: items[-1].end]},{text[items[-1].end :]}" if items else text


def _render_value(value: object, indent: str) -> str:
    """One line if it fits, and otherwise one line for each item."""
    single_line = json.dumps(value, ensure_ascii=False)
    if len(indent + single_line) <= _MAX_LINE_LENGTH or not isinstance(value, dict | list):
        return single_line
    labels = [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    children = value.values() if isinstance(value, dict) else value
    lines = (
        f"\n{indent}{_INDENT}{label}{_render_value(child, indent + _INDENT)}"
        for label, child in zip(labels, children, strict=True)
    )
    return f"{single_line[0]}{','.join(lines)}\n{indent}{single_line[-1]}"


def _get_indent(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line.removesuffix(line.lstrip())


def _skip_separators(source: str, offset: int) -> int:
    return match.end() if (match := _SEPARATORS.match(source, offset)) else offset
