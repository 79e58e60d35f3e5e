"""`dibs install` and `dibs upgrade`, which are one command: it brings a project to the running release."""

from pathlib import Path

from packaging.version import Version

from dibs import __version__
from dibs.cli.install import app, client, codebase
from dibs.cli.install.installed_files import InstalledFiles
from dibs.cli.install.release import LIBRARY_DIRECTORY, Files, read_library_files, read_template_files
from dibs.cli.install.requirements import list_requirements, merge_requirements
from dibs.cli.sync import apply_plan
from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from dibs.emulator.setup import set_up_project
from dibs.sync.loader import load_plan


def install_release(
    project: Project,
    *,
    functions_directory: Path | None = None,
    client_directory: Path | None = None,
    replaces_app: bool = False,
) -> None:
    """Every step is idempotent, so the command can be repeated after a failure."""
    directory = codebase.select_codebase(project, functions_directory)
    installed = InstalledFiles.load(project.root)
    if (directory / "dibs").resolve() == LIBRARY_DIRECTORY.resolve():
        raise ToolingError(f"{project.root} is Dibs's own checkout. Run this in your app's directory.")
    if Version(installed.version) > Version(__version__):
        raise ToolingError(
            f"The project has Dibs {installed.version}, but this command is only {__version__}."
        )
    template, has_app = read_template_files(), app.has_dibs_app(project.root)
    try:
        _install_library(project, directory, installed, list_requirements(template, are_pinned=has_app))
        if has_app:
            _report_conflicts(app.upgrade_app(installed, template, replaces_edits=replaces_app))
        if client_directory or not has_app:
            _install_clients(client_directory, template, installed)
    finally:
        installed.save_record()
        if installed.backed_up_paths:
            print(f"These files may have your changes, so they were saved in {installed.backup_directory}:")
            print(*(f"  {path}" for path in installed.backed_up_paths), sep="\n")
    for message in codebase.move_outdated_venv(project, directory):
        print(message)
    project = Project.find(project.root)
    set_up_project(project, ["functions"])
    print(f"Dibs {__version__} is in {(directory / 'dibs').relative_to(project.root)}.")
    _sync_project(project)


def _install_library(
    project: Project, directory: Path, installed: InstalledFiles, requirements: list[str]
) -> None:
    requirements_file = TextFile.read(directory / "requirements.txt")
    messages = merge_requirements(requirements_file, requirements)
    messages += codebase.configure_codebase(project, directory)
    requirements_file.write_changes()
    destination = directory.relative_to(project.root) / "dibs"
    new_files = read_library_files(destination)
    installed.update_files(installed.list_recorded_paths(destination) | new_files.keys(), new_files)
    for wheel in directory.glob("vendor/dibs_firebase-*.whl"):  # how release 0.1 was installed
        installed.remove_file(wheel.relative_to(project.root))
    for message in messages:
        print(message)


def _install_clients(requested_directory: Path | None, template: Files, installed: InstalledFiles) -> None:
    directories = (
        [requested_directory.resolve()]
        if requested_directory
        else client.find_client_directories(installed.root)
    )
    for directory in directories:
        client.install_client(directory, template, installed)
    if not directories:
        print("The browser client was not installed. To add it to a package.json, pass --client DIR.")


def _report_conflicts(conflicts: list[Path]) -> None:
    if conflicts:
        print("The app in web/ was not upgraded, because you edited files that this release changes:")
        print(*(f"  {path}" for path in conflicts), sep="\n")
        print("To back them up and take the new app, run `dibs upgrade --replace-app`.")


def _sync_project(project: Project) -> None:
    try:
        if plan := load_plan(project):
            apply_plan(project, plan)
        else:
            print("Next, call dibs.functions in main.py, and run `dibs sync`.")
    except ToolingError as error:
        raise ToolingError(
            f"The library is installed, but `dibs sync` must succeed before you deploy.\n{error}"
        ) from None
