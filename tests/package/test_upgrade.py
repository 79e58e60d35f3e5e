"""`dibs install` and `dibs upgrade`. tests/examples covers a project that vendored release 0.1's wheel."""

import json
import shutil
from pathlib import Path

import pytest

from dibs.cli.install.init import create_project
from dibs.cli.install.installed_files import RECORD_NAME, compute_digest
from dibs.cli.install.requirements import merge_requirements
from dibs.cli.install.upgrade import install_release
from dibs.emulator import setup
from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from dibs.emulator.sources import list_source_files
from tests.cli.linked_venv import create_linked_venv

CHECKOUT = Path(__file__).parents[2]
# The configuration that `dibs init` of release 0.1 wrote, and a few of its sources. Never edit them.
RELEASE_0_1_APP = Path(__file__).with_name("release_0_1_app")


def read_files(root, directory):
    return {path.relative_to(root): path.read_bytes() for path in list_source_files(root / directory)}


def read_backups(root):
    return {
        str(path.relative_to(directory)): path.read_text()
        for directory in root.glob("dibs-backup/*")
        for path in list_source_files(directory)
    }


def write_older_version(root, name, text):
    """Makes it appear that an older release installed `name` with the content `text`."""
    (root / name).write_text(text)
    record = json.loads((root / RECORD_NAME).read_text())
    record["files"][name] = compute_digest(text.encode())
    (root / RECORD_NAME).write_text(json.dumps(record))


@pytest.fixture(scope="module")
def new_project(tmp_path_factory):
    root = tmp_path_factory.mktemp("new")
    create_project(root)
    return root


def test_app_of_release_0_1_gets_everything_and_keeps_the_edits(tmp_path, new_project, monkeypatch):
    shutil.copytree(RELEASE_0_1_APP, tmp_path, dirs_exist_ok=True)
    (tmp_path / "functions/venv/lib/python3.11").mkdir(parents=True)
    (tmp_path / "functions/dibs/checks/__init__.py").write_text("# patched")
    (tmp_path / "web/app/.env.production").write_text("VITE_VAPID_KEY=key")
    with (tmp_path / "functions/requirements.txt").open("a") as file:
        file.write("psutil")
    windows_file = tmp_path / "web/app/src/data/useNow.ts"
    windows_file.write_bytes(windows_file.read_bytes().replace(b"\n", b"\r\n"))

    with pytest.raises(ToolingError, match="dibs upgrade"):
        create_project(tmp_path)
    monkeypatch.setattr(setup, "_ensure_venv", create_linked_venv)
    install_release(Project.find(tmp_path))

    assert read_backups(tmp_path) == {"functions/dibs/checks/__init__.py": "# patched"}
    assert read_files(tmp_path, "functions/dibs") == read_files(new_project, "functions/dibs")
    assert not (tmp_path / "functions/dibs/platform").exists()
    own_file = {Path("web/app/.env.production"): b"VITE_VAPID_KEY=key"}
    assert read_files(tmp_path, "web") == read_files(new_project, "web") | own_file
    assert list(tmp_path.glob(".dibs/previous-*/venv/lib/python3.11"))
    requirements = (new_project / "functions/requirements.txt").read_text()
    assert (tmp_path / "functions/requirements.txt").read_text() == f"psutil\n{requirements}"

    rules, expected_rules = ((root / "firestore.rules").read_text() for root in (tmp_path, CHECKOUT))
    assert rules.partition("service")[2] == expected_rules.partition("service")[2]
    indexes, expected_indexes = (
        json.loads((root / "firestore.indexes.json").read_text()) for root in (tmp_path, CHECKOUT)
    )
    assert [entry for entry in expected_indexes["indexes"] if entry not in indexes["indexes"]] == []
    ttl_policies = [entry for entry in expected_indexes["fieldOverrides"] if entry.get("ttl")]
    assert [entry for entry in ttl_policies if entry not in indexes["fieldOverrides"]] == []
    config, expected_config = (Project.find(root).config for root in (tmp_path, CHECKOUT))
    assert config["functions"][0]["runtime"] == expected_config["functions"][0]["runtime"]
    assert config["hosting"]["headers"] == expected_config["hosting"]["headers"]
    assert config["hosting"]["rewrites"][-1]["source"] == "**"
    assert "/api/listRevisions" in [rewrite["source"] for rewrite in config["hosting"]["rewrites"]]


def test_app_with_a_conflicting_edit_is_replaced_only_on_request(tmp_path, new_project, capsys):
    shutil.copytree(new_project, tmp_path, dirs_exist_ok=True)
    create_linked_venv(tmp_path / "functions")
    for name in ("web/app/index.html", "web/app/tsconfig.json", "web/client/src/index.ts"):
        write_older_version(tmp_path, name, "older")
    edits = {"web/app/index.html": "older, edited", "web/eslint.config.js": "current, edited"}
    for name, text in edits.items():
        (tmp_path / name).write_text(text)
    edited_app = read_files(tmp_path, "web/app")

    install_release(Project.find(tmp_path))
    assert "changes:\n  web/app/index.html\nTo back" in capsys.readouterr().out
    assert read_files(tmp_path, "web/app") == edited_app
    assert read_files(tmp_path, "web/client") == read_files(new_project, "web/client")

    install_release(Project.find(tmp_path), replaces_app=True)
    assert read_files(tmp_path, "web/app") == read_files(new_project, "web/app")
    assert read_backups(tmp_path)["web/app/index.html"] == "older, edited"
    assert (tmp_path / "web/eslint.config.js").read_text() == "current, edited"


def test_project_with_only_node_functions_gets_a_python_codebase(tmp_path, monkeypatch):
    monkeypatch.setattr(setup, "_ensure_venv", create_linked_venv)
    (tmp_path / "firebase.json").write_text('{"functions": {"source": "functions"} // Node\n}')
    install_release(Project.find(tmp_path))
    installed_files = read_files(tmp_path, "dibs-functions/dibs")
    assert Path("dibs-functions/dibs/locks/feature.py") in installed_files
    assert {"cli", "emulator", "sync", "testing"}.isdisjoint(path.parts[2] for path in installed_files)
    project = Project.find(tmp_path)
    assert [entry["source"] for entry in project.get_section("functions")] == ["functions", "dibs-functions"]
    assert list(project.get_python_codebases()) == [tmp_path / "dibs-functions"]


def test_older_command_does_not_downgrade_a_project(tmp_path):
    (tmp_path / "firebase.json").write_text("{}")
    (tmp_path / RECORD_NAME).write_text('{"version": "10.0.0"}')
    with pytest.raises(ToolingError, match=r"has Dibs 10\.0\.0"):
        install_release(Project.find(tmp_path))
    assert not (tmp_path / "dibs-functions").exists()


def test_requirements_are_never_doubled_and_a_conflict_is_commented_out():
    text = "Firebase_Functions ~= 0.1.0  # old\npydantic>=2\n-e ../shared\n./vendor/dibs_firebase-0.1.0.whl"
    file = TextFile(Path("requirements.txt"), text, text)
    (message,) = merge_requirements(file, ["firebase-functions~=0.6.0", "pydantic~=2.14"])
    assert "Dibs needs firebase-functions~=0.6.0" in message
    file.text += "stripe\n"
    assert merge_requirements(file, ["firebase-functions~=0.7.0"]) == []
    active_lines = [line for line in file.text.splitlines() if not line.startswith("#")]
    assert active_lines == ["pydantic>=2", "-e ../shared", "firebase-functions~=0.7.0", "stripe"]
