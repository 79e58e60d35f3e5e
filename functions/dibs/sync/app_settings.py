"""Keeps the build settings of Dibs's own web app equal to `dibs.Settings`."""

import re

from dibs.emulator.config_files import TextFile
from dibs.emulator.project import DEFAULT_DATABASE
from dibs.sync.plan import Plan

APP_SETTINGS_PATH = "web/app/.env"


def merge_app_settings(file: TextFile, plan: Plan) -> None:
    """Sets each variable whose value is not the default, removes the others, and keeps all other lines."""
    values = {
        "VITE_COLLECTION_PREFIX": plan["collection_prefix"],
        "VITE_DATABASE": "" if plan["database"] == DEFAULT_DATABASE else plan["database"],
    }
    for name, value in values.items():
        line = f"{name}={value}\n" if value else ""
        file.text, match_count = re.subn(rf"(?m)^[ \t]*{name}[ \t]*=.*\n?", line, file.text)
        if line and not match_count:
            file.text += ("\n" if file.text and not file.text.endswith("\n") else "") + line
