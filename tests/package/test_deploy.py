"""What `firebase deploy` would upload and create, as far as that can be checked without a project."""

import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from dibs.emulator.suite import PROJECT_ID, Suite
from dibs.emulator.toolchain import ensure_toolchain, get_firebase_cli_version

CHECKOUT = Path(__file__).parents[2]
CONFIG = json.loads((CHECKOUT / "firebase.json").read_text())
DEPLOYING_PAGE = (CHECKOUT / "docs/deploying.md").read_text()

# The sample from the manual of release 0.1.0, and the functions that it deployed.
RELEASED_MAIN = """
import dibs

settings = dibs.Settings(region="asia-northeast3", max_instances=20)
globals().update(dibs.functions(dibs.Documents(), dibs.Checks(), settings=settings))
"""
RELEASED_FUNCTION_NAMES = json.loads(Path(__file__).with_name("released_function_names.json").read_text())

# The Firebase CLI's own code validates the configuration and selects the files to upload.
LIST_UPLOAD_FILES = """
const [lib, config, source] = process.argv.slice(1);
const validate = require(`${lib}/firebaseConfigValidate`).getValidator();
const parsed = JSON.parse(config);
if (!validate(parsed)) throw new Error(JSON.stringify(validate.errors));
require(`${lib}/fsAsync`)
  .readdirRecursive({ path: source, ignoreStrings: parsed.functions[0].ignore })
  .then((files) => console.log(JSON.stringify(files.map((file) => file.name))));
"""
PRINT_MANIFEST = """
import json, dibs, yaml
from firebase_functions.private import serving
manifest = yaml.safe_load(serving.functions_as_yaml(serving.get_functions()))
print(json.dumps({"library": dibs.__file__, **manifest}))
"""


def load_manifest(directory):
    command = [sys.executable, "-c", PRINT_MANIFEST]
    return json.loads(subprocess.check_output(command, cwd=directory, env=Suite(PROJECT_ID, {}).environment))


@pytest.fixture(scope="module")
def upload_directory(tmp_path_factory):
    directory, source = tmp_path_factory.mktemp("upload"), CHECKOUT / "functions"
    command = [
        "node",
        "--eval",
        LIST_UPLOAD_FILES,
        ensure_toolchain().firebase_lib,
        json.dumps(CONFIG),
        source,
    ]
    for path in map(Path, json.loads(subprocess.check_output(command))):
        destination = directory / path.relative_to(source)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, destination)
    return directory


@pytest.fixture(scope="module")
def manifest(upload_directory):
    return load_manifest(upload_directory)


def test_upload_is_self_contained_and_excludes_the_tooling(upload_directory, manifest):
    assert Path(manifest["library"]).is_relative_to(upload_directory)
    top_level_names = {path.name for path in upload_directory.iterdir()} - {"__pycache__"}
    assert top_level_names == {"dibs", "main.py", "requirements.txt"}
    assert {"cli", "emulator", "sync", "testing"}.isdisjoint(
        path.name for path in (upload_directory / "dibs").iterdir()
    )


def test_upload_cannot_move_the_clock(upload_directory):
    sources = list(upload_directory.rglob("*.py"))
    assert sources
    assert [path for path in sources if "DIBS_CLOCK_FILE" in path.read_text()] == []


def test_deploy_installs_exactly_the_tested_versions():
    lines = (CHECKOUT / "functions/requirements.txt").read_text().splitlines()
    requirements = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = {
        requirement.name: str(requirement.specifier)
        for requirement in requirements
        if not requirement.marker or requirement.marker.evaluate()
    }
    assert "firebase-functions" in pins
    assert pins == {name: f"=={version(name)}" for name in pins}


def test_every_runtime_is_the_tested_python():
    paths = [CHECKOUT / "firebase.json", *CHECKOUT.glob("examples/*/firebase.json")]
    runtimes = {runtime for path in paths for runtime in re.findall(r'"runtime": "(\w+)"', path.read_text())}
    assert runtimes == {f"python{sys.version_info.major}{sys.version_info.minor}"}


def test_manual_deploys_with_the_locked_cli():
    assert set(re.findall(r"firebase-tools@([\d.]+)", DEPLOYING_PAGE)) == {get_firebase_cli_version()}


def test_checkout_deploys_at_most_12_functions_behind_one_rewrite(manifest):
    endpoints = manifest["endpoints"]
    assert len(endpoints) <= 12
    assert {"acquireLock", "renewLock", "releaseLock", "checkTask"} <= endpoints.keys()
    assert endpoints["api"]["labels"]["dibs-dispatcher"] == "true"
    function_rewrites = [rewrite for rewrite in CONFIG["hosting"]["rewrites"] if "function" in rewrite]
    assert function_rewrites == [{"source": "/api/**", "function": {"functionId": "api"}}]


def test_released_main_deploys_the_released_function_names(tmp_path):
    (tmp_path / "main.py").write_text(RELEASED_MAIN)
    endpoints = load_manifest(tmp_path)["endpoints"]
    assert set(RELEASED_FUNCTION_NAMES) - endpoints.keys() == set()
    assert "api" not in endpoints
    assert {(*endpoint["region"], endpoint["maxInstances"]) for endpoint in endpoints.values()} == {
        ("asia-northeast3", 20)
    }


def test_settings_in_the_manual_reach_every_function(manifest, tmp_path):
    (tmp_path / "main.py").write_text(re.search(r"```python\n(.*?)```", DEPLOYING_PAGE, re.DOTALL)[1])
    endpoints = load_manifest(tmp_path)["endpoints"]
    assert endpoints.keys() == manifest["endpoints"].keys()
    assert {(*endpoint["region"], endpoint["maxInstances"]) for endpoint in endpoints.values()} == {
        ("asia-northeast3", 5)
    }
