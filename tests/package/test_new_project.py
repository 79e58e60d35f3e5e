"""Dibs installed from a wheel and from a git URL, without access to a checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from dibs.cli.install.init import create_project
from dibs.emulator.launcher import prepare_run
from dibs.emulator.ports import DEFAULT_PORTS, can_bind_port
from dibs.emulator.processes import start_process_group
from dibs.emulator.project import Project
from dibs.emulator.sources import list_source_files
from dibs.emulator.suite import get_base_environment
from dibs.testing import CallError, call_function
from tests.cli.dev_process import start_dev, wait_for_exit

CHECKOUT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
CHECKED_HASH_FLAGS = 0b11  # PEP 552. Timestamp-based bytecode would be stale after the upload.
EXCLUDED_VARIABLES = {"PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT = {
    **{name: value for name, value in get_base_environment().items() if name not in EXCLUDED_VARIABLES},
    "UV_CONSTRAINT": str(CHECKOUT / "requirements-lock.txt"),
    "PIP_NO_COMPILE": "0",  # pip reads this as compile=0.
    "npm_config_prefer_offline": "true",
}


def run_command(*command, cwd=None, **variables):
    env = ENVIRONMENT | variables
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def read_source_files(root):
    return {path.relative_to(root): path.read_bytes() for path in list_source_files(root)}


def install_dibs(url, venv):
    """Installs `url` into a new venv, and returns the venv's bin directory."""
    run_command(UV, "venv", "--python", sys.executable, venv)
    run_command(UV, "pip", "install", "--python", venv, f"dibs-firebase[testing] @ {url}")
    return venv / "bin"


def assert_races_have_one_winner(output):
    lines = [re.sub(r"Dad|Mum", "X", re.sub(r"\d\d:\d\d", "T", line)) for line in output.splitlines()]
    assert sorted(lines) == [
        "X: X already did it · T",
        "X: X is editing",
        "X: go ahead and edit",
        "X: recorded · T",
    ]


@pytest.fixture(scope="module")
def wheel_bin(tmp_path_factory):
    # Built from the checkout as it is, including its venv and node_modules directories.
    output_directory = tmp_path_factory.mktemp("wheel")
    options = ["--target", "wheel", "--directory", output_directory]
    run_command(sys.executable, "-m", "hatchling", "build", *options, cwd=CHECKOUT)
    return install_dibs(next(output_directory.glob("*.whl")).as_uri(), tmp_path_factory.mktemp("venv"))


