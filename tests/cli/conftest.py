import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dibs.emulator.ports import DEFAULT_PORTS, reserve_ports
from dibs.emulator.suite import get_base_environment
from tests.cli.linked_venv import create_linked_venv
from tests.cli.sync_project import SyncProject


@pytest.fixture(scope="session")
def copy_sample(tmp_path_factory):
    """Copies sample/ to a path with a space and Hangul, and assigns it free ports."""

    def copy_sample():
        root = tmp_path_factory.mktemp("sample") / "우리 앱"
        shutil.copytree(Path(__file__).with_name("sample"), root)
        create_linked_venv(root / "functions")
        config = json.loads((root / "firebase.json").read_text())
        config["emulators"] = {name: {"port": port} for name, port in reserve_ports(DEFAULT_PORTS).items()}
        (root / "firebase.json").write_text(json.dumps(config))
        return root

    return copy_sample


@pytest.fixture
def sample(copy_sample):
    return copy_sample()


@pytest.fixture(scope="session")
def run_module():
    """Runs `python -m ...` with `variables`, and without those of an enclosing suite."""

    def run_module(*arguments, cwd, **variables):
        command = [sys.executable, "-m", *map(str, arguments)]
        options = {"capture_output": True, "text": True, "timeout": 180}
        return subprocess.run(
            command, cwd=cwd, env=get_base_environment() | variables, check=False, **options
        )

    return run_module


@pytest.fixture
def project(tmp_path):
    return SyncProject(tmp_path)
