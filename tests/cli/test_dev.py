import json
import re
import shutil
import signal
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from dibs.cli.exports import ExportStore
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from dibs.emulator.suite import get_base_environment
from dibs.testing import wait_until
from tests.cli.dev_process import start_dev, wait_for_exit

DEV_COMMAND = [sys.executable, "-m", "dibs.cli", "dev"]
SIGN_IN_PATH = "/identitytoolkit.googleapis.com/v1/accounts:signInWithPassword?key=demo"
SEND_LINK_PATH = "/identitytoolkit.googleapis.com/v1/accounts:sendOobCode?key=demo"
DOCUMENTS_FILE = "firestore_export/all_namespaces/all_kinds/output-0"


@pytest.fixture(scope="module")
def first_run(copy_sample, run_module):
    """One run of `dibs dev` that moves the clock, stores data and is stopped with Ctrl-C."""
    root = copy_sample()
    with start_dev(DEV_COMMAND, root, get_base_environment()) as (process, emulators):
        # The jump passes several due times of record_run, which is scheduled for each New Year.
        run_module("dibs.cli", "clock", "--set", "2090-06-01T00:00Z", cwd=root)
        wait_until(lambda: "Ran record_run on schedule" in (root / "dev.log").read_text(), 60)
        scheduled_runs = [snapshot.to_dict() for snapshot in emulators.firestore.collection("runs").get()]
        user = emulators.sign_up("아빠")
        reset_request = {"requestType": "PASSWORD_RESET", "email": user.email}
        emulators.send_request("POST", "auth", SEND_LINK_PATH, json=reset_request).raise_for_status()
        wait_until(lambda: user.email in (root / "dev.log").read_text())
        emulators.firestore.document("diaries/first").set({"text": "안녕"})
        emulators.create_firestore_client("archive").document("letters/first").set({"text": "archived"})
        (root / ".dibs/data/2.bak").mkdir(parents=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    return SimpleNamespace(root=root, user=user, scheduled_runs=scheduled_runs)


@pytest.fixture
def saved_project(first_run, sample):
    """A new project with a copy of the state that `first_run` saved."""
    shutil.copytree(first_run.root / ".dibs", sample / ".dibs")
    return sample


def read_data_files(root):
    return {path: path.read_bytes() for path in (root / ".dibs/data").rglob("*") if path.is_file()}


def test_schedule_runs_once_after_the_clock_jumps(first_run):
    assert [run["schedule_time"].year for run in first_run.scheduled_runs] == [2090]


def test_password_reset_link_is_printed_once(first_run):
    assert (first_run.root / "dev.log").read_text().count("mode=resetPassword") == 1


def test_output_has_no_deprecation_warning(first_run):
    assert "Deprecation" not in (first_run.root / "dev.log").read_text()


def test_data_survives_a_stop_and_sigkill_leaves_no_process(first_run, saved_project):
    with start_dev(DEV_COMMAND, saved_project) as (process, emulators):
        assert emulators.firestore.document("diaries/first").get().to_dict() == {"text": "안녕"}
        assert emulators.create_firestore_client("archive").document("letters/first").get().exists
        credentials = {"email": first_run.user.email, "password": first_run.user.password}
        session = emulators.send_request("POST", "auth", SIGN_IN_PATH, json=credentials).json()
        assert session["localId"] == first_run.user.uid
        assert "clock reads 2090-0" in (saved_project / "dev.log").read_text()

        data_directory = saved_project / ".dibs/data"
        shutil.copytree(data_directory / "1", data_directory / "0")
        hub_process = psutil.Process(process.pid).children()[0]
        hub_port = json.loads(Path(hub_process.cwd(), "firebase.json").read_text())["emulators"]["hub"][
            "port"
        ]
        ExportStore(data_directory).save_export(f"http://127.0.0.1:{hub_port}", emulators)
        assert sorted(path.name for path in data_directory.iterdir()) == ["0", "2", "2.bak"]

        emulators.sign_up("Ada").call("get_caller")
        descendants = psutil.Process(process.pid).children(recursive=True)
        commands = json.dumps([child.cmdline() for child in descendants])
        assert all(name in commands for name in ("firebase.js", "firestore", "pubsub", "functions-framework"))
        process.kill()
        wait_for_exit(descendants)


def test_failed_start_reports_the_import_error_and_keeps_the_data(saved_project, run_module):
    (saved_project / "functions/main.py").write_text("import no_such_module")
    original_files = read_data_files(saved_project)
    result = run_module("dibs.cli", "dev", cwd=saved_project)
    assert result.returncode == 1
    assert "The functions could not be loaded" in result.stderr
    assert "no_such_module" in result.stderr
    assert read_data_files(saved_project) == original_files


@pytest.mark.parametrize("has_checksum", [True, False])
@pytest.mark.parametrize("content", [None, b""], ids=["missing", "empty"])
@pytest.mark.parametrize(
    "name",
    [
        "firebase-export-metadata.json",
        "auth_export/accounts.json",
        "firestore_export/firestore_export.overall_export_metadata",
        DOCUMENTS_FILE,
    ],
)
def test_damaged_export_is_rejected_and_kept(saved_project, name, content, has_checksum):
    export = saved_project / ".dibs/data/1"
    if not has_checksum:
        (export / "firestore-checksum").unlink()
    if content is None:
        (export / name).unlink()
    else:
        (export / name).write_bytes(content)
    original_files = read_data_files(saved_project)
    with pytest.raises(ToolingError, match=re.escape(f"{export} is damaged")):
        ExportStore(export.parent)
    assert read_data_files(saved_project) == original_files


def test_dev_does_not_start_on_a_truncated_export(saved_project, run_module):
    path = saved_project / ".dibs/data/1" / DOCUMENTS_FILE
    path.write_bytes(path.read_bytes()[:-1])
    result = run_module("dibs.cli", "dev", cwd=saved_project)
    assert result.returncode == 1
    assert ".dibs/data/1 is damaged" in result.stderr


def test_export_without_a_checksum_is_accepted(saved_project):
    export = saved_project / ".dibs/data/1"
    (export / "firestore-checksum").unlink()
    assert ExportStore(export.parent).current_export == export


def test_port_in_use_is_named(sample, run_module):
    port = Project.find(sample).get_ports()["firestore"]
    with socket.create_server(("127.0.0.1", port)):
        result = run_module("dibs.cli", "dev", cwd=sample)
    assert result.returncode == 1
    assert f"Port {port} (firestore) is in use" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("command", ["dev", "doctor"])
def test_runtime_that_differs_from_the_venv_is_an_error(sample, run_module, command):
    config_path = sample / "firebase.json"
    config_path.write_text(config_path.read_text().replace("python315", "python311"))
    result = run_module("dibs.cli", command, cwd=sample)
    assert result.returncode == 1
    assert 'Set "runtime": "python315"' in result.stdout + result.stderr
