"""`dibs doctor`: reports missing prerequisites and configuration mistakes. It changes nothing."""

import importlib.util
import platform
import shutil
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from dibs.cli.sync import NO_FUNCTIONS_MESSAGE
from dibs.emulator.errors import ProjectNotFoundError, ToolingError
from dibs.emulator.java import MIN_JAVA_VERSION, find_java
from dibs.emulator.ports import require_free_ports
from dibs.emulator.project import Project
from dibs.emulator.setup import validate_runtime
from dibs.emulator.toolchain import (
    MIN_NODE_VERSION,
    NODE_INSTRUCTIONS,
    find_gcloud_emulators,
    get_cache_directory,
    get_firebase_cli_directory,
    get_firebase_cli_version,
    get_node_version,
)
from dibs.sync.loader import load_plan
from dibs.sync.merge import merge_plan


class Severity(StrEnum):
    OK = "ok"
    NOTE = "note"  # Prevents neither `dibs dev` nor a correct deploy.
    PROBLEM = "PROBLEM"


type Finding = tuple[Severity, str]


def run_doctor(directory: Path) -> int:
    findings = [*_check_languages(), *_check_emulators(), *_check_project(directory)]
    for severity, message in findings:
        print(f"{severity:<8} {message}")
    return int(any(severity is Severity.PROBLEM for severity, _ in findings))


def _check_languages() -> Iterator[Finding]:
    python = f"Python {platform.python_version()}"
    if importlib.util.find_spec("ensurepip"):
        yield Severity.OK, python
    else:
        yield Severity.PROBLEM, f"{python} cannot create virtual environments. Install python3-venv."

    node_version = get_node_version()
    if node_version is None:
        yield Severity.PROBLEM, f"Node was not found. {NODE_INSTRUCTIONS}"
    elif node_version < MIN_NODE_VERSION:
        yield Severity.PROBLEM, f"Node {node_version} is too old. {NODE_INSTRUCTIONS}"
    elif not shutil.which("npm"):
        yield Severity.PROBLEM, f"npm was not found. {NODE_INSTRUCTIONS}"
    else:
        yield Severity.OK, f"Node {node_version}, with npm"

    if java := find_java(get_cache_directory()):
        yield Severity.OK, f"Java at {java}"
    else:
        yield (
            Severity.NOTE,
            f"No Java {MIN_JAVA_VERSION} or later. Set JAVA_HOME, or `dibs dev` installs one.",
        )


def _check_emulators() -> Iterator[Finding]:
    cli_name, cli_directory = f"Firebase CLI {get_firebase_cli_version()}", get_firebase_cli_directory()
    if cli_directory.exists():
        yield Severity.OK, f"{cli_name} in {cli_directory}"
    else:
        yield Severity.NOTE, f"No {cli_name} yet. `dibs dev` installs it with npm."

    gcloud_emulators = find_gcloud_emulators()
    downloads = Path.home() / ".cache/firebase/emulators"
    for name, component in {"firestore": "cloud-firestore-emulator", "pubsub": "pubsub-emulator"}.items():
        if path := gcloud_emulators.get(name) or max(downloads.glob(f"{component}*"), default=None):
            yield Severity.OK, f"The {name} emulator at {path}"
        else:
            command = f"gcloud components install {component}"
            yield Severity.NOTE, f"No {name} emulator yet. Run `{command}`, or `dibs dev` downloads it."


def _check_project(directory: Path) -> Iterator[Finding]:
    try:
        project = Project.find(directory)
    except ProjectNotFoundError as error:
        yield Severity.NOTE, str(error)
        return
    try:
        require_free_ports(project.get_ports())
    except ToolingError as error:
        yield Severity.PROBLEM, str(error)
    else:
        yield Severity.OK, f"The ports in {project.root / 'firebase.json'} are free"
    for source_directory, codebase in project.get_python_codebases().items():
        yield _check_runtime(source_directory, codebase.get("runtime"))
    try:
        yield from _check_configuration(project)
    except ToolingError as error:
        yield Severity.PROBLEM, str(error)


def _check_configuration(project: Project) -> Iterator[Finding]:
    plan = load_plan(project)
    if not plan:
        yield Severity.NOTE, NO_FUNCTIONS_MESSAGE
        return
    yield Severity.OK, f"main.py loads, with {len(plan['dibs_functions'])} Dibs functions"
    result = merge_plan(project, plan)
    for file in result.changed_files:
        yield Severity.PROBLEM, f"{file.path.name} does not match main.py. Run `dibs sync`."
    if not result.changed_files:
        yield Severity.OK, "The rules, indexes and rewrites match main.py"
    for warning in result.warnings:
        yield Severity.NOTE, warning


def _check_runtime(source_directory: Path, runtime: str | None) -> Finding:
    venv = source_directory / "venv"
    try:
        validate_runtime(source_directory, runtime)
    except ToolingError as error:
        return Severity.PROBLEM, str(error)
    if not runtime:
        return (
            Severity.NOTE,
            f'firebase.json has no "runtime" for {source_directory}. Set it before deploying.',
        )
    if not (venv / "bin/python").exists():
        return Severity.NOTE, f"No {venv} yet. `dibs dev` creates it."
    return Severity.OK, f"{venv} matches the deployed runtime, {runtime}"
