"""Listing source files without build outputs, and hashing them."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

GENERATED_DIRECTORIES = {
    "__pycache__",
    "node_modules",
    "dist",
    "dist-emulator",
    "playwright-report",
    "test-results",
}
GENERATED_SUFFIXES = (".tsbuildinfo", ".tgz", ".log")


def list_source_files(root: Path) -> Iterator[Path]:
    """Yield the source files under `root` in a deterministic order."""
    for directory, subdirectories, file_names in root.walk():
        subdirectories[:] = sorted(set(subdirectories) - GENERATED_DIRECTORIES)
        paths = (directory / name for name in sorted(file_names) if not name.endswith(GENERATED_SUFFIXES))
        yield from filter(Path.is_file, paths)


def hash_files(paths: Iterable[Path]) -> str:
    """Return the SHA-256 digest of the files' names and contents."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()
