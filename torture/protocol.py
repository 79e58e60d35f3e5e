"""The HTTP exchange between clients, the HTTP proxy and instances.

A URL's path is `<Cloud Function>/<operation or job>`, such as `api/checkTask` or `apiWorker/remindTasks`.
"""

from collections.abc import Mapping

import requests

from dibs.testing import CallError, call_function
from torture.history import Json

DISPATCHER_NAME = "api"
# An instance forwards these headers to the Firestore proxy, which attributes each commit to its request.
REQUEST_ID_HEADER = "x-torture-request"
INSTANCE_INDEX_HEADER = "x-torture-instance"
FUNCTION_HEADER = "x-torture-function"
TIMEOUT_SECONDS = 90
# The timeout of a deployed job, which can take minutes to process a backlog under faults.
_RESPONSE_TIMEOUT_SECONDS = 540


def send_call(
    url: str, arguments: Json, token: str, headers: Mapping[str, str] | None = None
) -> tuple[int, Json]:
    """Returns the HTTP status, and the result or the error. The status is 0 if no response arrived."""
    try:
        return 200, call_function(
            url, arguments, token=token, headers=headers, timeout_seconds=_RESPONSE_TIMEOUT_SECONDS
        )
    except CallError as error:
        return error.http_status, {"status": error.status, "message": error.message, "details": error.details}
    except requests.Timeout:
        raise  # No injected fault lasts this long, so the instance is deadlocked.
    except requests.RequestException:
        return 0, {}
