"""`python -m tools.generate` rewrites the generated files. A test fails while any is out of date."""

import runpy
from functools import cache
from pathlib import Path

from dibs.emulator.config_files import TextFile
from dibs.sync.derivation import derive_plan
from dibs.sync.index_merge import merge_indexes
from dibs.sync.plan import Plan
from dibs.sync.rules_merge import read_rules_file, write_block
from tools.reference import render_reference
from tools.typescript import render_typescript

ROOT = Path(__file__).parents[1]


@cache
def derive_app_plan() -> Plan:
    plan = derive_plan(runpy.run_path(str(ROOT / "functions/main.py")))
    if not plan:
        raise ValueError("functions/main.py defines no Dibs function.")
    return plan


def render_rules() -> str:
    """What `dibs sync` writes into an empty rules file."""
    file = TextFile(ROOT / "firestore.rules", "", "")
    write_block(read_rules_file(file, derive_app_plan()), derive_app_plan(), omitted_paths=())
    return file.text


def render_indexes() -> str:
    file = TextFile(ROOT / "firestore.indexes.json", "", "")
    merge_indexes(file, derive_app_plan(), previous_ids=())
    return file.text


GENERATED = {
    "web/client/src/generated.ts": render_typescript,
    "docs/api.md": render_reference,
    "firestore.rules": render_rules,
    "firestore.indexes.json": render_indexes,
}

if __name__ == "__main__":
    for name, render_file in GENERATED.items():
        (ROOT / name).write_text(render_file(), encoding="utf-8")
