"""Runs many sequences of the app's model-based browser tests, which are in `web/app/tests/model`."""

import os
import subprocess

from bench.launcher import ROOT_DIRECTORY
from dibs.testing import start_emulators


def run_browser_models(sequence_count: int, first_seed: int) -> bool:
    """Returns whether every sequence passed. A failing one prints its seed and its actions."""
    variables = {"DIBS_MODEL_SEQUENCES": str(sequence_count), "DIBS_MODEL_SEED": str(first_seed)}
    command = ["npm", "run", "test:model", "--workspace=app"]
    with start_emulators(ROOT_DIRECTORY):
        return subprocess.call(command, cwd=ROOT_DIRECTORY / "web", env=os.environ | variables) == 0
