import pytest

from bench.launcher import BACKEND_EMULATORS, ROOT_DIRECTORY
from dibs.testing import start_emulators
from torture.run import run_workload


@pytest.fixture(scope="package")
def run_torture(tmp_path_factory):
    """Starts emulators of its own, because each run clears Firestore."""
    with start_emulators(ROOT_DIRECTORY, only=BACKEND_EMULATORS) as emulators:
        yield lambda **options: run_workload(emulators, tmp_path_factory.mktemp("torture"), seed=1, **options)


@pytest.fixture(scope="package")
def scripted_run(run_torture):
    return run_torture(operation_count=0)
