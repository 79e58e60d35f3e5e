"""The tools that all projects on a machine share: the locked Firebase CLI, Java and the Java emulators."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

from dibs.emulator.errors import ToolingError
from dibs.emulator.java import ensure_java
from dibs.emulator.steps import lock_directory, run_step

MIN_NODE_VERSION = 26
NODE_INSTRUCTIONS = f"Install Node {MIN_NODE_VERSION} or later, with npm, from https://nodejs.org."
# preload.cjs patches the internals of the version that this package locks.
_CLI_PACKAGE_DIRECTORY = Path(__file__).with_name("firebase-cli")


@dataclass(frozen=True)
class Toolchain:
    firebase_lib: Path
    environment: dict[str, str]


def get_cache_directory() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "dibs")


def get_node_version() -> int | None:
    """Return the major version of the `node` on PATH."""
    if not shutil.which("node"):
        return None
    version = subprocess.run(["node", "--version"], capture_output=True, text=True, check=False).stdout
    return int(version.removeprefix("v").partition(".")[0]) if version else None


def get_firebase_cli_version() -> str:
    package = json.loads((_CLI_PACKAGE_DIRECTORY / "package.json").read_bytes())
    return str(package["dependencies"]["firebase-tools"])


def get_firebase_cli_directory() -> Path:
    """Return the installation directory, whose name changes whenever the lock file does."""
    digest = hashlib.sha256((_CLI_PACKAGE_DIRECTORY / "package-lock.json").read_bytes()).hexdigest()
    return get_cache_directory() / f"firebase-tools-{get_firebase_cli_version()}-{digest[:8]}"


def find_gcloud_emulators() -> dict[str, Path]:
    """Return the Java emulators that the Google Cloud CLI has installed. Using them avoids a download."""
    gcloud = shutil.which("gcloud")
    if not gcloud:
        return {}
    components = Path(gcloud).resolve().parents[1] / "platform"
    paths = {
        "firestore": components / "cloud-firestore-emulator/cloud-firestore-emulator.jar",
        "pubsub": components / "pubsub-emulator/bin/cloud-pubsub-emulator",
    }
    return {name: path for name, path in paths.items() if path.is_file()}


def ensure_toolchain() -> Toolchain:
    if (get_node_version() or 0) < MIN_NODE_VERSION:
        raise ToolingError(NODE_INSTRUCTIONS)
    cache_directory = get_cache_directory()
    with lock_directory(cache_directory):
        cli_directory = _ensure_firebase_cli()
        java = ensure_java(cache_directory)
        environment = {
            "JAVA_HOME": str(java.parents[1]),
            "PATH": os.pathsep.join([str(java.parent), os.environ["PATH"]]),
        }
        for name, path in find_gcloud_emulators().items():
            variable = f"{name.upper()}_EMULATOR_BINARY_PATH"
            environment[variable] = os.environ.get(variable) or str(_write_wrapper(path, cache_directory))
    return Toolchain(cli_directory / "node_modules/firebase-tools/lib", environment)


def _ensure_firebase_cli() -> Path:
    directory = get_firebase_cli_directory()
    if not directory.exists():
        # Renamed on completion, so that an interrupted installation is never used.
        partial_directory = directory.with_name("firebase-tools-partial")
        shutil.rmtree(partial_directory, ignore_errors=True)
        shutil.copytree(_CLI_PACKAGE_DIRECTORY, partial_directory)
        # The install scripts only compile optional native modules.
        command = ("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        run_step(f"Installing firebase-tools {get_firebase_cli_version()}", *command, cwd=partial_directory)
        partial_directory.rename(directory)
    return directory


def _write_wrapper(emulator: Path, cache_directory: Path) -> Path:
    """Write a jar or script to `cache_directory` that starts the Google Cloud CLI's `emulator`.

    The Firebase CLI runs chmod on the path that it is given, which fails on a system-wide installation. It
    also runs Firestore with `java -jar`, and the Google Cloud CLI's jar declares no main class.
    """
    partial_path = cache_directory / "wrapper-partial"
    if emulator.suffix == ".jar":
        class_path = f"Class-Path: {emulator.as_uri()}"
        manifest = [
            "Manifest-Version: 1.0",
            "Main-Class: com.google.cloud.datastore.emulator.firestore.CloudFirestore",
            # A manifest line is at most 72 bytes. A continuation line starts with a space.
            "\n ".join(class_path[start : start + 70] for start in range(0, len(class_path), 70)),
        ]
        with zipfile.ZipFile(partial_path, "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", "\n".join(manifest) + "\n")
    else:
        partial_path.write_text(f'#!/bin/sh\nexec {shlex.quote(str(emulator))} "$@"\n')
    partial_path.chmod(0o755)
    return partial_path.replace(cache_directory / emulator.name)
