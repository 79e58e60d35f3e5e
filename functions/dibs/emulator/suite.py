"""The addresses, functions and clock of a running Emulator Suite."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import requests

from dibs.emulator.clock import CLOCK_FILE_VARIABLE, EmulatorClock
from dibs.emulator.errors import ToolingError
from dibs.emulator.transport import send_request

PROJECT_ID = "demo-dibs"
HOST_VARIABLES = {
    "auth": "FIREBASE_AUTH_EMULATOR_HOST",
    "firestore": "FIRESTORE_EMULATOR_HOST",
    "functions": "DIBS_FUNCTIONS_HOST",
    "hosting": "DIBS_HOSTING_HOST",
    "pubsub": "PUBSUB_EMULATOR_HOST",
}
# Without these, Google's libraries probe for a metadata server.
_METADATA_OPT_OUT = {"NO_GCE_CHECK": "true", "METADATA_SERVER_DETECTION": "none"}
_DISPATCHER_LABEL = "dibs-dispatcher"
_SCHEDULE_TIMEOUT_SECONDS = 1800


def get_base_environment() -> dict[str, str]:
    """Return os.environ without the variables that identify an enclosing suite."""
    suite_variables = {*HOST_VARIABLES.values(), CLOCK_FILE_VARIABLE}
    return {name: value for name, value in os.environ.items() if name not in suite_variables}


@dataclass(frozen=True)
class Suite:
    project: str
    hosts: Mapping[str, str]
    """host:port of each running emulator: auth, firestore, functions, hosting, pubsub."""
    clock_file: Path | None = None
    _url_cache: dict[str, str] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def from_environment(cls) -> Self:
        """Return the suite that the variables of `dibs exec` describe."""
        hosts = {
            name: host for name, variable in HOST_VARIABLES.items() if (host := os.environ.get(variable))
        }
        clock_file = os.environ.get(CLOCK_FILE_VARIABLE)
        return cls(
            os.environ.get("GCLOUD_PROJECT", PROJECT_ID), hosts, Path(clock_file) if clock_file else None
        )

    @property
    def environment(self) -> dict[str, str]:
        """The variables that direct Firebase's libraries and Dibs's tools to this suite."""
        return {
            **_METADATA_OPT_OUT,
            **{HOST_VARIABLES[name]: host for name, host in self.hosts.items()},
            **({CLOCK_FILE_VARIABLE: str(self.clock_file)} if self.clock_file else {}),
            "GCLOUD_PROJECT": self.project,
            "GOOGLE_CLOUD_PROJECT": self.project,
        }

    @property
    def clock(self) -> EmulatorClock:
        if not self.clock_file:
            raise ToolingError(f"This suite has no clock file. Set {CLOCK_FILE_VARIABLE} to its path.")
        return EmulatorClock(self.clock_file)

    def get_host(self, emulator: str) -> str:
        if emulator not in self.hosts:
            raise ToolingError(f"This suite has no {emulator} emulator ({HOST_VARIABLES[emulator]}).")
        return self.hosts[emulator]

    def list_functions(self) -> dict[str, dict[str, Any]]:
        """Return the definitions that the Functions emulator has currently loaded, by function name."""
        backends = self.send_request("GET", "functions", "/backends").json()["backends"]
        return {
            function["name"]: function for backend in backends for function in backend["functionTriggers"]
        }

    def url(self, name: str) -> str:
        """The URL of the function `name`, or else of the dispatcher's operation `name`.

        `name` may also be a path that selects the dispatcher explicitly, such as "api/acquireLock".
        """
        if name not in self._url_cache:
            functions = self.list_functions()
            dispatchers = [
                function_name
                for function_name, function in functions.items()
                if _DISPATCHER_LABEL in function.get("labels", {})
            ]
            is_operation = name not in functions and "/" not in name and len(dispatchers) == 1
            path = f"{dispatchers[0]}/{name}" if is_operation else name
            region = _get_region(functions, path.partition("/")[0])
            self._url_cache[name] = f"http://{self.get_host('functions')}/{self.project}/{region}/{path}"
        return self._url_cache[name]

    def run_schedule(self, name: str) -> None:
        """Run the scheduled function `name` now, and return when it has finished."""
        region = _get_region(self.list_functions(), name)
        headers = (
            {"X-CloudScheduler-ScheduleTime": self.clock.get_time().isoformat()} if self.clock_file else {}
        )
        response = self.send_request(
            "POST",
            "functions",
            f"/functions/projects/{self.project}/triggers/{region}-{name}-0",
            json={},
            headers=headers,
            timeout_seconds=_SCHEDULE_TIMEOUT_SECONDS,
        )
        if not response.ok:
            raise ToolingError(f"{name} failed with HTTP {response.status_code}: {response.text}")

    def send_request(self, method: str, emulator: str, path: str, **options: Any) -> requests.Response:
        return send_request(method, f"http://{self.get_host(emulator)}{path}", **options)


def _get_region(functions: Mapping[str, dict[str, Any]], name: str) -> str:
    if name not in functions:
        raise ToolingError(f"There is no function {name!r}. Available: {', '.join(sorted(functions))}.")
    return str(functions[name]["region"])
