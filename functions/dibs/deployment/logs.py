"""Structured log entries."""

import traceback

from firebase_functions import logger


def log_failure(function_name: str) -> None:
    """Logs the exception that is being handled, with its traceback and without the request."""
    logger.error("failed", function=function_name, stack_trace=traceback.format_exc())
