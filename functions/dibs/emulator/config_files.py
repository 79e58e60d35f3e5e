"""Reading a project's configuration files, and rewriting them with their own line ends and BOM."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from dibs.emulator.errors import ToolingError

_BOM = "\ufeff"
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\n]*|/\*.*?\*/)', re.DOTALL)


@dataclass
class TextFile:
    """A UTF-8 file, which may not exist yet. `text` has LF line ends and no BOM, and may be reassigned."""

    path: Path
    text: str
    original_text: str
    newline: str = "\n"
    bom: str = ""

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            content = path.read_bytes().decode() if path.exists() else ""
        except UnicodeDecodeError as error:
            raise ToolingError(f"{path} is not UTF-8 (at byte {error.start}). Save it as UTF-8.") from None
        text = re.sub("\r\n?", "\n", content.removeprefix(_BOM))
        newline = "\r\n" if "\r\n" in content else "\n"
        return cls(path, text, text, newline, _BOM if content.startswith(_BOM) else "")

    @property
    def is_changed(self) -> bool:
        return self.text != self.original_text

    def write_changes(self) -> None:
        if self.is_changed:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(self.bom + self.text, encoding="utf-8", newline=self.newline)

    def parse_json(self) -> dict[str, Any]:
        """The JSON object in `text`. As in the Firebase CLI, it may contain comments."""
        try:
            value = json.loads(mask_json_comments(self.text))
        except ValueError as error:
            raise ToolingError(f"{self.path} is not valid JSON: {error}") from None
        if not isinstance(value, dict):
            raise ToolingError(f"{self.path} must contain a JSON object.")
        return value


def mask_json_comments(text: str) -> str:
    """Replace each comment with spaces, so that offsets and line numbers do not change."""
    return _STRING_OR_COMMENT.sub(lambda match: re.sub(".", " ", match[0]) if match[1] else match[0], text)
