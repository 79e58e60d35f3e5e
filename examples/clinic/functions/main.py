from datetime import timedelta
from typing import Any
from uuid import uuid4

import firebase_admin
from firebase_functions import https_fn
from google.cloud.firestore import SERVER_TIMESTAMP, Increment

import dibs

firebase_admin.initialize_app()

VET_ACCESS = {"vet": dibs.Access.EDIT, "director": dibs.Access.TAKE_OVER}
STAFF_ACCESS = VET_ACCESS | {"nurse": dibs.Access.EDIT}


def get_role(caller: dibs.Caller, document: dibs.Document) -> Any:
    return (document.read(f"clinics/{document.params['clinicId']}/staff/{caller.uid}") or {}).get("role")


locks = dibs.Locks(
    "clinics/{clinicId}/protocols",
    access=lambda caller, protocol: VET_ACCESS.get(get_role(caller, protocol), dibs.Access.NONE),
    display_name=lambda caller, _protocol: caller.token.get("name", "A vet"),
    ttl=timedelta(minutes=2),
    on_save=lambda transaction, protocol, fields: transaction.create(
        f"{protocol.path}/audit/{uuid4()}", {**fields, "by": transaction.caller.uid, "at": SERVER_TIMESTAMP}
    ),
)
doses = dibs.Claims(
    "clinics/{clinicId}/medications",
    access=lambda caller, drug: STAFF_ACCESS.get(get_role(caller, drug), dibs.Access.NONE),
    display_name=lambda caller, _drug: caller.token.get("name", "A colleague"),
    get_schedule=lambda drug: drug.data["schedule"],
    get_time_zone=lambda drug: drug.data["timeZone"],
    on_claim=lambda transaction, drug, _check: transaction.update(drug.path, {"stock": Increment(-1)}),
    on_duplicate=lambda transaction, drug, _check: transaction.update(drug.path, {"stock": Increment(-1)}),
    on_undo=lambda transaction, drug, _check: transaction.update(drug.path, {"stock": Increment(1)}),
    max_tap_age=timedelta(hours=24),
    suffix="Dose",
)
globals().update(dibs.functions(locks, doses, settings=dibs.Settings(database="clinic", dispatcher="api")))


@https_fn.on_call()
def saveProtocol(request: https_fn.CallableRequest[Any]) -> dict[str, Any]:
    body = request.data.get("body") if isinstance(request.data, dict) else None
    if not isinstance(body, str) or len(body) > 10_000:
        raise https_fn.HttpsError(https_fn.FunctionsErrorCode.INVALID_ARGUMENT, "At most 10,000 characters.")
    return locks.save(request, {"body": body})
