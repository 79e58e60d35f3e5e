"""Loads the plan of a project, by importing its main.py in a separate process."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import dibs
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from dibs.emulator.suite import PROJECT_ID, Suite, get_base_environment
from dibs.sync.plan import Plan

_SCRIPT = Path(__file__).with_name("inspect_main.py")


def find_dibs_codebases(project: Project) -> list[Path]:
    """The source directories that contain the library, or else every Python one."""
    directories = list(project.get_python_codebases())
    return [directory for directory in directories if (directory / "dibs").is_dir()] or directories


def load_plan(project: Project) -> Plan | None:
    """Returns None if no main.py defines a Dibs function."""
    plans = {path.name: plan for path in find_dibs_codebases(project) if (plan := _inspect_codebase(path))}
    if len(plans) > 1:
        raise ToolingError(f"{' and '.join(plans)} both call dibs.functions. Keep Dibs in one codebase.")
    return next(iter(plans.values()), None)


def _inspect_codebase(directory: Path) -> Plan | None:
    venv_python = directory / "venv/bin/python"
    # The variables that the Firebase CLI sets when it imports main.py.
    config = {"projectId": PROJECT_ID, "storageBucket": f"{PROJECT_ID}.appspot.com"}
    variables = Suite(PROJECT_ID, {}).environment | {"FIREBASE_CONFIG": json.dumps(config)}
    with tempfile.NamedTemporaryFile(prefix="dibs-") as output_file:
        python = venv_python if venv_python.exists() else sys.executable
        process = subprocess.run(
            [python, "-P", _SCRIPT, dibs.__version__, output_file.name],
            cwd=directory,
            env=get_base_environment() | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        output = output_file.read()
    if not output:
        raise ToolingError(f"Importing {directory / 'main.py'} ended the process.\n{process.stderr}")
    result = json.loads(output)
    if "error" in result:
        raise ToolingError(result["error"])
    plan: Plan | None = result["plan"]
    return plan
