"""Refuses a plan that could damage the host app's data, or whose data the host app's rules would open.

A TTL policy or an index exemption applies to every collection of its ID, at any depth. A project's files
cannot prove that an ID is unused, because server code needs no rule. So an unprefixed ID is Dibs's only if
the developer reserved it, or if the project already treats it as Dibs's.
"""

from collections.abc import Collection, Iterator

from dibs.emulator.errors import ToolingError
from dibs.sync.plan import ALL_FIELDS, IndexEntry, OwnedCollection, Plan
from dibs.sync.rules_analysis import can_grant_access, get_methods, is_wildcard, list_collection_ids
from dibs.sync.rules_merge import RulesFile
from dibs.sync.rules_parser import Statement, get_location

_IGNORE_COMMENT = "// dibs sync: ignore"
_READ_METHODS = frozenset({"read", "get", "list"})
_PREFIX_REMEDY = 'pass collection_prefix="dibs_" to dibs.Settings'


def validate_ownership(
    plan: Plan, rules: RulesFile, existing_overrides: list[IndexEntry], confirmed_ids: Collection[str]
) -> None:
    owned_ids = {collection["collection_id"] for collection in plan["collections"]}
    if unknown_ids := sorted(set(confirmed_ids) - owned_ids):
        raise ToolingError(f"--reserve: Dibs has no collection {', '.join(unknown_ids)} in this project.")
    if conflicts := list(dict.fromkeys(_list_conflicts(plan, rules))):
        raise ToolingError(
            "Your app uses collection IDs that Dibs needs:\n  "
            + "\n  ".join(conflicts)
            + f"\nDibs would write to, un-index or expire those documents. To avoid that, {_PREFIX_REMEDY}."
        )
    has_host_code = plan["host_functions"] or any(
        statement.keyword == "allow" for statement in rules.host_statements
    )
    generic_ids = {entry["collection_id"] for entry in plan["collections"] if entry["has_generic_id"]}
    is_dibs_app = generic_ids & rules.reserved_ids or any(map(list_collection_ids, rules.copied_statements))
    if is_dibs_app and not has_host_code:
        return
    unconfirmed_ids = sorted(
        collection_id
        for collection_id in generic_ids - rules.reserved_ids - set(confirmed_ids)
        if not _has_destructive_entries(collection_id, plan, existing_overrides)
    )
    if unconfirmed_ids:
        raise ToolingError(
            f"Dibs needs the collection IDs {', '.join(unconfirmed_ids)}. Its index exemptions and "
            "TTL policies apply to every collection with such an ID, at any depth, so they could un-index "
            f"or delete documents of yours.\nIf Dibs has stored nothing yet, {_PREFIX_REMEDY}.\n"
            f"If your app has no such collection, run: dibs sync --reserve {','.join(unconfirmed_ids)}"
        )


def validate_access(plan: Plan, rules: RulesFile) -> None:
    """Firestore allows what any one rule allows, so Dibs's block cannot close what another rule opens."""
    problems = []
    for allow in _list_allow_statements(rules):
        opened_ids = [
            collection["collection_id"]
            for collection in plan["collections"]
            if can_grant_access(allow, collection["document_path"])
            and not _is_read_rule_of(allow, collection)
        ]
        if opened_ids:
            problems.append(
                f"{get_location(rules.file, allow.start)}: match /{'/'.join(allow.path[3:])} allows "
                f"{', '.join(sorted(get_methods(allow)))} on {', '.join(dict.fromkeys(opened_ids))}"
            )
    if problems:
        raise ToolingError(
            "These rules open Dibs's data to clients, and no other rule can close it:\n  "
            + "\n  ".join(problems)
            + "\nName your own collections in each `match`. If the access is intended, such as for "
            f"administrators, put `{_IGNORE_COMMENT}` on the line of the `allow`."
        )


