"""Builds the TypeScript client, and adds it to the host app's package.json as a tarball."""

import json
import tempfile
from pathlib import Path

from dibs import __version__
from dibs.cli.install.installed_files import InstalledFiles, compute_digest
from dibs.cli.install.release import Files, select_files
from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.emulator.steps import run_step

PACKAGE_NAME = "@dibs/client"
_PACKAGE_MANAGERS = {
    "package-lock.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
}


def find_client_directories(root: Path) -> list[Path]:
    """The packages, up to two levels deep, that use the client, or else the only one that uses Firebase."""
    paths = [path for prefix in ("", "*/", "*/*/") for path in root.glob(f"{prefix}package.json")]
    dependencies = {
        path.parent: _read_dependencies(path.parent)
        for path in sorted(paths)
        if not any(part.startswith(".") or part == "node_modules" for part in path.relative_to(root).parts)
    }
    firebase_directories = [directory for directory, names in dependencies.items() if "firebase" in names]
    return [directory for directory, names in dependencies.items() if PACKAGE_NAME in names] or (
        firebase_directories if len(firebase_directories) == 1 else []
    )


def install_client(directory: Path, template: Files, installed: InstalledFiles) -> None:
    if not (directory / "package.json").is_file():
        raise ToolingError(f"--client: {directory} has no package.json.")
    sources = select_files(template, "web/client/src") | {
        path: template[path]
        for path in map(
            Path, ("web/client/package.json", "web/client/tsconfig.json", "web/tsconfig.base.json")
        )
    }
    # With the digest in its name, no package manager can mistake a new build for the installed one.
    name = f"vendor/dibs-client-{__version__}-{compute_digest(b''.join(sources.values()))[:8]}.tgz"
    tarball = directory / name
    previous_reference = _read_dependencies(directory).get(PACKAGE_NAME, "")
    previous_tarball = (directory / previous_reference.removeprefix("file:")).resolve()
    if previous_tarball == tarball and tarball.exists():
        return
    content = _pack_client(sources, template)
    tarball.parent.mkdir(exist_ok=True)
    tarball.write_bytes(content)
    run_step(f"Adding {name}", _find_package_manager(directory), "add", f"./{name}", cwd=directory)
    if directory.is_relative_to(installed.root):
        installed.record_file(tarball.relative_to(installed.root), content)
    if (
        previous_tarball != tarball
        and previous_tarball.is_file()
        and previous_tarball.is_relative_to(installed.root)
    ):
        installed.remove_file(previous_tarball.relative_to(installed.root))


def _pack_client(sources: Files, template: Files) -> bytes:
    locked_packages = json.loads(template[Path("web/package-lock.json")])["packages"]
    names = ["typescript", "@types/react", *locked_packages["client"]["dependencies"]]
    versions = {name: locked_packages[f"node_modules/{name}"]["version"] for name in names}
    with tempfile.TemporaryDirectory(prefix="dibs-") as directory_name:
        directory = Path(directory_name)
        for path, content in sources.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_bytes(content)
        web = directory / "web"
        (web / "package.json").write_text(json.dumps({"private": True, "dependencies": versions}))
        run_step("Installing the client's compiler", "npm", "install", "--no-audit", "--no-fund", cwd=web)
        run_step("Building the client", "npm", "pack", cwd=web / "client")
        return next(web.glob("client/*.tgz")).read_bytes()


def _read_dependencies(directory: Path) -> dict[str, str]:
    package = TextFile.read(directory / "package.json").parse_json()
    return {**package.get("devDependencies", {}), **package.get("dependencies", {})}


def _find_package_manager(directory: Path) -> str:
    """The one whose lock file is nearest. A workspace's lock file is in an ancestor."""
    for ancestor in (directory, *directory.parents):
        for lock_name, manager in _PACKAGE_MANAGERS.items():
            if (ancestor / lock_name).exists():
                return manager
    return "npm"
