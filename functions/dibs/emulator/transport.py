"""HTTP requests to servers on the loopback interface."""

from typing import Any

import requests

REQUEST_TIMEOUT_SECONDS = 120


def send_request(
    method: str, url: str, *, timeout_seconds: float = REQUEST_TIMEOUT_SECONDS, **options: Any
) -> requests.Response:
    """Send one request on a new connection, ignoring proxy variables. `options` go to `requests`."""
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, url, timeout=timeout_seconds, **options)
