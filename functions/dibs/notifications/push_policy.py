"""Decides whether a push is dropped, held until quiet hours end, or sent now."""

from dataclasses import dataclass

from dibs.core.ids import compute_digest
from dibs.firestore.transaction import Transaction
from dibs.notifications.audiences import is_allowed_recipient
from dibs.notifications.fcm import PushMessage
from dibs.notifications.messages import format_push
from dibs.notifications.quiet_hours import get_quiet_hours_end
from dibs.notifications.records import NotificationSettings, Push, read_settings
from dibs.runtime.events import Audience
from dibs.runtime.feature import Backend

MAX_ATTEMPTS = 6


@dataclass(frozen=True)
class Hold:
    until: int


@dataclass(frozen=True)
class Send:
    tag: str
    messages: dict[str, PushMessage]  # by device key


def decide_push(
    backend: Backend, transaction: Transaction, push: Push, audience: Audience | None
) -> Hold | Send | None:
    """Returns None if the push is to be dropped."""
    uid, event = push["uid"], push["notice"]
    settings, event_types = read_settings(transaction, uid), backend.event_types.get(event["kind"], [])
    devices = {key: device for key, device in settings["devices"].items() if key not in push["reached"]}
    if (
        not (event_types and devices)
        or push["attempts"] >= MAX_ATTEMPTS
        or event["kind"] in settings["mutedKinds"]
        or not is_allowed_recipient(backend, event, audience, uid)
        or not all(event_type.is_current(transaction, event, uid) for event_type in event_types)
    ):
        return None
    audience_zone = audience.time_zone if audience else None
    user_zone = settings["timeZone"] or audience_zone or _find_device_zone(settings)
    if (
        user_zone
        and not event.get("urgent")
        and (quiet_end := get_quiet_hours_end(settings["quietHours"], user_zone, transaction.now))
    ):
        return Hold(quiet_end)
    event_type = event_types[0]
    tag = compute_digest(event["path"])[:24] if event_type.collapses else push["notificationId"]
    link_names = ("kind", "groupId", *event_type.link_fields)
    data = {name: str(event.get(name)) for name in link_names if event.get(name)}
    data |= {"uid": uid, "notificationId": push["notificationId"]}
    messages = {}
    for key, device in devices.items():
        # Times are formatted in the audience's zone, as the app shows them.
        language = device.get("language") or settings["language"]
        title, body = format_push(event, event_type, language, audience_zone or user_zone)
        messages[key] = PushMessage(device, title, body, tag, data)
    return Send(tag, messages)


def _find_device_zone(settings: NotificationSettings) -> str | None:
    """The time zone of the most recently registered device that gave one."""
    devices = sorted(settings["devices"].values(), key=lambda device: -device["registeredAt"])
    return next(filter(None, (device.get("timeZone") for device in devices)), None)
