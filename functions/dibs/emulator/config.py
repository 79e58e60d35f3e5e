"""Generates the firebase.json of one emulator run.

Each run has its own directory, so concurrent runs share no file. The Firebase CLI rejects paths outside that
directory, so the project is symlinked into it as PROJECT_LINK.
"""

import copy
from collections.abc import Mapping
from typing import Any

from dibs.emulator.ports import DEFAULT_PORTS, HOST
from dibs.emulator.project import DEFAULT_DATABASE, Project
from dibs.emulator.setup import EMULATOR_BUILD_DIRECTORY, has_web_app

PROJECT_LINK = "project"
# For the default database of a project that has only named ones. The emulator would allow everything in it.
CLOSED_RULES_FILE = "closed.rules"
CLOSED_RULES = "service cloud.firestore { match /{document=**} { allow read, write: if false; } }"
# The CLI always opens these ports too. With their default numbers, concurrent runs would conflict.
AUXILIARY_PORTS = ("hub", "logging", "eventarc", "tasks", "websocket")


def build_emulator_config(project: Project, ports: Mapping[str, int]) -> dict[str, Any]:
    emulators: dict[str, Any] = {
        name: {"host": HOST, "port": port} for name, port in ports.items() if name != "websocket"
    }
    config: dict[str, Any] = {"emulators": {**emulators, "ui": {"enabled": False}}}
    if "firestore" in ports:
        emulators["firestore"]["websocketPort"] = ports["websocket"]
        # `RulesLoader` loads the rules of named databases.
        if rules := project.get_databases().get(DEFAULT_DATABASE, {}).get("rules"):
            config["firestore"] = {"rules": f"{PROJECT_LINK}/{rules}"}
        elif project.get_databases() and DEFAULT_DATABASE not in project.get_databases():
            config["firestore"] = {"rules": CLOSED_RULES_FILE}
    if "functions" in ports:
        config["functions"] = [_build_codebase_config(entry) for entry in project.get_section("functions")]
    if "hosting" in ports:
        config["hosting"] = _build_hosting_config(project, ports)
    return config


def _build_codebase_config(codebase: dict[str, Any]) -> dict[str, Any]:
    return {
        **codebase,
        "source": f"{PROJECT_LINK}/{codebase.get('source', 'functions')}",
        # A change to any file that is not ignored reloads the functions.
        "ignore": [*codebase.get("ignore", []), "venv", "__pycache__"],
    }


def _build_hosting_config(project: Project, ports: Mapping[str, int]) -> dict[str, Any]:
    site = copy.deepcopy(project.get_section("hosting")[0])
    for deploy_key in ("site", "target", "predeploy", "postdeploy"):
        site.pop(deploy_key, None)
    public_directory = EMULATOR_BUILD_DIRECTORY if has_web_app(project) else site.get("public", "public")
    site["public"] = f"{PROJECT_LINK}/{public_directory}"
    # The Hosting emulator would proxy these rewrites to production services.
    remote_targets = {"run"} if "functions" in ports else {"run", "function"}
    site["rewrites"] = [rule for rule in site.get("rewrites", []) if remote_targets.isdisjoint(rule)]
    origins = " ".join(
        f"http://{host}:{ports[name]}"
        for name in DEFAULT_PORTS
        if name in ports
        for host in (HOST, "localhost")
    )
    for rule in site.get("headers", []):
        for header in rule.get("headers", []):
            if header["key"].lower() == "content-security-policy":
                for directive in ("connect-src", "frame-src", "img-src"):
                    header["value"] = header["value"].replace(f"{directive} ", f"{directive} {origins} ")
    return site
