"""The examples' size, imports, types and generated configuration."""

import re
from pathlib import Path

import pytest

import dibs
from dibs.cli.sync import run_sync
from dibs.emulator.project import Project

ROOT = Path(__file__).parents[2]
TSC = ("tsc", "--noEmit", "--strict", "--target", "es2023", "--jsx", "react-jsx")


@pytest.mark.parametrize(("name", "max_line_count"), [("clinic", 40), ("daily_reward", 15)])
def test_backend_is_short_and_uses_only_the_public_api(name, max_line_count):
    source = "".join(path.read_text() for path in (ROOT / "examples" / name / "functions").glob("*.py"))
    assert len(re.findall(r"^.*\S", source, re.MULTILINE)) <= max_line_count
    assert set(re.findall(r"\bdibs\.(\w+)", source)) <= set(dibs.__all__)
    assert not re.search(r"\w\._", source)


@pytest.mark.parametrize("name", ["clinic", "daily_reward"])
def test_rules_indexes_and_rewrites_are_in_sync(name, capsys):
    assert run_sync(Project.find(ROOT / "examples" / name), check_only=True, confirmed_ids=()) == 0
    assert "Warning" not in capsys.readouterr().out


def test_sources_type_check_against_the_installed_client(adopter_directory, run_command):
    sources = [*adopter_directory.glob("clinic/src/*"), *adopter_directory.glob("src/*")]
    run_command(*TSC, "--skipLibCheck", *sources, cwd=adopter_directory)


def test_installed_types_are_self_contained_and_type_each_call(adopter_directory, run_command):
    (adopter_directory / "strict.ts").write_text(
        'import type { Connection } from "@dibs/client";\n'
        'export { useTaps } from "@dibs/client/react";\n'
        "declare const connection: Connection;\n"
        'const code: string = (await connection.call("createInvite", { groupId: "g" })).code;\n'
        "// @ts-expect-error: it needs a tapId\n"
        'await connection.call("checkTask", { taskId: code });\n'
    )
    run_command(*TSC, "--module", "nodenext", "strict.ts", cwd=adopter_directory)


def test_typescript_outside_the_workspace_passes_the_linter(run_command):
    run_command("eslint", "--config", "web/eslint.config.js", "examples", "tests/examples", cwd=ROOT)
