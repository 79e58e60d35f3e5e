"""Detecting and installing the prerequisites."""

import hashlib
import json
import shutil
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from dibs.emulator.errors import ToolingError
from dibs.emulator.java import download_temurin, find_java
from dibs.emulator.project import Project


def write_script(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def write_java_stub(home, version):
    return write_script(home / "bin/java", f"echo 'openjdk version \"{version}\"' >&2")


@pytest.fixture
def publish_release(tmp_path):
    """Publishes a Java release on loopback, in the shape of Adoptium's API."""
    site_directory = tmp_path / "site_directory"
    write_java_stub(site_directory / "jdk-25-jre", "25.0.3")
    archive = Path(shutil.make_archive(site_directory / "jre", "gztar", site_directory, "jdk-25-jre"))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site_directory)) as server:
        threading.Thread(target=server.serve_forever).start()
        base_url = f"http://127.0.0.1:{server.server_port}"

        def publish_release(checksum=None):
            checksum = checksum or hashlib.sha256(archive.read_bytes()).hexdigest()
            package = {"link": f"{base_url}/{archive.name}", "checksum": checksum}
            (site_directory / "latest").write_text(json.dumps([{"binary": {"package": package}}]))
            return f"{base_url}/latest"

        yield publish_release
        server.shutdown()


def test_downloaded_java_is_preferred_to_an_unsupported_version(tmp_path, publish_release, monkeypatch):
    write_java_stub(tmp_path / "old", "1.8.0_402")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "old"))
    monkeypatch.setenv("PATH", str(write_java_stub(tmp_path / "older", "21.0.9").parent))
    download_temurin(tmp_path / "cache/java/temurin", publish_release())
    assert find_java(tmp_path / "cache") == tmp_path / "cache/java/temurin/jdk-25-jre/bin/java"


def test_download_with_the_wrong_checksum_is_not_unpacked(tmp_path, publish_release):
    with pytest.raises(ToolingError, match="does not match its checksum"):
        download_temurin(tmp_path / "java", publish_release(checksum="0" * 64))
    assert not (tmp_path / "java").exists()


def test_doctor_passes_a_machine_that_can_run_dibs(sample, run_module):
    result = run_module("dibs.cli", "doctor", cwd=sample)
    assert result.returncode == 0, result.stdout
    assert "matches the deployed runtime, python315" in result.stdout


@pytest.mark.parametrize(
    ("node_version", "message"), [(None, "Node was not found"), ("v24.20.0", "Node 24 is too old")]
)
def test_doctor_reports_missing_prerequisites_with_instructions(
    sample, tmp_path, run_module, node_version, message
):
    if node_version:
        write_script(tmp_path / "bin/node", f"echo {node_version}")
    port = Project.find(sample).get_ports()["auth"]
    variables = {
        "PATH": str(tmp_path / "bin"),
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    with socket.create_server(("127.0.0.1", port)):
        result = run_module("dibs.cli", "doctor", cwd=sample, **variables)
    assert result.returncode == 1
    assert f"{message}. Install Node 26 or later" in result.stdout
    assert "gcloud components install cloud-firestore-emulator" in result.stdout
    assert f"Port {port} (auth) is in use" in result.stdout
    assert not (tmp_path / "cache").exists()
