"""`dibs sync`: writes the rules, indexes and rewrites that main.py needs, or reports what is out of date."""

import difflib
from collections.abc import Collection

from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from dibs.sync.loader import load_plan
from dibs.sync.merge import merge_plan
from dibs.sync.plan import Plan

NO_FUNCTIONS_MESSAGE = (
    "No Dibs function found. Run `dibs install`, and add to main.py: globals().update(dibs.functions(...))"
)


def run_sync(project: Project, *, check_only: bool, confirmed_ids: Collection[str]) -> int:
    plan = load_plan(project)
    if not plan:
        raise ToolingError(NO_FUNCTIONS_MESSAGE)
    return apply_plan(project, plan, check_only=check_only, confirmed_ids=confirmed_ids)


def apply_plan(
    project: Project, plan: Plan, *, check_only: bool = False, confirmed_ids: Collection[str] = ()
) -> int:
    """Returns the exit status, which is 1 if `check_only` finds a file out of date."""
    result = merge_plan(project, plan, confirmed_ids)
    for file in result.changed_files:
        name = str(file.path.relative_to(project.root, walk_up=True))
        if check_only:
            versions = (file.original_text.splitlines(), file.text.splitlines())
            print(*difflib.unified_diff(*versions, name, name, n=1, lineterm=""), sep="\n")
        else:
            file.write_changes()
            print(f"Updated {name}.")
    for warning in result.warnings:
        print(f"Warning: {warning}")
    if not result.changed_files:
        print("The rules, indexes and rewrites are up to date.")
    elif check_only:
        print("These files are out of date. Run `dibs sync`.")
        return 1
    return 0
