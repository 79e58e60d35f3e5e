"""Sends messages through Firebase Cloud Messaging, and classifies each response."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import batched
from typing import Literal

import firebase_admin
from firebase_functions import logger

# Lazy, because the callables never send a push and must not load it in a cold start.
lazy from firebase_admin import messaging

from dibs.core.ids import generate_id
from dibs.notifications.records import Device
from dibs.runtime.firebase_app import get_firebase_app

# "rejected" is a message that FCM will never accept.
type SendOutcome = Literal["sent", "rejected", "unregistered", "retry"]

# `send_each` accepts 500 messages, but starts a thread for each, and its connection pool holds 100.
_BATCH_SIZE = 100
_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class PushMessage:
    device: Device
    title: str
    body: str
    # A push replaces any on the screen that has the same tag, so a duplicate shows once.
    tag: str
    data: dict[str, str]


@cache
def get_messaging_app(project: str) -> firebase_admin.App | None:
    """A second app with the host's credentials and a short timeout. None for a demo project."""
    if project.startswith("demo-"):
        return None
    # The name is unique, because two threads can both get here before either result is cached.
    app: firebase_admin.App = firebase_admin.initialize_app(
        get_firebase_app().credential,
        {"projectId": project, "httpTimeout": _TIMEOUT_SECONDS},
        f"dibs-push-{generate_id()}",
    )
    return app


def send_messages(messages: Sequence[PushMessage], project: str) -> list[SendOutcome]:
    if not messages:
        return []
    if (app := get_messaging_app(project)) is None:
        logger.info("push not sent: a demo project has no FCM", message_count=len(messages))
        return ["sent"] * len(messages)
    return [
        _classify_error(response.exception)
        for batch in batched(messages, _BATCH_SIZE, strict=False)
        for response in messaging.send_each(list(map(_to_sdk_message, batch)), app=app).responses
    ]


def _to_sdk_message(message: PushMessage) -> messaging.Message:
    return messaging.Message(
        **{message.device["kind"]: message.device["address"]},
        notification=messaging.Notification(message.title, message.body),
        data=message.data | {"tag": message.tag},
        webpush=messaging.WebpushConfig(
            # After an hour offline, a device would show a message that may no longer be true. At normal
            # urgency, a sleeping device may not receive it within that hour.
            headers={"TTL": "3600", "Urgency": "high"},
            notification=messaging.WebpushNotification(tag=message.tag),
        ),
    )


def _classify_error(error: firebase_admin.exceptions.FirebaseError | None) -> SendOutcome:
    if error is None:
        return "sent"
    logger.warn("push failed", code=error.code)
    if isinstance(error, messaging.UnregisteredError | messaging.SenderIdMismatchError):
        return "unregistered"
    return "rejected" if error.code == "INVALID_ARGUMENT" else "retry"
