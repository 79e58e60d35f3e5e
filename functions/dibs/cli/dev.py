"""`dibs dev`: the emulators on the project's configured ports, with a scheduler and persistent data."""

import time
from contextlib import suppress

from dibs.cli.auth_links import AuthLinkReader
from dibs.cli.clock import describe_clock
from dibs.cli.exports import ExportStore
from dibs.cli.schedules import Scheduler
from dibs.cli.signals import set_stop_handler
from dibs.emulator.clock import EmulatorClock
from dibs.emulator.errors import ToolingError
from dibs.emulator.launcher import EmulatorProcess, launch_emulators
from dibs.emulator.project import Project
from dibs.emulator.rules import RulesLoader

_EXPORT_INTERVAL_SECONDS = 300  # Bounds the data that a crash or a power failure can lose.
_TICK_INTERVAL_SECONDS = 0.5


def run_dev(project: Project) -> None:
    ports = project.get_ports()
    exports = ExportStore(project.state_directory / "data", project.get_databases())
    clock = EmulatorClock(project.clock_file)
    is_clock_moved = bool(clock.get_offset())
    received_signals: list[int] = []
    with launch_emulators(
        project, ports, _write_output, import_directory=exports.current_export, clock_file=clock.path
    ) as process:
        exports.import_named_databases(process.suite)
        # There is now data to export, so a signal ends the loop instead of raising SystemExit.
        set_stop_handler(lambda signal_number, _frame: received_signals.append(signal_number))
        scheduler = Scheduler(process.suite, clock.get_time())
        _write_output(f"\nDibs is ready (project {process.suite.project}). Ctrl-C stops it.\n")
        for name, host in process.suite.hosts.items():
            _write_output(f"  {'app' if name == 'hosting' else name:<10} http://{host}\n")
        if is_clock_moved:
            _write_output(f"{describe_clock(clock)}\n")
        _run_until_signal(process, scheduler, RulesLoader(project, process.suite), exports, received_signals)
        exports.save_export(process.hub_url, process.suite)
    _write_output(f"Stopped. The data is in {exports.directory}. Delete that directory to start empty.\n")


def _run_until_signal(
    process: EmulatorProcess,
    scheduler: Scheduler,
    rules_loader: RulesLoader,
    exports: ExportStore,
    received_signals: list[int],
) -> None:
    link_reader = AuthLinkReader(process.suite)
    last_export_time = time.monotonic()
    while not received_signals:
        if not process.is_running:
            raise process.create_error("The emulators exited unexpectedly.")
        try:
            if time.monotonic() - last_export_time > _EXPORT_INTERVAL_SECONDS:
                last_export_time = time.monotonic()
                exports.save_export(process.hub_url, process.suite)
            rules_loader.load_changed_rules()
            _write_output("".join(link_reader.read_new_messages()))
            if "functions" in process.suite.hosts:
                scheduler.start_due_functions(process.suite.clock.get_time())
        except (ToolingError, OSError) as error:  # The exceptions of `requests` are OSErrors.
            _write_output(f"{error}\n")
        time.sleep(_TICK_INTERVAL_SECONDS)


def _write_output(text: str) -> None:
    # A closed terminal must not prevent the final export.
    with suppress(OSError):
        print(text, end="", flush=True)
