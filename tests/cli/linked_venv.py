"""A project's virtual environment that costs no installation."""

import sys
import venv
from pathlib import Path

from dibs.emulator.sources import hash_files


def create_linked_venv(functions_directory):
    """A real venv that imports this one's packages. It is up to date until requirements.txt changes."""
    directory = functions_directory / "venv"
    venv.create(directory, symlinks=True)
    site_packages = next(Path(sys.prefix).glob("lib/*/site-packages"))
    (next(directory.glob("lib/*/site-packages")) / "shared.pth").write_text(str(site_packages))
    for script in ("pip", "functions-framework"):
        (directory / "bin" / script).symlink_to(Path(sys.prefix, "bin", script))
    (directory / ".dibs-requirements").write_text(hash_files([functions_directory / "requirements.txt"]))
