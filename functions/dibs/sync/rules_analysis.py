"""Decides whether an `allow` statement can apply to a path. When in doubt, it can."""

import re
from collections.abc import Iterator, Mapping, Sequence

from dibs.sync.rules_parser import Statement

_STRING = r"""(?:'[^'\\]*'|"[^"\\]*")"""


def is_wildcard(segment: str) -> bool:
    return segment.startswith("{")


def list_collection_ids(statement: Statement) -> list[str]:
    """The collection IDs that the statement's path names literally."""
    segments = statement.path[3:]
    # After a recursive wildcard, a path ends with a document ID.
    has_recursion = any(segment.endswith("=**}") for segment in segments[:-1])
    first_index = len(segments) % 2 if has_recursion else 0
    return [segment for segment in segments[first_index::2] if not is_wildcard(segment)]


def get_methods(allow: Statement) -> set[str]:
    end = allow.tokens.index(":") if ":" in allow.tokens else None
    return set(allow.tokens[1:end]) - {","}


def can_grant_access(allow: Statement, document_path: str) -> bool:
    """Whether `allow` may hold for some document at `document_path`, whose IDs can be `{wildcards}`."""
    condition = allow.tokens[allow.tokens.index("if") + 1 :] if "if" in allow.tokens else ["true"]
    segments = ["databases", "{database}", "documents", *document_path.split("/")]
    return any(
        _evaluate_condition(condition, bindings) is not False
        for bindings in _match_segments(allow.path, segments)
    )


def _match_segments(pattern: Sequence[str], segments: Sequence[str]) -> Iterator[dict[str, str]]:
    """For each way in which `pattern` matches, the variables whose values are known."""
    if not pattern:
        if not segments:
            yield {}
    elif pattern[0].endswith("=**}"):
        for count in range(len(segments) + 1):
            yield from _match_segments(pattern[1:], segments[count:])
    elif segments and (is_wildcard(pattern[0]) or is_wildcard(segments[0]) or pattern[0] == segments[0]):
        is_known = is_wildcard(pattern[0]) and not is_wildcard(segments[0])
        for bindings in _match_segments(pattern[1:], segments[1:]):
            yield ({pattern[0].strip("{}"): segments[0]} if is_known else {}) | bindings


def _evaluate_condition(tokens: list[str], bindings: Mapping[str, str]) -> bool | None:
    """The condition's value, or None if it depends on more than comparisons of `bindings` with literals."""
    if len(_split_tokens(tokens, "?")) > 1:
        return None
    for operator, deciding_value in (("||", True), ("&&", False)):
        if len(operands := _split_tokens(tokens, operator)) > 1:
            values = {_evaluate_condition(operand, bindings) for operand in operands}
            if deciding_value in values:
                return deciding_value
            return None if None in values else not deciding_value
    if tokens[:1] == ["!"]:
        value = _evaluate_condition(tokens[1:], bindings)
        return None if value is None else not value
    if tokens[:1] == ["("] and _split_tokens(tokens[1:], ")")[0] == tokens[1:-1]:
        return _evaluate_condition(tokens[1:-1], bindings)
    return _evaluate_comparison(tokens, bindings)


def _evaluate_comparison(tokens: list[str], bindings: Mapping[str, str]) -> bool | None:
    match tokens:
        case ["true" | "false" as literal]:
            return literal == "true"
        case [name, "==" | "!=" as operator, literal] if name in bindings and re.fullmatch(_STRING, literal):
            return (bindings[name] == literal[1:-1]) == (operator == "==")
        case [name, "in", "[", *elements, "]"] if name in bindings:
            if re.fullmatch(rf"(?:{_STRING},?)*", "".join(elements)):
                return any(element[1:-1] == bindings[name] for element in elements)
        case [name, ".matches", "(", literal, ")"] if name in bindings:
            if prefix := re.fullmatch(r"\^?(\w+)\.\*\$?", literal[1:-1]):
                return bindings[name].startswith(prefix[1])
    return None


def _split_tokens(tokens: list[str], separator: str) -> list[list[str]]:
    """Split at each `separator` that is outside all brackets."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        if token == separator and depth == 0:
            parts.append([])
        else:
            parts[-1].append(token)
        depth += (token in {"(", "[", "{"}) - (token in {")", "]", "}"})
    return parts
