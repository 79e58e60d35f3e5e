"""Finding or installing the Java that the Firestore and Pub/Sub emulators run on."""

import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

lazy import requests

from dibs.emulator.errors import ToolingError
from dibs.emulator.steps import log_progress, run_step

MIN_JAVA_VERSION = 25
TEMURIN_RELEASES_URL = f"https://api.adoptium.net/v3/assets/latest/{MIN_JAVA_VERSION}/hotspot"
SYSTEM_JAVA_PATTERNS = (
    "usr/lib/jvm/*/bin/java",
    "Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java",
    "opt/homebrew/opt/openjdk*/bin/java",
    "usr/local/opt/openjdk*/bin/java",
)
CACHED_JAVA_PATTERNS = ("conda/lib/jvm/bin/java", "temurin/*/bin/java", "temurin/*/Contents/Home/bin/java")


def find_java(cache_directory: Path) -> Path | None:
    """Return a `java` of at least MIN_JAVA_VERSION. The one on PATH is not always the newest."""
    return next(
        (java for java in _list_candidates(cache_directory) if _get_major_version(java) >= MIN_JAVA_VERSION),
        None,
    )


def ensure_java(cache_directory: Path) -> Path:
    if java := find_java(cache_directory):
        return java
    if conda := shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda"):
        options = ["--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]
        package = f"openjdk={MIN_JAVA_VERSION}"
        run_step(
            "Installing Java from conda-forge",
            conda,
            "create",
            *options,
            cache_directory / "java/conda",
            package,
        )
    else:
        download_temurin(cache_directory / "java/temurin")
    if java := find_java(cache_directory):
        return java
    raise ToolingError(
        f"The Java in {cache_directory / 'java'} cannot be executed. Install JDK {MIN_JAVA_VERSION} or later."
    )


def download_temurin(output_directory: Path, releases_url: str = TEMURIN_RELEASES_URL) -> None:
    log_progress(f"Downloading Java {MIN_JAVA_VERSION} (Eclipse Temurin)...")
    build = {
        "image_type": "jre",
        "os": "mac" if platform.system() == "Darwin" else "linux",
        "architecture": "aarch64" if platform.machine() in {"arm64", "aarch64"} else "x64",
    }
    remedy = f"Install JDK {MIN_JAVA_VERSION} or later, or set JAVA_HOME to one."
    try:
        package = requests.get(releases_url, params=build, timeout=30).json()[0]["binary"]["package"]
        archive = requests.get(package["link"], timeout=60).content
    except (requests.RequestException, LookupError) as error:
        raise ToolingError(f"Java could not be downloaded ({error}). {remedy}") from error
    if hashlib.sha256(archive).hexdigest() != package["checksum"]:
        raise ToolingError(f"The Java download does not match its checksum. {remedy}")
    output_directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output_directory.parent) as temporary_directory:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(Path(temporary_directory, "java"), filter="data")
        shutil.rmtree(output_directory, ignore_errors=True)
        Path(temporary_directory, "java").rename(output_directory)


def _list_candidates(cache_directory: Path) -> Iterator[Path]:
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home, "bin/java")
    if on_path := shutil.which("java"):
        yield Path(on_path).resolve()
    for base, patterns in (
        (cache_directory / "java", CACHED_JAVA_PATTERNS),
        (Path("/"), SYSTEM_JAVA_PATTERNS),
    ):
        for pattern in patterns:
            yield from sorted(base.glob(pattern), reverse=True)


def _get_major_version(java: Path) -> int:
    try:
        output = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    except OSError:
        return 0
    version = re.search(r'version "(\d+)', output)
    return int(version[1]) if version else 0
