import pytest
from hypothesis import HealthCheck, settings

from tests.support.family import Family
from tests.support.in_process_backend import InProcessBackend

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Without that flag, a pull from an empty subscription waits.
    config.addinivalue_line("filterwarnings", "ignore:The return_immediately flag")


@pytest.fixture
def http_family(dibs_user):
    """Calls over HTTP through the Functions emulator, with tokens from the Auth emulator."""
    return Family(dibs_user)


@pytest.fixture(scope="session")
def large_group(dibs_user):
    """A group and 32 of its members, over HTTP."""
    group = Family(dibs_user)
    return group, [group.add_member(f"Racer {number}") for number in range(32)]


@pytest.fixture
def read_document(dibs_emulators):
    return lambda path: dibs_emulators.firestore.document(path).get().to_dict()


@pytest.fixture
def backend(dibs_emulators):
    return InProcessBackend()


@pytest.fixture
def family(backend):
    """Calls in this process, at `backend.now`."""
    return Family(backend.sign_up)
