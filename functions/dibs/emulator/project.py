"""A Firebase project directory, as its firebase.json describes it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ProjectNotFoundError, ToolingError
from dibs.emulator.ports import DEFAULT_PORTS

DEFAULT_DATABASE = "(default)"

# The firebase.json section that an emulator requires. Auth and Firestore always run.
_REQUIRED_SECTIONS = {"functions": "functions", "pubsub": "functions", "hosting": "hosting"}


@dataclass(frozen=True)
class Project:
    root: Path
    config: dict[str, Any]

    @classmethod
    def find(cls, start_directory: Path | str) -> Self:
        """Load the firebase.json of `start_directory` or of its nearest ancestor that has one."""
        directory = Path(start_directory).resolve()
        if not directory.is_dir():
            raise ToolingError(f"{directory} is not a directory.")
        for root in (directory, *directory.parents):
            path = root / "firebase.json"
            if path.is_file():
                return cls(root, TextFile.read(path).parse_json())
        raise ProjectNotFoundError(
            f"No firebase.json in {directory} or its ancestors. `dibs init DIR` creates a project."
        )

    @property
    def state_directory(self) -> Path:
        """Holds the emulators' exports, log and clock file, and the build digests. Created on first use."""
        directory = self.root / ".dibs"
        if not directory.exists():
            directory.mkdir(exist_ok=True)
            (directory / ".gitignore").write_text("*\n")
        return directory

    @property
    def clock_file(self) -> Path:
        """The clock file of `dibs dev`. Temporary emulators have their own."""
        return self.state_directory / "clock-offset"

    def get_section(self, name: str) -> list[dict[str, Any]]:
        """Return a section of firebase.json as a list. The file may have one object or a list of objects."""
        value = self.config.get(name, [])
        return value if isinstance(value, list) else [value]

    def get_databases(self) -> dict[str, dict[str, Any]]:
        """Return the `firestore` entries by database ID. An entry for a deploy target has no ID."""
        entries = (entry for entry in self.get_section("firestore") if "target" not in entry)
        return {entry.get("database", DEFAULT_DATABASE): entry for entry in entries}

    def get_python_codebases(self) -> dict[Path, dict[str, Any]]:
        """Return the `functions` entries that the Firebase CLI detects as Python, by source directory."""
        codebases = {
            self.root / entry.get("source", "functions"): entry for entry in self.get_section("functions")
        }
        return {path: entry for path, entry in codebases.items() if (path / "requirements.txt").is_file()}

    def list_emulators(self) -> list[str]:
        return [
            name
            for name in DEFAULT_PORTS
            if name not in _REQUIRED_SECTIONS or self.get_section(_REQUIRED_SECTIONS[name])
        ]

    def get_ports(self) -> dict[str, int]:
        """Return the configured port of each of the project's emulators."""
        return {name: self._get_port(name) for name in self.list_emulators()}

    def _get_port(self, emulator: str) -> int:
        port = self.config.get("emulators", {}).get(emulator, {}).get("port", DEFAULT_PORTS[emulator])
        if not str(port).isdecimal() or not 0 < int(port) < 65536:
            raise ToolingError(
                f"emulators.{emulator}.port in firebase.json must be 1 to 65535, not {port!r}."
            )
        return int(port)
