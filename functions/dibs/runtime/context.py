"""The caller and the store of one request."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from firebase_functions.https_fn import CallableRequest, FunctionsErrorCode, HttpsError

from dibs.core.errors import ForbiddenError
from dibs.core.ids import is_document_id
from dibs.firestore.store import Store


@dataclass(frozen=True)
class Caller:
    """The signed-in user: `uid`, and the claims of their verified ID `token`.

    ```python
    def get_display_name(caller, document):
        return caller.token.get("name", "Someone")
    ```
    """

    uid: str
    token: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class RequestContext:
    store: Store
    caller: Caller

    @property
    def uid(self) -> str:
        return self.caller.uid


def authenticate_caller(request: CallableRequest[Any]) -> Caller:
    if request.auth is None or request.auth.uid is None:
        raise HttpsError(FunctionsErrorCode.UNAUTHENTICATED, "The request has no ID token. Sign in first.")
    # A custom token may carry any uid, and Dibs uses uids as path segments.
    if not is_document_id(request.auth.uid):
        raise ForbiddenError
    return Caller(request.auth.uid, request.auth.token)
