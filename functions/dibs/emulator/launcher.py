"""Starting and stopping the Emulator Suite, for `dibs dev`, `dibs exec` and `dibs.testing`."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from dibs.emulator.config import (
    AUXILIARY_PORTS,
    CLOSED_RULES,
    CLOSED_RULES_FILE,
    PROJECT_LINK,
    build_emulator_config,
)
from dibs.emulator.errors import ToolingError
from dibs.emulator.polling import wait_until
from dibs.emulator.ports import HOST, is_port_open, require_free_ports, reserve_ports
from dibs.emulator.processes import start_process_group
from dibs.emulator.project import Project
from dibs.emulator.rules import RulesLoader
from dibs.emulator.setup import set_up_project
from dibs.emulator.suite import PROJECT_ID, Suite, get_base_environment
from dibs.emulator.toolchain import Toolchain, ensure_toolchain

type LogWriter = Callable[[str], object]

_PRELOAD_SCRIPT = Path(__file__).with_name("preload.cjs")
_WORKER_SITE_DIRECTORY = Path(__file__).with_name("worker_site")
_START_TIMEOUT_SECONDS = 600  # The first start may download the emulators.
_WORKER_THREAD_COUNT = 80  # Equals the default concurrency of a deployed instance.
# With these, the functions could reach a real project with the developer's credentials.
_CREDENTIAL_VARIABLES = {"GOOGLE_APPLICATION_CREDENTIALS", "FIREBASE_TOKEN", "FIREBASE_CONFIG"}
# Banners, and warnings about the launcher's own configuration, which would obscure the functions' logs.
_SUPPRESSED_OUTPUT = re.compile(
    r"^\s*$|^[┌│├└]|Env variable override|Emulator UI is not starting|Emulator Hub host|Other reserved ports"
    r"|Issues\? Report them|Serving Flask app|Debug mode: off|This is a development server|Running on http"
    r"|CTRL\+C to quit|GET /__/(functions.yaml|quitquitquit)|Received export request|Export complete"
    r"|\[hosting\] Rewriting"
)


@dataclass(frozen=True)
class RunConfig:
    """Everything that the Firebase CLI needs for one run."""

    suite: Suite
    ports: Mapping[str, int]
    directory: Path
    cli_script: Path
    cli_options: list[str]
    environment: dict[str, str]


class EmulatorProcess:
    """A running Firebase CLI. Each line of its output is passed to `write_log`."""

    def __init__(self, process: subprocess.Popen[str], config: RunConfig, write_log: LogWriter) -> None:
        self.suite = config.suite
        self.hub_url = f"http://{HOST}:{config.ports['hub']}"
        self._ports = [config.ports[name] for name in config.suite.hosts]
        self._process = process
        self._recent_lines: deque[str] = deque(maxlen=60)
        self._reported_ready = self._functions_failed = False
        self._reader = threading.Thread(target=self._read_output, args=(write_log,), daemon=True)
        self._reader.start()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def create_error(self, message: str) -> ToolingError:
        return ToolingError(f"{message} The emulators' last output:\n{''.join(self._recent_lines)}")

    def wait_until_ready(self) -> None:
        def has_start_finished() -> bool:
            is_ready = self._reported_ready and all(map(is_port_open, self._ports))
            return is_ready or self._functions_failed or not self.is_running

        try:
            wait_until(has_start_finished, _START_TIMEOUT_SECONDS)
        except TimeoutError:
            message = f"The emulators were not ready after {_START_TIMEOUT_SECONDS} seconds."
            raise self.create_error(message) from None
        if self._functions_failed:
            raise self.create_error("The functions could not be loaded.")
        if not self.is_running:
            self._reader.join(timeout=2)
            raise self.create_error("The emulators did not start.")

    def wait_until_stopped(self) -> None:
        self._reader.join(timeout=2)
        # After the timeout, a port that is still open belongs to another process.
        with suppress(TimeoutError):
            wait_until(lambda: not any(map(is_port_open, self._ports)), timeout_seconds=5)

    def _read_output(self, write_log: LogWriter) -> None:
        assert self._process.stdout  # noqa: S101 (for the type checker)
        with self._process.stdout as output:
            for line in output:
                self._reported_ready |= "All emulators ready" in line
                self._functions_failed |= "Failed to load function definition" in line
                if not _SUPPRESSED_OUTPUT.search(line):
                    self._recent_lines.append(line)
                    write_log(line)


@contextmanager
def prepare_run(
    project: Project, ports: Mapping[str, int], clock_file: Path | None = None
) -> Iterator[RunConfig]:
    """Install what the emulators in `ports` need, and create the run's temporary directory.

    A port of 0 selects a free port. Without `clock_file`, the run has a clock of its own.
    """
    require_free_ports({name: port for name, port in ports.items() if port})
    toolchain = ensure_toolchain()
    set_up_project(project, ports)
    all_ports = {**ports, **reserve_ports([*AUXILIARY_PORTS, *(name for name in ports if not ports[name])])}
    with tempfile.TemporaryDirectory(prefix="dibs-", ignore_cleanup_errors=True) as directory_name:
        directory = Path(directory_name)
        (directory / PROJECT_LINK).symlink_to(project.root)
        (directory / CLOSED_RULES_FILE).write_text(CLOSED_RULES)
        (directory / "firebase.json").write_text(json.dumps(build_emulator_config(project, all_ports)))
        if not clock_file:
            clock_file = directory / "clock-offset"
            clock_file.write_text("0\n")
        yield RunConfig(
            suite=Suite(PROJECT_ID, {name: f"{HOST}:{all_ports[name]}" for name in ports}, clock_file),
            ports=all_ports,
            directory=directory,
            cli_script=toolchain.firebase_lib / "bin/firebase.js",
            cli_options=[
                *("--non-interactive", "--project", PROJECT_ID),
                *("--only", ",".join(ports), "--log-verbosity", "QUIET"),
            ],
            environment=_build_environment(toolchain, directory, clock_file),
        )


@contextmanager
def launch_emulators(
    project: Project,
    ports: Mapping[str, int],
    write_log: LogWriter,
    *,
    import_directory: Path | None = None,
    clock_file: Path | None = None,
) -> Iterator[EmulatorProcess]:
    """Start the emulators on the patched Firebase CLI, and kill all of their processes on exit."""
    with prepare_run(project, ports, clock_file) as config:
        command: list[str | Path] = [
            *("node", "--require", _PRELOAD_SCRIPT, config.cli_script, "emulators:start"),
            *config.cli_options,
            *(("--import", import_directory) if import_directory else ()),
        ]
        with start_process_group(
            command, cwd=config.directory, stdin=subprocess.PIPE, env=config.environment
        ) as process:
            emulator_process = EmulatorProcess(process, config, write_log)
            emulator_process.wait_until_ready()
            RulesLoader(project, config.suite).load_changed_rules()
            yield emulator_process
        emulator_process.wait_until_stopped()


@contextmanager
def start_temporary_emulators(
    directory: Path | str = ".", only: Collection[str] | None = None
) -> Iterator[Suite]:
    """Start empty emulators on free ports, with no scheduler. On exit, the log is in .dibs/emulators.log."""
    project = Project.find(directory)
    available_names = project.list_emulators()
    names = available_names if only is None else only
    if unknown_names := sorted(set(names) - set(available_names)):
        raise ToolingError(
            f"This project has no emulator {', '.join(map(repr, unknown_names))}. "
            f"Available: {', '.join(available_names)}."
        )
    with tempfile.NamedTemporaryFile("a", buffering=1, prefix="dibs-", suffix=".log") as log_file:
        try:
            with launch_emulators(
                project, dict.fromkeys(names, 0), lambda line: log_file.closed or log_file.write(line)
            ) as process:
                yield process.suite
        finally:
            shutil.copyfile(log_file.name, project.state_directory / "emulators.log")


def _build_environment(toolchain: Toolchain, run_directory: Path, clock_file: Path) -> dict[str, str]:
    inherited = get_base_environment()
    python_path = filter(None, [str(_WORKER_SITE_DIRECTORY), inherited.get("PYTHONPATH")])
    return {
        **{name: value for name, value in inherited.items() if name not in _CREDENTIAL_VARIABLES},
        **toolchain.environment,
        **Suite(PROJECT_ID, {}, clock_file).environment,
        "PYTHONPATH": os.pathsep.join(python_path),
        "XDG_CONFIG_HOME": str(run_directory),  # Hides the developer's signed-in accounts.
        "CLOUDSDK_CONFIG": str(run_directory),
        "TMPDIR": str(run_directory),  # The CLI locates a project's running suite through a file in TMPDIR.
        "CI": "true",  # Disables the request for the message of the day.
        "NO_UPDATE_NOTIFIER": "1",
        "THREADS": str(_WORKER_THREAD_COUNT),
        "FUNCTIONS_EMULATOR_PARALLEL": "1000",  # Concurrent requests across all functions. The default is 50.
        "FUNCTIONS_DISCOVERY_TIMEOUT": "60",
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",  # macOS would abort gunicorn's forked workers.
    }
