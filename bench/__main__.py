"""`make bench`: runs the selected sections, and prints a Markdown table for each."""

import argparse
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from bench.context import BenchmarkContext, start_context
from bench.launcher import ROOT_DIRECTORY
from bench.report import Table, write_table
from bench.sections import (
    billing,
    browser,
    cold_starts,
    contention,
    inbox,
    latency,
    operations,
    read_sizes,
    scaling,
)
from bench.sizes import FULL_SIZES, QUICK_SIZES, Sizes
from dibs.testing import Emulators, start_emulators
lazy from bench.chart import save_latency_chart

# These call instances of their own, and need no Functions emulator.
BACKEND_SECTIONS: dict[str, Callable[[BenchmarkContext], Table]] = {
    "latency": latency.measure_latency,
    "billing": billing.measure_billing,
    "cold-starts": cold_starts.measure_cold_starts,
    "read-sizes": read_sizes.measure_read_sizes,
    "operations": operations.measure_operations,
    "cleanup": scaling.measure_cleanup,
    "scaling": scaling.measure_scaling,
    # Last, because the baseline's abandoned transactions can leave locks in the emulator.
    "contention": contention.measure_contention,
}
APP_SECTIONS: dict[str, Callable[[Emulators, Sizes], Table]] = {
    "inbox": inbox.measure_inbox_latency,
    "browser": browser.measure_app,
    "documents": browser.measure_documents,
}
SECTION_GROUPS = {"backend": list(BACKEND_SECTIONS), "app": list(APP_SECTIONS)}


def prepare_sections(names: Sequence[str], sizes: Sizes) -> Iterator[tuple[str, Callable[[], Table]]]:
    """Yields each section's function while the emulators that it needs are running."""
    if backend_names := [name for name in BACKEND_SECTIONS if name in names]:
        with start_context(sizes) as context:
            for name in backend_names:
                context.data.clear_database()
                yield name, partial(BACKEND_SECTIONS[name], context)
    if app_names := [name for name in APP_SECTIONS if name in names]:
        with start_emulators(ROOT_DIRECTORY) as emulators:
            for name in app_names:
                yield name, partial(APP_SECTIONS[name], emulators, sizes)


def main() -> None:
    choices = [*SECTION_GROUPS, *BACKEND_SECTIONS, *APP_SECTIONS]
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("sections", nargs="*", choices=choices, help="groups or sections (default: all)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="replace the tables in docs/performance.md")
    mode.add_argument("--quick", action="store_true", help="use few samples and small inputs")
    options = parser.parse_args()
    # SIGTERM raises KeyboardInterrupt, so that the context managers stop the instances and the emulators.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    names = [
        name for choice in options.sections or SECTION_GROUPS for name in SECTION_GROUPS.get(choice, [choice])
    ]
    for name, measure_section in prepare_sections(names, QUICK_SIZES if options.quick else FULL_SIZES):
        start_time = time.monotonic()
        table = measure_section()
        print(f"\n## {name} ({time.monotonic() - start_time:.0f} s)\n\n{table}", flush=True)
        if options.write:
            write_table(name, table)
            if name == "latency":
                save_latency_chart(table)


if __name__ == "__main__":
    main()
