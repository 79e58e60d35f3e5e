"""Parses the `dibs` command line. Imports are lazy, so each command loads only the modules that it uses."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from dibs import __version__
from dibs.cli.clock import parse_duration, parse_time, run_clock
from dibs.cli.signals import exit_on_signal, set_stop_handler
from dibs.emulator.errors import ToolingError
lazy from dibs.cli.dev import run_dev
lazy from dibs.cli.doctor import run_doctor
lazy from dibs.cli.install.init import create_project
lazy from dibs.cli.install.upgrade import install_release
lazy from dibs.cli.sync import run_sync
lazy from dibs.emulator.launcher import start_temporary_emulators
lazy from dibs.emulator.processes import run_foreground_command
lazy from dibs.emulator.project import Project
lazy from dibs.emulator.setup import set_up_project
lazy from dibs.emulator.steps import log_progress
lazy from dibs.emulator.suite import get_base_environment
lazy from dibs.emulator.toolchain import ensure_toolchain


def main(arguments: Sequence[str] | None = None) -> int:
    options = _build_parser().parse_args(arguments)
    set_stop_handler(exit_on_signal)
    try:
        exit_status: int | None = options.run(options)
    except (ToolingError, OSError) as error:
        log_progress(f"dibs: {error}")
        return 1
    return exit_status or 0


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dibs", description="Run and test a Firebase project that uses Dibs."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    project_options = argparse.ArgumentParser(add_help=False)
    project_options.add_argument(
        "-C",
        dest="directory",
        type=Path,
        metavar="DIR",
        default=Path(),
        help="project directory (default: .)",
    )
    parents = [project_options]

    command = commands.add_parser("dev", parents=parents, help="set up, then run the emulators and the app")
    command.set_defaults(run=lambda options: run_dev(Project.find(options.directory)))

    command = commands.add_parser("exec", parents=parents, help="run a command against empty emulators")
    command.add_argument(
        "--only",
        type=lambda text: _split_list(text.lower()),
        help="emulators to start, such as firestore,auth",
    )
    command.add_argument("command", nargs="+", help="put -- before it")
    command.set_defaults(run=_run_exec)

    command = commands.add_parser("clock", parents=parents, help="show or move the emulated functions' clock")
    change = command.add_mutually_exclusive_group()
    change.add_argument(
        "--set", dest="time", type=parse_time, help="ISO 8601, such as 2027-03-14T09:00+09:00"
    )
    change.add_argument("--advance", dest="duration", type=parse_duration, help="such as 31m or 1d12h")
    change.add_argument("--reset", action="store_true", help="return to the system time")
    command.set_defaults(
        run=lambda options: run_clock(options.directory, options.time, options.duration, reset=options.reset)
    )

    command = commands.add_parser("init", help="create a project; never overwrites a file")
    command.add_argument("directory", type=Path, metavar="DIR")
    command.set_defaults(run=lambda options: create_project(options.directory))

    command = commands.add_parser(
        "install",
        aliases=["upgrade"],
        parents=parents,
        help="add this release to a project, or upgrade to it",
    )
    command.add_argument(
        "--functions", type=Path, metavar="DIR", help="the Python codebase, if there are several"
    )
    command.add_argument(
        "--client", type=Path, metavar="DIR", help="the package that gets the browser client"
    )
    command.add_argument(
        "--replace-app", action="store_true", help="upgrade web/ even if that moves edited files to a backup"
    )
    command.set_defaults(run=_run_install)

    command = commands.add_parser(
        "sync", parents=parents, help="write the rules, indexes and rewrites that main.py needs"
    )
    command.add_argument("--check", action="store_true", help="print the changes, and exit with 1 if any")
    command.add_argument(
        "--reserve",
        type=_split_list,
        default=[],
        metavar="IDS",
        help="confirm that your app has no collection with these IDs, such as tasks,groups",
    )
    command.set_defaults(
        run=lambda options: run_sync(
            Project.find(options.directory), check_only=options.check, confirmed_ids=options.reserve
        )
    )

    command = commands.add_parser("doctor", parents=parents, help="check the machine and the configuration")
    command.set_defaults(run=lambda options: run_doctor(options.directory))

    command = commands.add_parser("setup", parents=parents, help="install and build, without starting")
    command.set_defaults(run=_run_setup)
    return parser


def _split_list(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _run_exec(options: argparse.Namespace) -> int:
    with start_temporary_emulators(options.directory, options.only) as suite:
        return_code = run_foreground_command(options.command, get_base_environment() | suite.environment)
    return return_code if return_code >= 0 else 128 - return_code


def _run_install(options: argparse.Namespace) -> None:
    install_release(
        Project.find(options.directory),
        functions_directory=options.functions,
        client_directory=options.client,
        replaces_app=options.replace_app,
    )


def _run_setup(options: argparse.Namespace) -> None:
    project = Project.find(options.directory)
    ensure_toolchain()
    set_up_project(project, project.list_emulators())
