"""Looks up who may receive an event."""

from collections.abc import Iterable

from dibs.core.ids import is_document_id
from dibs.firestore.transaction import Transaction
from dibs.runtime.events import Audience, AudienceProvider, Event
from dibs.runtime.feature import Backend


def load_audiences(
    backend: Backend, transaction: Transaction, events: Iterable[Event]
) -> dict[str, Audience]:
    """The audiences of `events` that exist, by `groupId`."""
    group_ids = {
        event["groupId"] for event in events if event["groupId"] and is_document_id(event["groupId"])
    }
    return {
        group_id: audience
        for provider in backend.find_features(AudienceProvider)
        for group_id, audience in provider.get_audiences(transaction, group_ids).items()
    }


def is_allowed_recipient(backend: Backend, event: Event, audience: Audience | None, uid: str) -> bool:
    if audience is None:
        return not event["groupId"] or event.get("hostGroup", False)
    event_types = backend.event_types.get(event["kind"], ())
    return uid in audience.uids or any(event_type.reaches_non_members for event_type in event_types)
