"""The deployment under test: the app's features, and an adopter's collections, hooks and functions."""

import uuid
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from firebase_functions import https_fn
from google.cloud.firestore import Client, Increment

import dibs
from torture.protocol import DISPATCHER_NAME, REQUEST_ID_HEADER

type CallableRequest = https_fn.CallableRequest[Any]


def _get_access(caller: dibs.Caller, document: dibs.Document) -> dibs.Access:
    return dibs.Access.EDIT if caller.uid in document.data["editors"] else dibs.Access.NONE


def _write_audit_entry(
    transaction: dibs.HookTransaction, document: dibs.Document, fields: Mapping[str, object]
) -> None:
    # A random ID, so that a hook that is committed twice creates two entries.
    transaction.create(f"{document.path}/audit/{uuid.uuid4().hex}", {"text": fields["text"]})


_protocols = dibs.Locks(
    "protocols",
    access=_get_access,
    display_name=lambda _caller, _document: "Editor",
    version_field="version",
    require_lock=True,
    ttl=timedelta(minutes=20),
    on_save=_write_audit_entry,
    suffix="Protocol",
)


def _create_claims(collection: str, **options: Any) -> dibs.Claims:
    return dibs.Claims(
        collection,
        access=_get_access,
        display_name=lambda _caller, _document: "User",
        get_schedule=lambda document: document.data["schedule"],
        get_time_zone=lambda document: document.data["timeZone"],
        on_claim=lambda transaction, document, _check: transaction.update(
            document.path, {"claimCount": Increment(1)}
        ),
        **options,
    )


_rewards = _create_claims("rewards", suffix="Reward")
_doses = _create_claims(
    "medications",
    on_undo=lambda transaction, document, _check: transaction.update(
        document.path, {"claimCount": Increment(-1)}
    ),
    max_tap_age=timedelta(hours=24),
    suffix="Dose",
)


def _create_host_document(request: CallableRequest) -> dict[str, Any]:
    Client().document(request.data["path"]).create(request.data["fields"])
    return {}


def _save_protocol(request: CallableRequest) -> dict[str, Any]:
    return _protocols.save(request, {"text": request.data["text"]})


def _import_protocol(request: CallableRequest) -> dict[str, Any]:
    """The lock's display name and the saved text identify the request to the checker."""
    name = f"import {request.raw_request.headers[REQUEST_ID_HEADER]}"
    with _protocols.hold_lock(f"protocols/{request.data['docId']}", display_name=name) as lock:
        lock.save_document({"text": name})
    return {"status": "saved"}


def _force_release_protocol(request: CallableRequest) -> dict[str, Any]:
    return {
        "status": "released"
        if _protocols.force_release_lock(f"protocols/{request.data['docId']}")
        else "free"
    }


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **dibs.functions(
        dibs.Documents(),
        dibs.Checks(),
        _protocols,
        _doses,
        _rewards,
        settings=dibs.Settings(dispatcher=DISPATCHER_NAME),
    ),
    "createHostDocument": https_fn.on_call()(_create_host_document),
    "saveProtocol": https_fn.on_call()(_save_protocol),
    "importProtocol": https_fn.on_call()(_import_protocol),
    "forceReleaseProtocol": https_fn.on_call()(_force_release_protocol),
}
# The deployment manifest: how the platform invokes each function.
ENDPOINTS = {name: vars(function)["__firebase_endpoint__"] for name, function in FUNCTIONS.items()}
