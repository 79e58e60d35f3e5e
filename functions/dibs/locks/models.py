"""Arguments and results of the lock operations."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import Field

from dibs.core.arguments import Arguments
from dibs.core.errors import InvalidArgumentError
from dibs.core.field_types import MAX_SAFE_INTEGER, ClientId, Instant
from dibs.locks.transitions import ConflictReason

Version = Annotated[int, Field(ge=0, le=MAX_SAFE_INTEGER)]


class OnDocument(Arguments):
    doc_id: str  # validated against the collection's path


class OnLock(OnDocument):
    lock_id: ClientId | None = None


class AcquireLock(OnLock):
    take_over: Instant | None = None


class RenewLock(OnDocument):
    lock_id: ClientId
    ticket: str | None = None


class SaveUnderLock(RenewLock):
    save_id: ClientId
    base_version: Version | None = None
    keep_lock: bool = False


class SaveHostFields(SaveUnderLock):
    """`baseFields` has the stored values on which the edit was based, with null for a missing field."""

    base_fields: dict[str, Any] | None = None


class WatchLock(OnDocument):
    watch: bool = True


class Holder(TypedDict):
    uid: str
    name: str
    since: int
    expiresAt: int
    isYou: bool


class Acquired(TypedDict):
    status: Literal["acquired"]
    lockId: str
    version: int | None
    expiresAt: int
    ticket: NotRequired[str]


class Held(TypedDict):
    status: Literal["held"]
    holder: Holder


class Ended(TypedDict):
    status: Literal["ended"]


class Renewed(TypedDict):
    status: Literal["renewed"]
    expiresAt: int
    ticket: NotRequired[str]


class Lost(TypedDict):
    status: Literal["lost"]
    holder: Holder | None


class Saved(TypedDict):
    status: Literal["saved"]
    version: int | None


class Conflict(TypedDict):
    status: Literal["conflict"]
    reason: ConflictReason
    version: int | None
    holder: Holder | None


class ReleaseResult(TypedDict):
    status: Literal["released", "not_held"]


class WatchResult(TypedDict):
    status: Literal["watching", "not_watching", "free"]


def split_save_request(data: object) -> tuple[SaveHostFields, dict[str, object]]:
    """Separates the data of a host app's save callable into the lock's arguments and the host's content.

    The client sends the lock's arguments under `dibs`, so that an edited field can have any other name. It
    repeats them at the top level, where they are not content.
    """
    if not isinstance(data, dict):
        raise InvalidArgumentError("data", "must be an object")
    source = data["dibs"] if isinstance(data.get("dibs"), dict) else data
    lock_data = {name: source[name] for name in SaveHostFields.get_json_names() & source.keys()}
    content = {
        name: value
        for name, value in data.items()
        if value is not source and not (name in lock_data and value == lock_data[name])
    }
    return SaveHostFields.parse_data(lock_data), content
