"""Loads the security rules of named databases. The Firebase CLI loads rules only for the default one."""

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import DEFAULT_DATABASE, Project
from dibs.emulator.suite import Suite


class RulesLoader:
    def __init__(self, project: Project, suite: Suite) -> None:
        self._suite = suite
        self._paths = {
            database: project.root / entry["rules"]
            for database, entry in project.get_databases().items()
            if database != DEFAULT_DATABASE and "rules" in entry and "firestore" in suite.hosts
        }
        self._loaded_texts: dict[str, str] = {}

    def load_changed_rules(self) -> None:
        """Send each file that changed since the last call. An invalid version raises ToolingError once."""
        for database, path in self._paths.items():
            text = TextFile.read(path).text
            if text == self._loaded_texts.get(database):
                continue
            self._loaded_texts[database] = text
            response = self._suite.send_request(
                "PUT",
                "firestore",
                f"/emulator/v1/projects/{self._suite.project}/databases/{database}:securityRules",
                json={"rules": {"files": [{"name": path.name, "content": text}]}},
            )
            if not response.ok:
                cause = response.json()["error"]["message"] if text else "The file is missing or empty."
                raise ToolingError(f"{path} was not loaded for the database {database}. {cause}")
