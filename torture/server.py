"""The source file of an instance: serves every function of the application, with a skewed clock."""

import importlib
import os
import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import firebase_admin
import flask
import grpc
from cloudevents.http import CloudEvent

from dibs.firestore.retry import TransactionTimeoutError
from torture.application import ENDPOINTS, FUNCTIONS
from torture.clock import SharedClock
from torture.history import Json
from torture.protocol import FUNCTION_HEADER, INSTANCE_INDEX_HEADER, REQUEST_ID_HEADER

_CLOCK = SharedClock(Path(os.environ["TORTURE_CLOCK_FILE"]))
_SKEW_MS = int(os.environ["TORTURE_SKEW_MS"])
# A job that times out under faults is reported as a callable is, so that HTTP 500 always means a bug.
_TIMEOUT_RESPONSE = ({"error": {"status": "UNAVAILABLE"}}, 503)


def handle_request(request: flask.Request) -> Any:
    name = request.path.split("/")[1]
    endpoint, function = ENDPOINTS[name], FUNCTIONS[name]
    if endpoint.eventTrigger:
        try:
            function(_create_cloud_event(request.get_json()["data"]))
        except TransactionTimeoutError:
            return _TIMEOUT_RESPONSE
    elif not endpoint.scheduleTrigger:
        return function(request)
    elif (response := function(request)).status_code != 200:
        is_timeout = response.get_data(as_text=True) == str(TransactionTimeoutError())
        return _TIMEOUT_RESPONSE if is_timeout else response
    return {"result": {}}


def _create_cloud_event(arguments: Json) -> CloudEvent:
    """The event that Eventarc would send for a Pub/Sub `message`, or for a created `document`."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    attributes = {"source": "torture", "time": now}
    if "message" in arguments:
        message = arguments["message"] | {"message_id": uuid.uuid4().hex, "publish_time": now}
        attributes["type"] = "google.cloud.pubsub.topic.v1.messagePublished"
        return CloudEvent(attributes, {"message": message, "subscription": ""})
    attributes |= {
        "type": "google.cloud.firestore.document.v1.created",
        "datacontenttype": "application/protobuf",
        "location": "us-central1",
        "project": os.environ["GCLOUD_PROJECT"],
        "database": "(default)",
        "namespace": "(default)",
        "document": arguments["document"],
        "subject": f"documents/{arguments['document']}",
    }
    return CloudEvent(attributes, b"")


class _HeaderInterceptor(grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor):  # type: ignore[misc]
    def intercept_unary_unary(self, send_rpc: Callable[..., Any], details: Any, message: object) -> Any:
        names = (REQUEST_ID_HEADER, INSTANCE_INDEX_HEADER, FUNCTION_HEADER)
        headers = [(name, flask.request.headers[name]) for name in names]
        return send_rpc(details._replace(metadata=[*details.metadata, *headers]), message)

    intercept_unary_stream = intercept_unary_unary


def _forward_headers_to_firestore() -> None:
    create_channel = grpc.insecure_channel

    def create_intercepted_channel(target: str, *arguments: object, **options: object) -> Any:
        channel = create_channel(target, *arguments, **options)
        is_firestore = target == os.environ["FIRESTORE_EMULATOR_HOST"]
        return grpc.intercept_channel(channel, _HeaderInterceptor()) if is_firestore else channel

    grpc.insecure_channel = create_intercepted_channel


firebase_admin.initialize_app()
_forward_headers_to_firestore()
# Dibs reads the wall clock only through `time.time_ns`.
time.time_ns = lambda: (_CLOCK.get_time_ms() + _SKEW_MS) * 1_000_000
# Imported before gunicorn forks, so that the replacement of a killed worker starts quickly.
for module_name in ("google.cloud.pubsub_v1", "firebase_admin.auth"):
    importlib.import_module(module_name)
