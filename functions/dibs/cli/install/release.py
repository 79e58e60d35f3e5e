"""The files of the running release that a project gets a copy of."""

import tomllib
from pathlib import Path

from dibs.emulator.sources import list_source_files

LIBRARY_DIRECTORY = Path(__file__).parents[2]
_TOOLING_PACKAGES = {"cli", "emulator", "sync", "testing"}

type Files = dict[Path, bytes]


def read_library_files(destination: Path) -> Files:
    """The deployed part of the package, by its path under `destination`."""
    names = (source.relative_to(LIBRARY_DIRECTORY) for source in list_source_files(LIBRARY_DIRECTORY))
    return {
        destination / name: (LIBRARY_DIRECTORY / name).read_bytes()
        for name in names
        if name.parts[0] not in _TOOLING_PACKAGES
    }


def read_template_files() -> Files:
    """The rest of a new project, by its relative path."""
    template = LIBRARY_DIRECTORY / "cli/template"
    if template.is_dir():
        sources = list(list_source_files(template))
    else:  # An editable install: read from the checkout the files that a wheel would contain.
        template = LIBRARY_DIRECTORY.parents[1]
        build_config = tomllib.loads((template / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
        sources = [
            template / name for name in build_config["targets"]["wheel"]["hooks"]["custom"]["template"]
        ]
        sources += list_source_files(template / "web")
    return {source.relative_to(template): source.read_bytes() for source in sources}


def select_files(files: Files, directory: str) -> Files:
    return {path: content for path, content in files.items() if path.is_relative_to(directory)}
