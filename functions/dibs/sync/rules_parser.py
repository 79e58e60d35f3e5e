"""Parses a Firestore rules file into its statements. Conditions stay lists of tokens."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)
    | '(?:[^'\\\n]|\\.)*' | "(?:[^"\\\n]|\\.)*"
    | (?<![\w.])match\s*(?:/(?:\{[^{}]*\}|[^\s/{*][^\s/{]*))+
    | \.?\w+ | && | \|\| | [=!]= | \S""",
    re.DOTALL | re.VERBOSE,
)
_KEYWORD = re.compile(r"match(?=\s*/)|(?:service|function|allow|rules_version)$")


@dataclass
class Statement:
    """A statement, and the half-open range `[start, end)` of its text.

    Args:
        keyword: `rules_version`, `service`, `match`, `function` or `allow`.
        path: The segments of all enclosing `match` paths, including this statement's own.
        tokens: All of its tokens, without comments.
        body_start: The offset after the opening brace of a `service` or a `match`.
    """

    keyword: str
    path: tuple[str, ...]
    start: int
    end: int = 0
    body_start: int = 0
    tokens: list[str] = field(default_factory=list)


def parse_rules(file: TextFile) -> list[Statement]:
    """Every statement at any depth, in the order of the text."""
    tokens = deque(token for token in _TOKEN.finditer(file.text) if not token["comment"])
    statements = list(_parse_block(file, tokens, ()))
    if tokens:
        raise _create_syntax_error(file, tokens[0].start(), "this } closes nothing")
    return statements


def get_location(file: TextFile, offset: int) -> str:
    return f"{file.path.name}:{file.text.count('\n', 0, offset) + 1}"


def _parse_block(file: TextFile, tokens: deque[re.Match[str]], path: tuple[str, ...]) -> Iterator[Statement]:
    while tokens and tokens[0][0] != "}":
        first_token = tokens.popleft()
        if first_token[0] == ";":
            continue
        keyword = _KEYWORD.match(first_token[0])
        if not keyword:
            raise _create_syntax_error(
                file, first_token.start(), f"no statement begins with {first_token[0]!r}"
            )
        statement = Statement(keyword[0], path, first_token.start(), first_token.end())
        if statement.keyword == "match":
            statement.path += tuple("".join(first_token[0].split()).split("/")[1:])
        children = []
        if statement.keyword in {"service", "match"}:
            while tokens and not statement.body_start:
                if (token := tokens.popleft())[0] == "{":
                    statement.body_start = token.end()
            children = list(_parse_block(file, tokens, statement.path))
            if not tokens:
                raise _create_syntax_error(file, statement.start, f"this {statement.keyword} is not closed")
            statement.end = tokens.popleft().end()
        else:
            _consume_statement(statement, tokens)
        own_tokens = _TOKEN.finditer(file.text, statement.start, statement.end)
        statement.tokens = [token[0] for token in own_tokens if not token["comment"] and token[0] != ";"]
        yield statement
        yield from children


def _consume_statement(statement: Statement, tokens: deque[re.Match[str]]) -> None:
    """Semicolons are optional, so a statement also ends before a keyword or its block's closing brace."""
    depth = 0
    while tokens and (depth or not (tokens[0][0] in {";", "}"} or _KEYWORD.match(tokens[0][0]))):
        token = tokens.popleft()
        depth += (token[0] == "{") - (token[0] == "}")
        statement.end = token.end()


def _create_syntax_error(file: TextFile, offset: int, cause: str) -> ToolingError:
    return ToolingError(f"{get_location(file, offset)} cannot be parsed: {cause}.")
