"""One project outside the checkout, and one set of emulators, for all examples.

The project is the wiki of release 0.1's manual after `dibs upgrade`. Each example is another codebase in it.
"""

import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from google.api_core.exceptions import PermissionDenied

from dibs.cli.install.upgrade import install_release
from dibs.emulator.project import Project
from dibs.testing import start_emulators
from tests.cli.linked_venv import create_linked_venv

ROOT = Path(__file__).parents[2]
WEB = ROOT / "web"
# As that release's manual had adopters write it. Never edit it.
RELEASE_0_1_WIKI = Path(__file__).with_name("release_0_1_wiki")
EXAMPLE_NAMES = ("clinic", "daily_reward")


@pytest.fixture(scope="session")
def run_command():
    """Runs a command with the workspace's tools on PATH."""

    def run_command(*command, cwd, **variables):
        env = (
            os.environ | variables | {"PATH": f"{WEB / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}"}
        )
        result = subprocess.run(
            command, cwd=cwd, env=env, capture_output=True, text=True, timeout=400, check=False
        )
        assert result.returncode == 0, result.stdout + result.stderr

    return run_command


@pytest.fixture(scope="session")
def upgraded_wiki(tmp_path_factory):
    root = tmp_path_factory.mktemp("adopter")
    shutil.copytree(RELEASE_0_1_WIKI, root, dirs_exist_ok=True)
    # The upgrade only moves these two packages, so they can be empty.
    (root / "functions/vendor").mkdir()
    (root / "functions/vendor/dibs_firebase-0.1.0-py3-none-any.whl").touch()
    tarfile.open(root / "dibs-client-0.1.0.tgz", "w:gz").close()
    package = {"type": "module", "dependencies": {"@dibs/client": "file:dibs-client-0.1.0.tgz"}}
    (root / "package.json").write_text(json.dumps(package))
    create_linked_venv(root / "functions")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("npm_config_prefer_offline", "true")
        install_release(Project.find(root))
    return root


@pytest.fixture(scope="session")
def adopter_directory(upgraded_wiki):
    root = upgraded_wiki
    # Packages that an adopter already has, linked to avoid an installation.
    for name in ("firebase", "react", "react-dom", "@types", "@playwright"):
        (root / "node_modules" / name).symlink_to(WEB / "node_modules" / name)
    shutil.copytree(Path(__file__).with_name("browser"), root / "browser")
    shutil.copy(WEB / "app/chromium.ts", root / "browser")
    for name in EXAMPLE_NAMES:
        shutil.copytree(ROOT / "examples" / name, root / name)
        shutil.copytree(root / "functions/dibs", root / name / "functions/dibs")
        create_linked_venv(root / name / "functions")
    return root


@pytest.fixture(scope="session")
def emulators(adopter_directory):
    root = adopter_directory
    config, clinic_config = Project.find(root).config, Project.find(root / "clinic").config
    config = {
        "functions": [
            config["functions"],
            *({"source": f"{name}/functions", "codebase": name} for name in EXAMPLE_NAMES),
        ],
        "firestore": [clinic_config["firestore"][0] | {"rules": "clinic/firestore.rules"}],
        "hosting": clinic_config["hosting"] | {"public": "clinic/public"},
    }
    (root / "firebase.json").write_text(json.dumps(config))
    with start_emulators(root, only=["auth", "firestore", "functions", "hosting"]) as emulators:
        # With only a named database, the default one is closed until a test loads rules for it.
        with pytest.raises(PermissionDenied):
            emulators.sign_up("Ada").firestore.document("notes/first").get()
        yield emulators


@pytest.fixture(scope="session")
def load_default_rules(emulators):
    """The wiki and the reward both use the default database, so each loads its own rules."""

    def load_default_rules(path):
        url_path = f"/emulator/v1/projects/{emulators.project}:securityRules"
        body = {"rules": {"files": [{"content": path.read_text()}]}}
        emulators.send_request("PUT", "firestore", url_path, json=body).raise_for_status()

    return load_default_rules


@pytest.fixture
def clock(emulators):
    yield emulators.clock
    emulators.clock.reset_time()