def list_host_ruled_paths(plan: Plan, rules: RulesFile) -> list[str]:
    """Dibs's collections whose read rule the host app has replaced. Adding Dibs's could widen the access."""
    block_text = rules.block[0] if rules.block else ""
    allows = [statement for statement in rules.host_statements if statement.keyword == "allow"]
    return [
        collection["document_path"]
        for collection in plan["collections"]
        if collection["match_statement"]
        and f"match /{collection['document_path']} " not in block_text
        and any(_has_same_path(allow, collection) and get_methods(allow) & _READ_METHODS for allow in allows)
    ]


def list_lock_bypasses(plan: Plan, rules: RulesFile) -> Iterator[str]:
    """A warning for each rule that lets a client update a locked document without `savesUnderLock()`."""
    guard_names = {"savesUnderLock"} | {
        statement.tokens[1]
        for statement in rules.host_statements
        if statement.keyword == "function" and "savesUnderLock" in statement.tokens
    }
    for allow in _list_allow_statements(rules):
        if get_methods(allow) & {"update", "write"} and guard_names.isdisjoint(allow.tokens):
            for path in plan["locked_document_paths"]:
                if can_grant_access(allow, path):
                    yield (
                        f"{get_location(rules.file, allow.start)} lets clients update {path} without "
                        "its lock. Remove that permission, or add savesUnderLock() to it."
                    )


def _list_allow_statements(rules: RulesFile) -> Iterator[Statement]:
    text = rules.file.text
    for statement in rules.host_statements:
        source_lines = text[statement.start : statement.end] + text[statement.end :].partition("\n")[0]
        if statement.keyword == "allow" and _IGNORE_COMMENT not in source_lines:
            yield statement


def _list_conflicts(plan: Plan, rules: RulesFile) -> Iterator[str]:
    for collection in plan["collections"]:
        collection_id = collection["collection_id"]
        for path in plan["host_document_paths"]:
            if collection_id in path.split("/")[::2]:
                yield f"{collection_id}: main.py passes {path.rpartition('/')[0]} to Dibs"
        namesakes = [other for other in plan["collections"] if other["collection_id"] == collection_id]
        for allow in _list_allow_statements(rules):
            # A collection beneath one of Dibs's documents, such as groups/{id}/photos, is not a conflict.
            if collection_id not in list_collection_ids(allow)[-1:] or allow.tokens[-2:] == ["if", "false"]:
                continue
            if collection["has_generic_id"]:
                is_about_dibs = _has_same_path(allow, collection) and get_methods(allow) <= _READ_METHODS
            else:
                is_about_dibs = any(can_grant_access(allow, other["document_path"]) for other in namesakes)
            if not is_about_dibs:
                location = get_location(rules.file, allow.start)
                yield f"{collection_id}: {location} has a rule for /{'/'.join(allow.path[3:])}"


def _has_same_path(statement: Statement, collection: OwnedCollection) -> bool:
    def replace_wildcards(segments: Collection[str]) -> list[str]:
        return ["{}" if is_wildcard(segment) and "**" not in segment else segment for segment in segments]

    return replace_wildcards(statement.path[3:]) == replace_wildcards(collection["document_path"].split("/"))


def _is_read_rule_of(allow: Statement, collection: OwnedCollection) -> bool:
    """Whether `allow` names the collection and grants only reads of data that clients may be shown."""
    return (
        bool(collection["match_statement"] or collection["has_host_parent"])
        and collection["collection_id"] in list_collection_ids(allow)[-1:]
        and get_methods(allow) <= _READ_METHODS
    )


def _has_destructive_entries(collection_id: str, plan: Plan, existing_overrides: list[IndexEntry]) -> bool:
    """Whether the indexes file already has the exemption and the TTL policy that Dibs would add."""

    def list_destructive_fields(overrides: list[IndexEntry]) -> set[str]:
        return {
            override["fieldPath"]
            for override in overrides
            if override["collectionGroup"] == collection_id
            and (override.get("ttl") or (override["fieldPath"] == ALL_FIELDS and not override["indexes"]))
        }

    planned_fields = list_destructive_fields(plan["index_plan"]["fieldOverrides"])
    return planned_fields <= list_destructive_fields(existing_overrides)
