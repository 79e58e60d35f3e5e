"""A script for the functions' own Python, in their directory: `inspect_main.py VERSION OUTPUT_FILE`.

It imports main.py and writes `{"plan": ...}` or `{"error": ...}`. A file, because main.py may print.
"""

import importlib
import json
import sys
import traceback
from pathlib import Path


def inspect_main(expected_version: str) -> dict[str, object]:
    sys.path.insert(0, str(Path.cwd()))
    try:
        import dibs
    except ModuleNotFoundError:
        return {"plan": None}
    if (version := getattr(dibs, "__version__", "0.1.0")) != expected_version:
        return {
            "error": f"The project has Dibs {version}, but this command is {expected_version}. "
            "Run `dibs upgrade`, or use the matching command."
        }
    # A project's copy of the library has no `sync` package.
    dibs.__path__.append(str(Path(__file__).parents[1]))
    try:
        main_globals = vars(importlib.import_module("main"))
        from dibs.sync.derivation import derive_plan

        plan = derive_plan(main_globals)
        if plan and plan["save_callables"]:
            _require_default_app(plan["save_callables"][0])
    except Exception as error:  # noqa: BLE001 - main.py can raise anything
        return {"error": _describe_error(error)}
    return {"plan": plan}


def _require_default_app(callable_name: str) -> None:
    """The Functions SDK verifies a token with the default app, before any of Dibs's code runs."""
    import firebase_admin

    try:
        firebase_admin.get_app()
    except ValueError:
        raise ValueError(
            f"{callable_name} would reject every caller. Call firebase_admin.initialize_app() on import."
        ) from None


def _describe_error(error: Exception) -> str:
    """The error, at the innermost line of the project's own code."""
    location = "main.py"
    for frame in traceback.extract_tb(error.__traceback__):
        if (path := Path(frame.filename)).is_relative_to(Path.cwd()):
            name = path.relative_to(Path.cwd())
            location = location if name.parts[0] in {"dibs", "venv"} else f"{name}:{frame.lineno}"
    hint = " (`dibs setup` installs requirements.txt)" if isinstance(error, ModuleNotFoundError) else ""
    return f"{location}: {type(error).__name__}: {error}{hint}"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(inspect_main(sys.argv[1])), encoding="utf-8")
