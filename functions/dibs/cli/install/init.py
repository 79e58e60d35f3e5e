"""`dibs init`: creates a project that contains its own copy of the library, so that it deploys unchanged."""

from pathlib import Path

from dibs import __version__
from dibs.cli.install.app import has_dibs_app, record_headers
from dibs.cli.install.installed_files import RECORD_NAME, InstalledFiles
from dibs.cli.install.release import read_library_files, read_template_files, select_files
from dibs.cli.install.requirements import list_requirements, render_block
from dibs.emulator.errors import ToolingError


def create_project(directory: Path) -> None:
    if has_dibs_app(directory) and InstalledFiles.load(directory).version != __version__:
        raise ToolingError(f"{directory} has another release of Dibs. Run `dibs upgrade` there.")
    template, library_files = read_template_files(), read_library_files(Path("functions/dibs"))
    requirements = render_block(list_requirements(template, are_pinned=True)).encode()
    new_files = library_files | template | {Path("functions/requirements.txt"): requirements}
    files = {directory / name: content for name, content in new_files.items()}
    for parent in sorted({*path.parents for path in files}):
        if parent.exists() and not parent.is_dir():
            raise ToolingError(f"{parent} is a file, but must be a directory. Nothing was written.")
    existing_paths = [path for path, content in files.items() if not _create_file(path, content)]
    if not (directory / RECORD_NAME).exists():
        installed = InstalledFiles(directory, __version__, {})
        for path, content in (library_files | select_files(template, "web")).items():
            installed.record_file(path, content)
        record_headers(installed, template)
        installed.save_record()
    print(f"Wrote {len(files) - len(existing_paths)} files to {directory}.")
    if conflicts := [
        path for path in existing_paths if not path.is_file() or path.read_bytes() != files[path]
    ]:
        print("These files already exist and differ from Dibs's. They were not changed; merge them manually:")
        print(*(f"  {path}" for path in conflicts), sep="\n")
    print("Next, run `dibs dev` in that directory.")


def _create_file(path: Path, content: bytes) -> bool:
    """Write the file and return True, or return False if `path` exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True
