"""Selects the Python codebase that gets the library, and moves it to this release's Python."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from dibs.emulator.setup import get_runtime
from dibs.sync import json_editor
from dibs.sync.loader import find_dibs_codebases

_NEW_DIRECTORY_NAME = "dibs-functions"
_NEW_MAIN = '''\
"""The functions that Dibs serves."""

import dibs

# Pass your dibs.Locks and dibs.Claims here, then run `dibs sync`.
globals().update(dibs.functions())
'''


def select_codebase(project: Project, requested_directory: Path | None) -> Path:
    """The source directory. If the project has no Python codebase, it is one that does not exist yet."""
    if requested_directory:
        if requested_directory.resolve() not in project.get_python_codebases():
            raise ToolingError(
                f"--functions: {requested_directory} is not a Python codebase in firebase.json."
            )
        return requested_directory.resolve()
    directories = find_dibs_codebases(project) or [project.root / _NEW_DIRECTORY_NAME]
    if len(directories) > 1:
        names = ", ".join(directory.name for directory in directories)
        raise ToolingError(
            f"The project has several Python codebases ({names}). Choose one with --functions."
        )
    return directories[0]


def configure_codebase(project: Project, directory: Path) -> Iterator[str]:
    """Add the codebase to firebase.json or set its runtime, and yield a message for each change."""
    file = TextFile.read(project.root / "firebase.json")
    section, runtime = project.config.get("functions"), get_runtime()
    source = str(directory.relative_to(project.root))
    entries = project.get_section("functions")
    entry = next((entry for entry in entries if Path(entry.get("source", "functions")) == Path(source)), None)
    if entry is None:
        if isinstance(section, dict):
            json_editor.wrap_in_array(file, ("functions",))
        ignored_names = ["venv", "*.local", "*-debug.log"]
        entry = {"source": source, "codebase": "dibs", "runtime": runtime, "ignore": ignored_names}
        json_editor.insert_element(file, ("functions",), entry)
        directory.mkdir(exist_ok=True)
        for name, text in {"main.py": _NEW_MAIN, ".gitignore": "venv/\n__pycache__/\n"}.items():
            if not (directory / name).exists():
                (directory / name).write_text(text)
        yield f"Added the Python codebase {source} to firebase.json."
    elif entry.get("runtime") != runtime:
        path = ("functions", entries.index(entry)) if isinstance(section, list) else ("functions",)
        json_editor.set_value(file, (*path, "runtime"), runtime)
        yield f"Set the runtime of {source} to {runtime}, for Dibs and for your own functions there."
    file.write_changes()


def move_outdated_venv(project: Project, directory: Path) -> Iterator[str]:
    """Move a venv that has another Python, or another Dibs that would shadow the project's copy."""
    venv = directory / "venv"
    if not venv.is_dir() or venv.resolve() == Path(sys.prefix).resolve():
        return
    site_packages = venv / f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
    if not site_packages.is_dir() or (site_packages / "dibs").is_dir():
        destination = venv.move_into(tempfile.mkdtemp(prefix="previous-", dir=project.state_directory))
        yield f"Moved the previous virtual environment to {destination}."
