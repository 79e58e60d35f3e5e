"""The pytest fixtures. Installing Dibs registers them."""

from collections.abc import Callable, Iterator

import pytest

from dibs.emulator.clock import EmulatorClock
from dibs.emulator.project import Project
from dibs.testing.emulators import Emulators, start_emulators
from dibs.testing.users import User


@pytest.fixture(scope="session")
def dibs_emulators(pytestconfig: pytest.Config) -> Iterator[Emulators]:
    """The emulators that the environment names if DIBS_FUNCTIONS_HOST is set, or else new ones."""
    emulators = Emulators.from_environment()
    if "functions" in emulators.hosts:
        emulators.list_functions()  # Fails once, here, if the emulator is unreachable.
        with emulators.export_environment():
            yield emulators
    else:
        project = Project.find(pytestconfig.rootpath)
        only = [name for name in project.list_emulators() if name != "hosting"]
        with start_emulators(project.root, only) as emulators:
            yield emulators


@pytest.fixture(scope="session")
def dibs_user(dibs_emulators: Emulators) -> Callable[[str], User]:
    """A function that takes a display name and returns a new signed-in user."""
    return dibs_emulators.sign_up


@pytest.fixture
def dibs_clock(dibs_emulators: Emulators) -> Iterator[EmulatorClock]:
    """The clock of the emulated functions. Its offset is restored after the test."""
    clock = dibs_emulators.clock
    initial_offset = clock.get_offset()
    yield clock
    clock.set_offset(initial_offset)
