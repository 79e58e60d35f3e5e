"""Adds the Hosting rewrites that route the client's calls. Hosting applies the first rewrite that matches."""

import glob
import re
from typing import Any

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.sync import json_editor
from dibs.sync.json_editor import JsonPath
from dibs.sync.plan import Plan

type Rewrite = dict[str, Any]


def merge_rewrites(file: TextFile, plan: Plan) -> bool:
    """Update the text of firebase.json. Returns False if it has no one site that evidently calls Dibs."""
    hosting = file.parse_json().get("hosting", [])
    sites: dict[JsonPath, dict[str, Any]] = (
        {("hosting", index): site for index, site in enumerate(hosting)}
        if isinstance(hosting, list)
        else {("hosting",): hosting}
    )
    dibs_names = {*plan["dibs_functions"], *plan["operations"]}
    if len(sites) > 1:
        sites = {
            path: site
            for path, site in sites.items()
            if dibs_names.intersection(map(_get_function_name, site.get("rewrites", [])))
        }
    for path, site in sites.items():
        _merge_site(file, (*path, "rewrites"), site.get("rewrites", []), plan)
    return bool(sites)


def _merge_site(file: TextFile, path: JsonPath, rewrites: list[Rewrite], plan: Plan) -> None:
    dispatcher = plan["dispatcher"]
    base_url = f"/{dispatcher or 'api'}"
    deployed_names = {*plan["dibs_functions"], *plan["host_functions"]}
    for index, rewrite in reversed(list(enumerate(rewrites))):
        name = _get_function_name(rewrite)
        if name in plan["operations"] and name not in deployed_names:  # now served by the dispatcher
            json_editor.remove_element(file, path, index)
            del rewrites[index]

    for name in [*plan["operations"], *plan["save_callables"]]:
        url = f"{base_url}/{name}"
        target = dispatcher if dispatcher and name in plan["operations"] else name
        index = next((i for i, rewrite in enumerate(rewrites) if _matches_url(rewrite, url)), len(rewrites))
        current_rewrite = rewrites[index] if index < len(rewrites) else {}
        if _get_function_name(current_rewrite) in {target, name}:
            continue
        if current_rewrite.get("source") == url:
            raise ToolingError(
                f"firebase.json already rewrites {url}, which Dibs needs. "
                "Rename yours, or give Dibs another URL with `dispatcher` or `suffix`."
            )
        # One glob is enough, unless it would take URLs from a server or a later rewrite of the host app.
        can_use_glob = target == dispatcher and not any(
            "function" in rewrite or "run" in rewrite or rewrite.get("source", "").startswith(f"{base_url}/")
            for rewrite in rewrites[index:]
        )
        rewrite = {"source": f"{base_url}/**" if can_use_glob else url, "function": {"functionId": target}}
        json_editor.insert_element(file, path, rewrite, index)
        rewrites.insert(index, rewrite)


def _get_function_name(rewrite: Rewrite) -> str | None:
    function = rewrite.get("function")
    return function.get("functionId") if isinstance(function, dict) else function


def _matches_url(rewrite: Rewrite, url: str) -> bool:
    """True also for a pattern that this cannot evaluate, so that Dibs's rewrite is placed before it."""
    pattern: str | None = rewrite.get("source") or rewrite.get("glob")
    if not pattern or re.search("[({]", pattern):
        return True
    expression = glob.translate(pattern.removeprefix("!").removeprefix("/"), recursive=True, seps="/")
    return bool(re.match(expression, url.removeprefix("/"))) != pattern.startswith("!")
