"""Upgrades the web/ directory that `dibs init` wrote."""

import json
from pathlib import Path

from dibs.cli.install.client import PACKAGE_NAME
from dibs.cli.install.installed_files import InstalledFiles, compute_digest
from dibs.cli.install.release import Files, select_files
from dibs.emulator.config_files import TextFile
from dibs.emulator.steps import run_step
from dibs.sync import json_editor

_LOCK_FILE = Path("web/package-lock.json")
_PACKAGE_FILES = tuple(Path(f"web/{prefix}package.json") for prefix in ("", "app/", "client/"))
_HEADERS_KEY = "firebase.json#headers"


def has_dibs_app(root: Path) -> bool:
    path = root / "web/client/package.json"
    return path.is_file() and TextFile.read(path).parse_json().get("name") == PACKAGE_NAME


def record_headers(installed: InstalledFiles, template: Files) -> None:
    installed.digests[_HEADERS_KEY] = _compute_json_digest(_get_template_headers(template))


def upgrade_app(installed: InstalledFiles, template: Files, *, replaces_edits: bool) -> list[Path]:
    """Upgrade the client, and the app too unless it has conflicts, which are returned.

    The app is upgraded as a whole or not at all, because a mix of two releases' files would not build.
    """
    new_files = select_files(template, "web")
    paths = (installed.list_recorded_paths("web") | new_files.keys()) - {_LOCK_FILE}
    client_paths = {path for path in paths if path.is_relative_to("web/client")}
    conflicts = [] if replaces_edits else installed.list_conflicts(paths - client_paths, new_files)
    installed.update_files(client_paths if conflicts else paths, new_files)
    if conflicts or any(map(installed.is_edited, _PACKAGE_FILES)):
        command = ("npm", "install", "--package-lock-only", "--no-audit", "--no-fund")
        run_step(f"Updating {_LOCK_FILE}", *command, cwd=installed.root / "web")
    else:
        installed.update_files([_LOCK_FILE], new_files)
    if not conflicts:
        _upgrade_headers(installed, template)
    return conflicts


def _upgrade_headers(installed: InstalledFiles, template: Files) -> None:
    """The content security policy and the cache lifetimes belong to the app. Edited ones are kept."""
    file = TextFile.read(installed.root / "firebase.json")
    site = file.parse_json().get("hosting")
    digest = _compute_json_digest(site.get("headers") if isinstance(site, dict) else None)
    new_headers = _get_template_headers(template)
    if digest == installed.digests.get(_HEADERS_KEY) != _compute_json_digest(new_headers):
        json_editor.set_value(file, ("hosting", "headers"), new_headers)
        file.write_changes()
        record_headers(installed, template)


def _get_template_headers(template: Files) -> object:
    return json.loads(template[Path("firebase.json")])["hosting"]["headers"]


def _compute_json_digest(value: object) -> str:
    return compute_digest(json.dumps(value, sort_keys=True).encode())
