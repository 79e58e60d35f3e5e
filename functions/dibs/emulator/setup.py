"""Installing a project's virtual environments and building its web app."""

import json
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from dibs.emulator.sources import hash_files, list_source_files
from dibs.emulator.steps import lock_directory, run_step

EMULATOR_BUILD_DIRECTORY = "web/app/dist-emulator"


def set_up_project(project: Project, emulators: Collection[str]) -> None:
    """Run the installation and build steps that `emulators` require, skipping those that are up to date."""
    with lock_directory(project.state_directory):
        if "functions" in emulators:
            for source_directory, codebase in project.get_python_codebases().items():
                validate_runtime(source_directory, codebase.get("runtime"))
                _ensure_venv(source_directory)
        if "hosting" in emulators and has_web_app(project):
            _ensure_web_build(project)


def has_web_app(project: Project) -> bool:
    package = project.root / "web/package.json"
    return package.is_file() and "build:emulator" in json.loads(package.read_bytes()).get("scripts", {})


def get_runtime() -> str:
    """Return the Cloud Functions runtime that matches this process's Python."""
    return f"python{sys.version_info.major}{sys.version_info.minor}"


def validate_runtime(source_directory: Path, runtime: str | None) -> None:
    """Raise unless `runtime` names the Python of the codebase's venv, which `firebase deploy` requires.

    A venv that does not exist yet will be created with this process's Python.
    """
    venv = source_directory / "venv"
    python = venv / "bin/python" if (venv / "bin/python").exists() else sys.executable
    script = "import sys; print('python%d%d' % sys.version_info[:2])"
    venv_runtime = subprocess.check_output([python, "-S", "-c", script], text=True).strip()
    if runtime and runtime != venv_runtime:
        raise ToolingError(
            f'firebase.json has "runtime": "{runtime}", but {python} is {venv_runtime}. '
            f'Set "runtime": "{venv_runtime}", or create {venv} with the Python that "runtime" names.'
        )


def _ensure_venv(source_directory: Path) -> None:
    venv = source_directory / "venv"
    digest_file, digest = venv / ".dibs-requirements", hash_files([source_directory / "requirements.txt"])
    if not (venv / "bin/pip").exists() or not (venv / "bin/python").exists():
        run_step(f"Creating {venv}", sys.executable, "-m", "venv", venv)
    if _read_digest(digest_file) != digest:
        command = (venv / "bin/python", "-m", "pip", "install", "-r", "requirements.txt")
        run_step("Installing the functions' requirements", *command, cwd=source_directory)
        digest_file.write_text(digest)


def _ensure_web_build(project: Project) -> None:
    web = project.root / "web"
    # npm writes its hidden lock file last, so this also accepts an `npm install` that the developer ran.
    lock_file, hidden_lock_file = web / "package-lock.json", web / "node_modules/.package-lock.json"
    if not hidden_lock_file.exists() or (
        lock_file.exists() and lock_file.stat().st_mtime > hidden_lock_file.stat().st_mtime
    ):
        subcommand = "ci" if lock_file.exists() else "install"
        run_step("Installing the app's packages", "npm", subcommand, "--no-audit", "--no-fund", cwd=web)
    digest_file, digest = project.state_directory / "web-build", hash_files(list_source_files(web))
    index_page = project.root / EMULATOR_BUILD_DIRECTORY / "index.html"
    if _read_digest(digest_file) != digest or not index_page.exists():
        digest_file.unlink(missing_ok=True)
        run_step("Building the app", "npm", "run", "build:emulator", cwd=web)
        digest_file.write_text(digest)


def _read_digest(path: Path) -> str | None:
    return path.read_text() if path.exists() else None
