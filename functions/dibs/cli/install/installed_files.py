"""Tracks the files that Dibs wrote into a project, so that an upgrade can tell which ones were edited."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from dibs import __version__
from dibs.cli.install.release import Files
from dibs.emulator.config_files import TextFile

RECORD_NAME = ".dibs-files.json"
# Release 0.1 kept no record. This is the one that its `dibs init` would have written.
_RELEASE_0_1_RECORD = Path(__file__).with_name("release_0_1.json")
_RELEASE_0_1_MARKERS = ("functions/dibs/__init__.py", "web/client/src/generated.ts")


def compute_digest(content: bytes) -> str:
    """Ignores CRLF, which git may add on checkout."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


class InstalledFiles:
    """All paths are relative to `root`. A file is deleted or replaced only if it matches its digest."""

    def __init__(self, root: Path, version: str, digests: dict[str, str]) -> None:
        self.root = root
        self.version = version
        self.digests = digests
        self.backup_directory = root / "dibs-backup" / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        self.backed_up_paths: list[Path] = []

    @classmethod
    def load(cls, root: Path) -> InstalledFiles:
        file = TextFile.read(root / RECORD_NAME)
        if not file.text and any((root / name).is_file() for name in _RELEASE_0_1_MARKERS):
            file = TextFile.read(_RELEASE_0_1_RECORD)
        record = file.parse_json() if file.text else {}
        return cls(root, record.get("version", "0.1.0"), record.get("files", {}))

    def save_record(self) -> None:
        # A key with a fragment, such as firebase.json#headers, is a part of a file.
        digests = {
            name: digest
            for name, digest in sorted(self.digests.items())
            if (self.root / name.partition("#")[0]).exists()
        }
        file = TextFile.read(self.root / RECORD_NAME)
        file.text = json.dumps({"version": __version__, "files": digests}, indent=2) + "\n"
        file.write_changes()

    def list_recorded_paths(self, directory: Path | str) -> set[Path]:
        return {path for path in map(Path, self.digests) if path.is_relative_to(directory)}

    def record_file(self, path: Path, content: bytes) -> None:
        self.digests[str(path)] = compute_digest(content)

    def is_edited(self, path: Path) -> bool:
        """True also for an existing file that Dibs did not write."""
        return self._read_digest(path) not in {None, self.digests.get(str(path))}

    def list_conflicts(self, paths: Iterable[Path], new_files: Files) -> list[Path]:
        """The edited files among `paths` that the release changes or removes."""
        return [path for path in sorted(paths) if self.is_edited(path) and self._is_outdated(path, new_files)]

    def update_files(self, paths: Iterable[Path], new_files: Files) -> None:
        """Give each of `paths` its content in `new_files`, or remove it if it has none.

        An edited file is kept if the release did not change it, and is otherwise backed up first.
        """
        # Removals come first, because a new directory may have the name of an old file.
        for path in sorted(paths, key=lambda path: (path in new_files, path)):
            if self._is_outdated(path, new_files):
                self.remove_file(path)
            if path in new_files:
                if not (self.root / path).exists():
                    (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                    (self.root / path).write_bytes(new_files[path])
                self.record_file(path, new_files[path])

    def remove_file(self, path: Path) -> None:
        if self.is_edited(path):
            (self.backup_directory / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.root / path, self.backup_directory / path)
            self.backed_up_paths.append(path)
        (self.root / path).unlink(missing_ok=True)
        self.digests.pop(str(path), None)
        for parent in path.parents[:-1]:
            directory = self.root / parent
            if directory.is_dir() and all(child.name == "__pycache__" for child in directory.iterdir()):
                shutil.rmtree(directory)

    def _is_outdated(self, path: Path, new_files: Files) -> bool:
        if path not in new_files:
            return True
        return compute_digest(new_files[path]) not in {self.digests.get(str(path)), self._read_digest(path)}

    def _read_digest(self, path: Path) -> str | None:
        return compute_digest((self.root / path).read_bytes()) if (self.root / path).is_file() else None
