"""Retries with exponential backoff, and the deadline that bounds them and every RPC."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from firebase_functions.https_fn import FunctionsErrorCode, HttpsError
from google.api_core import exceptions

# One second below the documented 25, which leaves time for the response.
DEADLINE_SECONDS = 24.0
RPC_TIMEOUT_SECONDS = 10.0

_INITIAL_BACKOFF_SECONDS = 0.01
_MAX_BACKOFF_SECONDS = 0.5

_deadline: ContextVar[float | None] = ContextVar("dibs_deadline", default=None)


class ConflictError(Exception):
    """A document that the transaction depends on has changed since it was read."""


class TransactionTimeoutError(HttpsError):
    """The deadline passed before Firestore completed the work. Any callable answers it as `unavailable`."""

    def __init__(self) -> None:
        super().__init__(FunctionsErrorCode.UNAVAILABLE, "Firestore timed out. Retry the call.")

    def __str__(self) -> str:
        return self.message


RETRYABLE_ERRORS = (
    ConflictError,
    exceptions.Aborted,
    exceptions.Cancelled,
    exceptions.DeadlineExceeded,
    exceptions.InternalServerError,
    exceptions.ResourceExhausted,
    exceptions.ServiceUnavailable,
    exceptions.Unknown,
)


@contextmanager
def enforce_deadline() -> Iterator[None]:
    """Limits all Firestore calls in the block to `DEADLINE_SECONDS` in total. An outer deadline wins."""
    with _deadline.set(_deadline.get() or time.monotonic() + DEADLINE_SECONDS):
        yield


def get_rpc_timeout_seconds() -> float:
    """The timeout for the next RPC. Raises `TransactionTimeoutError` if the deadline has passed."""
    deadline = _deadline.get()
    if deadline is None:
        return RPC_TIMEOUT_SECONDS
    if (remaining_seconds := deadline - time.monotonic()) <= 0:
        raise TransactionTimeoutError
    return min(RPC_TIMEOUT_SECONDS, remaining_seconds)


def run_with_retries[T](run_attempt: Callable[[int], T]) -> T:
    """Calls `run_attempt(failure_count)` until it returns, fails permanently, or the deadline passes."""
    failure_count = 0
    with enforce_deadline():
        while True:
            try:
                return run_attempt(failure_count)
            except RETRYABLE_ERRORS:
                # Called in the handler, so that a timeout's traceback includes the last error.
                max_delay_seconds = min(get_rpc_timeout_seconds(), _MAX_BACKOFF_SECONDS)
            # The first retry has no delay: it usually reads the winner's write and needs no commit.
            if failure_count:
                backoff_seconds = _INITIAL_BACKOFF_SECONDS * 2 ** min(failure_count, 16)
                time.sleep(random.uniform(0, min(backoff_seconds, max_delay_seconds)))
            failure_count += 1
