"""A client for the HTTP protocol of callable functions."""

import json
from collections.abc import Mapping
from typing import Any

import requests

from dibs.emulator.transport import REQUEST_TIMEOUT_SECONDS, send_request


class CallError(Exception):
    """A callable returned an error. Losing a race is a result, so it does not raise this."""

    def __init__(self, response: requests.Response) -> None:
        is_json = response.headers.get("Content-Type", "").startswith("application/json")
        error = response.json().get("error", {}) if is_json else {}
        self.http_status: int = response.status_code
        self.status: str = error.get("status", "UNKNOWN")
        """The callable protocol's code, such as INVALID_ARGUMENT."""
        self.message: str = error.get("message", response.text)
        self.details: Any = error.get("details")
        self.reason: str | None = self.details.get("reason") if isinstance(self.details, dict) else None
        """Dibs's name for the error, such as forbidden."""
        super().__init__(f"{self.status}: {self.message}")


def call_function(
    url: str,
    arguments: object,
    *,
    token: str | None = None,
    headers: Mapping[str, str] | None = None,
    timeout_seconds: float = REQUEST_TIMEOUT_SECONDS,
) -> Any:
    """Call the callable at `url` once, with the ID token `token`, and return its result.

    Raises CallError for an error response, and requests.RequestException if no complete response arrives.
    """
    # Like JSON.stringify: UTF-8, with an escape sequence only for a lone surrogate.
    body = json.dumps({"data": arguments}, ensure_ascii=False).encode(errors="backslashreplace")
    all_headers = {
        "Content-Type": "application/json",
        **({"Authorization": f"Bearer {token}"} if token else {}),
        **(headers or {}),
    }
    response = send_request("POST", url, data=body, headers=all_headers, timeout_seconds=timeout_seconds)
    if not response.ok:
        raise CallError(response)
    return response.json()["result"]
