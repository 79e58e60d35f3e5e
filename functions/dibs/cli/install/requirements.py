"""Maintains Dibs's block in a project's requirements.txt."""

import re
from collections.abc import Iterator
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from dibs.cli.install.release import Files
from dibs.emulator.config_files import TextFile

_BEGIN_MARKER = "# BEGIN dibs"
_END_MARKER = "# END dibs"
_BLOCK = re.compile(rf"^{_BEGIN_MARKER}\b.*?^{_END_MARKER}\b[^\n]*\n?", re.DOTALL | re.MULTILINE)
_DIBS_REQUIREMENT = re.compile(r"\s*(?:[^#\s]*/)?dibs[-_]firebase\b")
# The file that `dibs init` of release 0.1 wrote.
_RELEASE_0_1_LINES = (
    "# What the deployed functions need. The package's metadata is read from this file.",
    *(
        "cryptography>=51.0.1",
        "firebase-admin~=7.8",
        "firebase-functions~=0.6.0",
        "functions-framework~=3.10",
    ),
    *("google-cloud-firestore~=2.34", "google-cloud-pubsub~=2.44", "pydantic~=2.14", "tzdata>=2026.6"),
    "typing-extensions~=4.16",
)


def list_requirements(template: Files, *, are_pinned: bool) -> list[str]:
    """The tested versions of all packages, or else the ranges of Dibs's direct dependencies."""
    lines = template[Path("functions/requirements.txt")].decode().splitlines()
    pins = [line for line in lines if not line.startswith("#")]
    if are_pinned:
        return pins
    # `packaging` is pinned as a dependency of a dependency. Dibs uses it only in this command.
    deployed_names = set(map(_get_name, pins)) - {"packaging"}
    return [line for line in requires("dibs-firebase") or () if _get_name(line) in deployed_names]


def render_block(requirements: list[str]) -> str:
    header = f"{_BEGIN_MARKER}. `dibs upgrade` rewrites this block, so keep your own packages outside it."
    return "\n".join([header, *requirements, _END_MARKER]) + "\n"


def merge_requirements(file: TextFile, requirements: list[str]) -> list[str]:
    """Update `file.text`, and return a message for each line of the host app that had to be disabled."""
    messages = []
    is_from_release_0_1 = _RELEASE_0_1_LINES[0] in file.text
    block = _BLOCK.search(file.text)

    def merge_lines(text: str) -> Iterator[str]:
        for line in text.splitlines():
            if _DIBS_REQUIREMENT.match(line) or (is_from_release_0_1 and line.strip() in _RELEASE_0_1_LINES):
                continue
            if conflict := next((needed for needed in requirements if _are_disjoint(line, needed)), None):
                messages.append(f"Commented out `{line.strip()}` in {file.path.name}: Dibs needs {conflict}.")
                yield f"# {line}\n"
            else:
                yield f"{line}\n"

    before, after = (file.text[: block.start()], file.text[block.end() :]) if block else (file.text, "")
    file.text = "".join([*merge_lines(before), render_block(requirements), *merge_lines(after)])
    return messages


def _get_name(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


def _are_disjoint(host_line: str, dibs_line: str) -> bool:
    """Whether both name one package, and no version satisfies both."""
    try:
        host_requirement = Requirement(host_line.partition(" #")[0].strip())
    except InvalidRequirement:  # a comment, an option or a path
        return False
    return (
        canonicalize_name(host_requirement.name) == _get_name(dibs_line)
        and (host_requirement.specifier & Requirement(dibs_line).specifier).is_unsatisfiable()
    )
