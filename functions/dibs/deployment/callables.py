"""Serves operations as callable functions: one for each operation, or one dispatcher for all."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from firebase_functions import https_fn, logger
from firebase_functions.https_fn import CallableRequest, FunctionsErrorCode, HttpsError
from flask import Request, Response, jsonify

from dibs.core.errors import DibsError
from dibs.deployment.logs import log_failure
from dibs.deployment.request_limits import validate_request
from dibs.firestore.retry import TransactionTimeoutError
from dibs.runtime.context import RequestContext, authenticate_caller
from dibs.runtime.feature import Backend
from dibs.runtime.firebase_app import get_firebase_app
from dibs.runtime.operations import invoke_operation

type CloudFunction = Callable[..., Any]

# Marks the dispatcher in the deployment's manifest, where tools look for it.
DISPATCHER_LABEL = "dibs-dispatcher"

_TIMEOUT_SECONDS = 60


def create_operation_function(backend: Backend, name: str, options: Mapping[str, Any]) -> CloudFunction:
    return _create_callable(backend, name, lambda _request: name, options)


def create_dispatcher_function(backend: Backend, name: str, options: Mapping[str, Any]) -> CloudFunction:
    """The operation is the URL's last segment: Hosting keeps `/api` before it, and a direct call does not."""

    def get_operation_name(request: Request) -> str:
        return request.path.rstrip("/").rpartition("/")[2]

    return _create_callable(
        backend, name, get_operation_name, {**options, "labels": {DISPATCHER_LABEL: "true"}}
    )


def _create_callable(
    backend: Backend,
    function_name: str,
    get_operation_name: Callable[[Request], str],
    options: Mapping[str, Any],
) -> CloudFunction:
    def handle_call(request: CallableRequest[Any]) -> dict[str, Any]:
        return _serve_operation(backend, get_operation_name(request.raw_request), request)

    handle_call.__name__ = function_name
    sdk_function: CloudFunction = https_fn.on_call(**options, timeout_sec=_TIMEOUT_SECONDS)(handle_call)

    @functools.wraps(sdk_function)
    def handle_request(request: Request) -> object:
        if request.method != "OPTIONS":
            try:
                validate_request(request)
            except DibsError as client_error:
                return _create_bad_request_response(client_error)
        get_firebase_app()  # the SDK needs the default app to verify the token
        return sdk_function(request)

    return handle_request


def _serve_operation(backend: Backend, name: str, request: CallableRequest[Any]) -> dict[str, Any]:
    operation = backend.operations.get(name)
    if operation is None:
        raise HttpsError(FunctionsErrorCode.NOT_FOUND, f"There is no operation named {name[:64]!r}.")
    try:
        caller = authenticate_caller(request)
        return invoke_operation(operation, RequestContext(backend.store, caller), request.data)
    except DibsError as client_error:
        # The message is not logged, because it can quote the request.
        logger.info("rejected", function=name, reason=client_error.reason)
        raise
    except TransactionTimeoutError:
        log_failure(name)
        raise
    except HttpsError:
        raise
    except Exception:  # noqa: BLE001 - the SDK would log it without its traceback
        log_failure(name)
        raise HttpsError(FunctionsErrorCode.INTERNAL, "Internal error. Retry the call.") from None


def _create_bad_request_response(error: DibsError) -> Response:
    response = jsonify(
        error={"status": "INVALID_ARGUMENT", "message": error.message, "details": error.details}
    )
    response.status_code = 400
    # The SDK allows any origin too. Without this header a browser would hide the message.
    response.access_control_allow_origin = "*"
    return response
