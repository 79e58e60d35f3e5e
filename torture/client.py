"""Calls functions through the HTTP proxy and retries until a response arrives, like the browser client."""

import base64
import json
import time
from dataclasses import dataclass
from typing import Any

from torture.application import ENDPOINTS
from torture.history import Json
from torture.protocol import DISPATCHER_NAME, send_call

_MAX_ATTEMPTS = 20
_BACKOFF_STEP_SECONDS = 0.01


def set_sign_in_time(token: str, time_ms: int) -> str:
    """Moves the `auth_time` of an Auth emulator token, which is unsigned, to the simulated clock."""
    header, payload, signature = token.split(".")
    claims = json.loads(base64.urlsafe_b64decode(f"{payload}==")) | {"auth_time": time_ms // 1000}
    payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    return f"{header}.{payload}.{signature}"


@dataclass(frozen=True)
class RetryingClient:
    base_url: str
    uid: str = ""
    token: str = ""  # empty for the trigger runner

    def call_operation(self, name: str, /, **arguments: Any) -> Json:
        """Returns the result, or `{"status": reason}` for a client error."""
        return self.call_path(name if name in ENDPOINTS else f"{DISPATCHER_NAME}/{name}", arguments)

    def call_path(self, path: str, arguments: Json) -> Json:
        for attempt_index in range(_MAX_ATTEMPTS):
            http_status, response = send_call(f"{self.base_url}/{path}", arguments, self.token)
            if http_status == 200:
                return response
            if details := response.get("details"):
                return {"status": details["reason"]}
            time.sleep(attempt_index * _BACKOFF_STEP_SECONDS)
        raise RuntimeError(f"{path} failed {_MAX_ATTEMPTS} times. Last response: {http_status} {response}")
