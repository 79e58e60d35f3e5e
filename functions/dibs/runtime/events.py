"""The transactional outbox: an event is written in the commit that causes it, and delivered afterwards."""

from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, Protocol, TypedDict, runtime_checkable

from dibs.core.clock import get_expiry_time
from dibs.core.ids import generate_id
from dibs.firestore.paths import Collection
from dibs.firestore.transaction import Transaction

OUTBOX = Collection("announcements", expires=True)

type Language = Literal["en", "ko"]
type LocalizedText = Mapping[Language, str]
# Replaced in the client's types by the union of the registered kinds.
type NoticeKind = str


class Event(TypedDict):
    """The fields that all events have. Each feature extends it."""

    kind: NoticeKind
    groupId: str | None  # the audience, if the event has one
    path: str  # the document that the event is about
    title: str | None
    byName: str | None  # the user who caused it
    at: int
    # True if `groupId` may be one of the host app's own IDs. Without such an audience, it is then ignored.
    hostGroup: NotRequired[bool]
    urgent: NotRequired[bool]  # whether its push ignores quiet hours


@dataclass(frozen=True, kw_only=True)
class EventType:
    """How one kind of event is described and pushed.

    Args:
        schema: The `Event` subclass that has the event's fields.
        get_message: Returns the body of the push. It may contain `{who}`, the `byName` as the subject of a
            sentence, and `{time}` and `{date}`, from `at`.
        is_current: Takes the transaction, the event and a recipient's uid. False if the event's message is
            no longer true for them, in which case it is not pushed.
        link_fields: The event's fields that a push carries, so that a click can open the right page.
        collapses: Whether a push replaces earlier ones about the same `path`.
        reaches_non_members: Whether a named recipient gets it even if they are outside its audience.
    """

    kind: str
    schema: type
    get_message: Callable[[Any], LocalizedText]
    is_current: Callable[[Transaction, Any, str], bool] = lambda _transaction, _event, _uid: True
    link_fields: tuple[str, ...] = ()
    collapses: bool = True
    reaches_non_members: bool = False


@dataclass(frozen=True)
class Audience:
    """The users who may receive the events that have one `groupId`."""

    uids: frozenset[str]
    time_zone: str
    name: str


@runtime_checkable
class AudienceProvider(Protocol):
    def get_audiences(self, transaction: Transaction, ids: AbstractSet[str], /) -> dict[str, Audience]:
        """The audiences that exist, by ID, from one guarded read."""


def enqueue_event(
    transaction: Transaction,
    event: Event,
    *,
    recipient_uids: Iterable[str] | None = None,
    excluded_uid: str | None = None,
) -> None:
    """Sends `event` to `recipient_uids`, or by default to its whole audience, except `excluded_uid`."""
    transaction.create_document(
        transaction.get_path(OUTBOX, generate_id()),
        {
            "notice": event,
            "to": None if recipient_uids is None else list(recipient_uids),
            "but": excluded_uid,
            "announcedAt": transaction.now,
            "expiresAt": get_expiry_time(transaction.now),
        },
    )
