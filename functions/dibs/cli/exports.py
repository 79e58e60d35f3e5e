"""Persists the emulators' documents and accounts between runs of `dibs dev`.

The Firebase CLI's --export-on-exit also exports a suite that was stopped during start-up, which replaces the
data with an empty export. Its --import silently skips a damaged export. This module does neither.
The CLI also exports only the default database, so each named one is exported here, inside its directory.
"""

import json
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from dibs.emulator.errors import ToolingError
from dibs.emulator.project import DEFAULT_DATABASE
from dibs.emulator.sources import hash_files
from dibs.emulator.suite import Suite
from dibs.emulator.transport import send_request

_METADATA_FILE = "firebase-export-metadata.json"
_CHECKSUM_FILE = "firestore-checksum"
_AUTH_FILES = ("auth_export/accounts.json", "auth_export/config.json")
_FIRESTORE_METADATA_FILE = "firestore_export/firestore_export.overall_export_metadata"
_NAMED_DATABASES_DIRECTORY = "firestore_export/databases"
# Firestore's binary metadata files contain the relative paths of further metadata files and of the documents.
_FILE_REFERENCE_PATTERN = re.compile(rb"all_namespaces/[\w/]+\.export_metadata|output-\d+")


class ExportStore:
    """Exports are the subdirectories of `directory` with an integer name, and the highest is current.

    Only an export that this object loaded or wrote is ever deleted, so backup copies are safe.
    """

    def __init__(self, directory: Path, databases: Iterable[str] = ()) -> None:
        self.directory = directory
        self.current_export = self._find_latest_export()
        if self.current_export and (problem := _find_damage(self.current_export)):
            raise ToolingError(
                f"The saved data in {self.current_export} is damaged: {problem}. Nothing was changed. "
                "Restore that directory from a copy, or move it elsewhere to start without it."
            )
        # A database that firebase.json no longer lists keeps its data too.
        self._named_databases = {*databases, *self._list_saved_databases()} - {DEFAULT_DATABASE}

    def import_named_databases(self, suite: Suite) -> None:
        for database, path in self._list_saved_databases().items():
            metadata_file = path / f"{database}.overall_export_metadata"
            _transfer_database(suite, "import", database, export_directory=str(metadata_file))

    def save_export(self, hub_url: str, suite: Suite) -> None:
        partial_export = self.directory / "partial"
        partial_export.mkdir(parents=True, exist_ok=True)
        response = send_request("POST", f"{hub_url}/_admin/export", json={"path": str(partial_export)})
        problem = (
            _find_damage(partial_export) if response.ok else f"HTTP {response.status_code} {response.text}"
        )
        if problem:
            raise ToolingError(f"The emulators' data could not be saved: {problem}")
        for database in self._named_databases:
            directory = partial_export / _NAMED_DATABASES_DIRECTORY
            directory.mkdir(exist_ok=True)
            _transfer_database(
                suite, "export", database, export_directory=str(directory), export_name=database
            )
        (partial_export / _CHECKSUM_FILE).write_text(_hash_firestore_files(partial_export))
        for path in partial_export.rglob("*"):
            _flush_to_disk(path)
        latest_export = self._find_latest_export()
        new_export = self.directory / str(int(latest_export.name) + 1 if latest_export else 1)
        partial_export.rename(new_export)
        _flush_to_disk(self.directory)
        if self.current_export and self.current_export != new_export:
            shutil.rmtree(self.current_export, ignore_errors=True)
        self.current_export = new_export

    def _list_saved_databases(self) -> dict[str, Path]:
        paths = self.current_export.glob(f"{_NAMED_DATABASES_DIRECTORY}/*/") if self.current_export else ()
        return {path.name: path for path in paths}

    def _find_latest_export(self) -> Path | None:
        exports = [path for path in self.directory.glob("*") if re.fullmatch(r"[0-9]+", path.name)]
        return max(exports, key=lambda path: int(path.name), default=None)


def _transfer_database(suite: Suite, action: str, database: str, **options: str) -> None:
    project = f"projects/{suite.project}"
    body = {"database": f"{project}/databases/{database}", **options}
    response = suite.send_request("POST", "firestore", f"/emulator/v1/{project}:{action}", json=body)
    if not response.ok:
        raise ToolingError(f"The {action} of the database {database} failed: {response.text}")


def _find_damage(export: Path) -> str | None:
    """Describe the first missing or corrupt file of `export`. An export need not have a checksum file."""
    for name in (_METADATA_FILE, *_AUTH_FILES):
        try:
            content = json.loads((export / name).read_bytes())
        except OSError, ValueError:
            return f"{name} is missing or is not valid JSON"
        if name == _METADATA_FILE and not (
            isinstance(content, dict) and {"auth", "firestore"} <= content.keys()
        ):
            return f"{name} does not list both auth and firestore"
    if path := _find_missing_file(export / _FIRESTORE_METADATA_FILE):
        return f"{path.relative_to(export)} is missing or empty"
    checksum_file = export / _CHECKSUM_FILE
    if checksum_file.exists() and checksum_file.read_bytes() != _hash_firestore_files(export).encode():
        return f"the files in firestore_export do not match {_CHECKSUM_FILE}"
    return None


def _find_missing_file(path: Path) -> Path | None:
    """Return `path`, or a file that it references directly or indirectly, if that is missing or empty."""
    if not path.is_file() or not path.stat().st_size:
        return path
    names = _FILE_REFERENCE_PATTERN.findall(path.read_bytes()) if path.name.endswith("_metadata") else []
    return next(filter(None, (_find_missing_file(path.parent / name.decode()) for name in names)), None)


def _list_firestore_files(export: Path) -> list[Path]:
    # File managers add hidden files, such as .DS_Store.
    return sorted(path for path in export.glob("firestore_export/**/[!.]*") if path.is_file())


def _hash_firestore_files(export: Path) -> str:
    return hash_files(_list_firestore_files(export))


def _flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
