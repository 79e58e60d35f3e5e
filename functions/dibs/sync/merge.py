"""Computes the changes that a plan requires in a project's files, without writing them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import DEFAULT_DATABASE, Project
from dibs.emulator.setup import has_web_app
from dibs.sync import json_editor, safety
from dibs.sync.app_settings import APP_SETTINGS_PATH, merge_app_settings
from dibs.sync.index_merge import merge_indexes, read_indexes
from dibs.sync.plan import Plan
from dibs.sync.rewrite_merge import merge_rewrites
from dibs.sync.rules_merge import read_rules_file, write_block


@dataclass(frozen=True)
class MergeResult:
    changed_files: list[TextFile]
    warnings: list[str]


def merge_plan(project: Project, plan: Plan, confirmed_ids: Collection[str] = ()) -> MergeResult:
    """Raises ToolingError if the plan is unsafe. `confirmed_ids` are IDs that the host app does not use."""
    database = _get_database_entry(project, plan["database"])
    suffix = "" if plan["database"] == DEFAULT_DATABASE else f".{plan['database']}"
    indexes_name = database.get("indexes", f"firestore{suffix}.indexes.json")
    config_file, rules_file, indexes_file = (
        TextFile.read(project.root / name) for name in ("firebase.json", database["rules"], indexes_name)
    )
    rules = read_rules_file(rules_file, plan)
    safety.validate_ownership(plan, rules, read_indexes(indexes_file)["fieldOverrides"], confirmed_ids)
    safety.validate_access(plan, rules)

    host_ruled_paths = safety.list_host_ruled_paths(plan, rules)
    lock_warnings = list(safety.list_lock_bypasses(plan, rules))
    write_block(rules, plan, host_ruled_paths)
    if rules_file.is_changed:  # so that the warnings have the new line numbers
        lock_warnings = list(safety.list_lock_bypasses(plan, read_rules_file(rules_file, plan)))
    warnings = [f"Your own read rule for /{path} is used instead of Dibs's." for path in host_ruled_paths]

    merge_indexes(indexes_file, plan, rules.reserved_ids)
    if "indexes" not in database and indexes_file.text:
        entries = project.config["firestore"]
        path = ("firestore", entries.index(database)) if isinstance(entries, list) else ("firestore",)
        json_editor.set_value(config_file, (*path, "indexes"), indexes_name)
        warnings.append(
            f"{indexes_name} is new. If a deploy offers to delete indexes that you made elsewhere, decline."
        )
    if not merge_rewrites(config_file, plan) and project.get_section("hosting"):
        warnings.append(
            "firebase.json has several Hosting sites, and none calls Dibs. Add a rewrite to a Dibs function "
            "to each site that does, or give the client the functions' URL as `baseUrl`."
        )
    app_settings_file = TextFile.read(project.root / APP_SETTINGS_PATH)
    if has_web_app(project):
        merge_app_settings(app_settings_file, plan)
    # The rules come last: until they are written, their block lists the IDs whose overrides must be removed.
    changed_files = [
        file for file in (indexes_file, config_file, app_settings_file, rules_file) if file.is_changed
    ]
    return MergeResult(changed_files, warnings + lock_warnings)


def _get_database_entry(project: Project, database: str) -> dict[str, Any]:
    entry = project.get_databases().get(database, {})
    if "rules" not in entry:
        # A new file is not created, because deploying it would replace the rules that are in force.
        example = f'{{"database": "{database}", "rules": "firestore.rules"}}'
        raise ToolingError(
            f"dibs.Settings has database={database!r}, but firebase.json names no rules file for it. "
            f'Add {example} under "firestore", with the database\'s current rules in that file.'
        )
    return entry
