"""`make torture`: runs the backend under faults, then the browser models. Exits with 1 on any failure."""

import argparse
import dataclasses
import gc
import json
import signal
import sys

from bench.launcher import BACKEND_EMULATORS, ROOT_DIRECTORY
from dibs.testing import start_emulators
from torture.browser_model import run_browser_models
from torture.checker import verify_history
from torture.planted_faults import PLANTED_FAULTS
from torture.report import format_report
from torture.run import run_workload

_PARTS = ("backend", "browser")


def run_backend(operation_count: int, seed: int, planted_fault: str | None) -> bool:
    """Returns whether the history has no violation."""

    def log_progress(started_count: int, seconds: float) -> None:
        print(f"{started_count:>7,} of {operation_count:,} operations after {seconds:.0f} s", flush=True)

    output_directory = ROOT_DIRECTORY / ".dibs/torture"
    output_directory.mkdir(parents=True, exist_ok=True)
    with start_emulators(ROOT_DIRECTORY, only=BACKEND_EMULATORS) as emulators:
        result = run_workload(
            emulators,
            output_directory,
            operation_count=operation_count,
            seed=seed,
            planted_fault=planted_fault,
            log_progress=log_progress,
        )
    history_json = json.dumps(dataclasses.asdict(result.history))
    (output_directory / "history.json").write_text(history_json, encoding="utf-8")
    print(f"The history and the instances' logs are in {output_directory}. Verifying.", flush=True)
    findings = verify_history(result.history)
    print(format_report(result, findings), flush=True)
    return not findings.violations


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m torture", description="Runs Dibs under injected faults.")
    parser.add_argument("parts", nargs="*", choices=_PARTS, help="the parts to run (default: both)")
    parser.add_argument("--operations", type=int, default=50_000, help="backend calls (default: %(default)s)")
    parser.add_argument(
        "--sequences", type=int, default=200, help="for each browser model (default: %(default)s)"
    )
    parser.add_argument("--seed", type=int, default=1, help="for actions and faults (default: %(default)s)")
    parser.add_argument("--plant", choices=PLANTED_FAULTS, help="a backend bug for the checker to detect")
    options = parser.parse_args()
    for name, minimum in (("operations", 0), ("sequences", 1), ("seed", 1)):
        if (value := getattr(options, name)) < minimum:
            parser.error(f"--{name} must be at least {minimum}, not {value}")
    # SIGTERM raises KeyboardInterrupt, so that the context managers stop the instances and the emulators.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A proxied read changes threads for each document. The default of 5 ms would make a page time out.
    sys.setswitchinterval(0.0005)
    # The history has millions of long-lived objects, which frequent collections would traverse.
    gc.set_threshold(100_000)
    parts = options.parts or _PARTS
    if "backend" in parts and not run_backend(options.operations, options.seed, options.plant):
        return 1
    if "browser" in parts and not run_browser_models(options.sequences, options.seed):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
