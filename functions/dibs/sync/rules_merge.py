"""Maintains Dibs's block in a rules file. The block also records which collection IDs belong to Dibs."""

import re
import textwrap
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.sync.plan import Plan
from dibs.sync.rules_analysis import is_wildcard, list_collection_ids
from dibs.sync.rules_parser import Statement, get_location, parse_rules

_EMPTY_RULES = """\
rules_version = '2';

service cloud.firestore {
  match /databases/{database}/documents {
  }
}
"""
_BEGIN_MARKER = "// BEGIN dibs sync"
_END_MARKER = "// END dibs sync"
_BLOCK = re.compile(rf"^[ \t]*{_BEGIN_MARKER}.*?{_END_MARKER}[^\n]*\n?", re.DOTALL | re.MULTILINE)
_IDS_LABEL = "// Reserved collection IDs: "
_RELEASE_0_1_RULES = Path(__file__).with_name("release_0_1.rules")


@dataclass(frozen=True)
class RulesFile:
    """A rules file, divided into Dibs's statements and the host app's."""

    file: TextFile
    block: re.Match[str] | None
    host_statements: list[Statement]
    # Unedited copies of release 0.1's statements, which the block replaces.
    copied_statements: list[Statement]

    @property
    def reserved_ids(self) -> set[str]:
        lines = re.findall(f"{_IDS_LABEL}(.*)", self.block[0] if self.block else "")
        return {collection_id for line in lines for collection_id in line.split()}


def read_rules_file(file: TextFile, plan: Plan) -> RulesFile:
    if not file.text.strip():
        file.text = _EMPTY_RULES
    block = _BLOCK.search(file.text)
    if (file.text.count(_BEGIN_MARKER), file.text.count(_END_MARKER)) != ((1, 1) if block else (0, 0)):
        raise ToolingError(
            f"{file.path.name} must have one `{_BEGIN_MARKER}` line, then one `{_END_MARKER}`."
        )
    statements = [
        statement
        for statement in parse_rules(file)
        if not (block and block.start() <= statement.start < block.end())
    ]
    if not any(
        statement.keyword == "rules_version" and statement.tokens[-1][1:-1] == "2" for statement in statements
    ):
        raise ToolingError(f"{file.path.name} must begin with rules_version = '2';")
    # Once the block exists, a statement outside it is one that the host app chose to keep.
    copies = [] if block else _find_copied_statements(statements, plan)
    host_statements = [statement for statement in statements if not _is_inside(statement, copies)]
    return RulesFile(file, block, host_statements, copies)


def write_block(rules: RulesFile, plan: Plan, omitted_paths: Collection[str]) -> None:
    """Update `rules.file.text`. The block has no `match` for the collections at `omitted_paths`."""
    file = rules.file
    root = next(filter(_is_documents_root, rules.host_statements), None)
    if not root:
        raise ToolingError(f"{file.path.name} has no `match /databases/{{database}}/documents`.")
    block = _render_block(plan, omitted_paths).replace("$(database)", f"$({root.path[1].strip('{}')})")
    _reject_duplicate_functions(rules, block)
    root_indent = re.findall(r"^[ \t]*", file.text[: root.start], re.MULTILINE)[-1]
    block = textwrap.indent(block, root_indent * 2 or "  ")
    if rules.block:
        if rules.block[0].split() != block.split():
            file.text = file.text[: rules.block.start()] + block + file.text[rules.block.end() :]
        return
    body = _remove_copied_statements(rules, root.body_start).lstrip(" \t").lstrip("\n")
    separator = "" if body.lstrip().startswith("}") else "\n"
    file.text = f"{file.text[: root.body_start]}\n{block}{separator}{body}"


def _render_block(plan: Plan, omitted_paths: Collection[str]) -> str:
    ids = " ".join(sorted({collection["collection_id"] for collection in plan["collections"]}))
    header = [
        f"{_BEGIN_MARKER}. That command rewrites this block, so keep your own rules outside it.",
        *textwrap.wrap(ids, 100, initial_indent=_IDS_LABEL, subsequent_indent=_IDS_LABEL),
    ]
    matches = [
        collection["match_statement"]
        for collection in plan["collections"]
        if collection["match_statement"] and collection["document_path"] not in omitted_paths
    ]
    return "\n\n".join(["\n".join(header), *plan["rules_functions"], *matches]) + f"\n{_END_MARKER}\n"


def _is_documents_root(statement: Statement) -> bool:
    match statement:
        case Statement(keyword="match", path=("databases", database, "documents")):
            return is_wildcard(database)
    return False


def _reject_duplicate_functions(rules: RulesFile, block: str) -> None:
    names = re.findall(r"^function (\w+)", block, re.MULTILINE)
    for statement in rules.host_statements:
        if statement.keyword == "function" and statement.tokens[1] in names and len(statement.path) == 3:
            raise ToolingError(
                f"{get_location(rules.file, statement.start)} defines {statement.tokens[1]}(), and so does "
                "Dibs. Rename yours, or delete it to use Dibs's."
            )


def _find_copied_statements(statements: list[Statement], plan: Plan) -> list[Statement]:
    released = parse_rules(TextFile.read(_RELEASE_0_1_RULES))
    released_tokens = [statement.tokens for statement in released if statement.keyword != "allow"]
    copies = [statement for statement in statements if statement.tokens in released_tokens]
    edited_functions = {
        statement.tokens[1]
        for statement in statements
        if statement.keyword == "function" and statement not in copies
    }
    owned_ids = {collection["collection_id"] for collection in plan["collections"]}
    matches = [
        statement
        for statement in copies
        if statement.keyword == "match"
        # The one path without a literal collection ID is the rule for tasks and their records.
        and (list_collection_ids(statement) or ["tasks"])[-1] in owned_ids
        and edited_functions.isdisjoint(statement.tokens)
    ]
    # A helper stays if the host app's own rules call it and the block does not define it.
    called_names = {
        token
        for statement in statements
        if statement.keyword in {"allow", "function"} and not _is_inside(statement, matches)
        for token in statement.tokens[2:]
    }
    block_functions = "".join(plan["rules_functions"])
    return matches + [
        statement
        for statement in copies
        if statement.keyword == "function"
        and (f"function {statement.tokens[1]}(" in block_functions or statement.tokens[1] not in called_names)
    ]


def _is_inside(statement: Statement, containers: list[Statement]) -> bool:
    return any(container.start <= statement.start < container.end for container in containers)


def _remove_copied_statements(rules: RulesFile, start: int) -> str:
    """The text from `start` on, without the copied statements and the comments that were copied with them."""
    text = rules.file.text
    for statement in sorted(rules.copied_statements, key=lambda statement: -statement.start):
        if statement.start >= start:
            following_text = re.sub(r"^[ \t]*\n(?:[ \t]*\n)?", "", text[statement.end :])
            text = text[: statement.start].rstrip(" \t") + following_text
    comments = set(re.findall("^//.*", _RELEASE_0_1_RULES.read_text("utf-8"), re.MULTILINE))
    return "".join(line for line in text[start:].splitlines(keepends=True) if line.strip() not in comments)