@pytest.fixture(scope="module")
def git_bin(tmp_path_factory):
    repository = tmp_path_factory.mktemp("repository")
    names = run_command("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in names.split("\0"):
        if (CHECKOUT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, repository / name)
    run_command("git", "init", cwd=repository)
    run_command("git", "add", ".", cwd=repository)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run_command("git", *author, "commit", "--message", "Snapshot", cwd=repository)
    bin_directory = install_dibs(f"git+{repository.as_uri()}", tmp_path_factory.mktemp("venv"))
    shutil.rmtree(repository)
    return bin_directory


@pytest.fixture(scope="module")
def project(wheel_bin, tmp_path_factory):
    root = tmp_path_factory.mktemp("project") / "new app"
    run_command(wheel_bin / "dibs", "init", root)
    config = json.loads((root / "firebase.json").read_text())
    # Below the ephemeral range, because set-up takes longer than a reservation of `reserve_ports` lasts.
    ports = filter(can_bind_port, range(10_000 + os.getpid() % 2_000 * 10, 32_768))
    config["emulators"] = {name: {"port": next(ports)} for name in DEFAULT_PORTS}
    (root / "firebase.json").write_text(json.dumps(config))
    return root


def test_wheel_git_url_and_checkout_create_the_same_project(wheel_bin, git_bin, tmp_path):
    create_project(tmp_path / "checkout")
    for name, bin_directory in {"wheel": wheel_bin, "git": git_bin}.items():
        root = tmp_path / name
        run_command(bin_directory / "dibs", "init", root)
        assert read_source_files(root) == read_source_files(tmp_path / "checkout")
        assert {path for path in root.rglob("*") if path.is_file()} == set(list_source_files(root))
    assert {path.name for path in root.iterdir()} == {
        *(".gitignore", ".python-version", "firebase.json", "firestore.indexes.json", "firestore.rules"),
        *(".dibs-files.json", "functions", "web"),
    }
    wheel_package, git_package = (
        read_source_files(next(directory.parent.glob("lib/*/site-packages/dibs")))
        for directory in (wheel_bin, git_bin)
    )
    assert wheel_package == git_package
    assert Path("emulator/firebase-cli/package-lock.json") in wheel_package


def test_make_dev_sets_up_serves_the_app_and_runs_both_races_through_the_dispatcher(wheel_bin, project):
    make = [
        "make",
        "--file",
        CHECKOUT / "Makefile",
        "--assume-old=functions/venv/.installed",
        f"BIN={wheel_bin}",
    ]
    with start_dev([*make, "dev"], project, ENVIRONMENT) as (process, emulators):
        page = emulators.send_request("GET", "hosting", "/any/page")
        assert page.content == (project / "web/app/dist-emulator/index.html").read_bytes()
        assert "script-src 'self'" in page.headers["Content-Security-Policy"]
        missing_asset = emulators.send_request("GET", "hosting", "/assets/missing.js")
        assert (missing_asset.status_code, missing_asset.headers["Cache-Control"]) == (404, "no-cache")

        races_script = CHECKOUT / "examples/races.py"
        assert_races_have_one_winner(run_command(wheel_bin / "python", races_script, **emulators.environment))
        descendants = psutil.Process(process.pid).children(recursive=True)
        worker_targets = {child.environ().get("FUNCTION_TARGET") for child in descendants}
        assert worker_targets & {"api", "acquireLock", "checkTask"} == {"api"}

        user = emulators.sign_up("아빠")
        arguments = {"name": "Home", "timeZone": "Asia/Seoul", "memberName": user.name}
        api_url = f"http://{emulators.hosts['hosting']}/api"
        group_id = call_function(f"{api_url}/createGroup", arguments, token=user.token)["groupId"]
        with pytest.raises(CallError, match="NOT_FOUND"):
            user.call("noSuchOperation", groupId=group_id)

        manual = (CHECKOUT / "docs/testing.md").read_text()
        samples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        (project / "test_manual.py").write_text("\n".join(samples))
        assert f"{len(samples)} passed" in run_command(
            wheel_bin / "pytest", cwd=project, **emulators.environment
        )

        process.terminate()
        wait_for_exit(descendants)
    assert (project / ".dibs/data/1").is_dir()


def test_new_project_is_deployable(wheel_bin, project):
    run_command(wheel_bin / "dibs", "setup", cwd=project)
    config = json.loads((project / "firebase.json").read_text())
    # The functions run on their requirements.txt alone, with the declared runtime.
    requirements = (CHECKOUT / "functions/requirements.txt").read_text().split()
    installed = run_command(
        UV, "pip", "freeze", "--python", project / "functions/venv", "--exclude", "pip"
    ).split()
    assert installed
    assert set(installed) <= set(requirements)
    assert "matches the deployed runtime" in run_command(wheel_bin / "dibs", "doctor", cwd=project)

    for command in [*config["functions"][0]["predeploy"], *config["hosting"]["predeploy"]]:
        if command != "npm --prefix web ci":  # `dibs setup` has already run it.
            run_command("sh", "-c", command, cwd=project)
    assert (project / config["hosting"]["public"] / "index.html").is_file()
    bytecode = next((project / "functions/dibs/__pycache__").glob("__init__.*.pyc")).read_bytes()
    assert bytecode[4] == CHECKED_HASH_FLAGS


def test_both_races_on_the_unpatched_firebase_cli(tmp_path):
    ports = dict.fromkeys(["auth", "firestore", "functions", "pubsub"], 0)
    output_path = tmp_path / "races.txt"
    with prepare_run(Project.find(CHECKOUT), ports) as config:
        script = f"'{sys.executable}' '{CHECKOUT / 'examples/races.py'}' > '{output_path}'"
        command = ["node", config.cli_script, "emulators:exec", *config.cli_options, script]
        env = config.environment | {"DIBS_FUNCTIONS_HOST": config.suite.hosts["functions"]}
        # The unpatched CLI leaves its Python workers running, so its process group must be killed.
        with start_process_group(command, cwd=config.directory, stdin=subprocess.DEVNULL, env=env) as process:
            cli_output, _ = process.communicate()
    assert process.returncode == 0, cli_output
    assert_races_have_one_winner(output_path.read_text())
