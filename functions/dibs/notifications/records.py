"""The stored forms of notification settings, devices and queued pushes."""

from typing import Literal, NotRequired, TypedDict, cast

from dibs.firestore.paths import Collection
from dibs.firestore.transaction import Transaction
from dibs.runtime.events import Event, Language, NoticeKind

SETTINGS = Collection("notificationSettings", read_rule="request.auth.uid == documentId")
USERS = Collection("users")
INBOX = Collection("notifications", parent=USERS, read_rule="request.auth.uid == parentId", expires=True)
PUSHES = Collection("pushes", expires=True)
# The owner of each device, so that registering it for one account removes it from another.
DEVICE_OWNERS = Collection("devices")

QuietHours = TypedDict("QuietHours", {"from": str, "to": str})


class Device(TypedDict):
    kind: Literal["fid", "token"]  # an FCM installation ID, or a registration token
    address: str
    registeredAt: int
    timeZone: NotRequired[str | None]
    language: NotRequired[Language | None]


class NotificationSettings(TypedDict):
    """`/notificationSettings/{uid}`. A missing or null field has its default value."""

    quietHours: QuietHours
    timeZone: str | None
    mutedKinds: list[NoticeKind]
    language: Language
    devices: dict[str, Device]  # by the digest of the address


DEFAULT_SETTINGS = NotificationSettings(
    quietHours={"from": "22:00", "to": "07:00"}, timeZone=None, mutedKinds=[], language="en", devices={}
)


class Push(TypedDict):
    """`/pushes/{notificationId}_{uid}`: a push that waits for quiet hours to end, or for a retry."""

    uid: str
    notificationId: str
    notice: Event
    announcedAt: int
    dueAt: int
    shard: int
    attempts: int
    reached: list[str]  # the keys of the devices that need no further attempt
    held: NotRequired[bool]  # whether `dueAt` is the end of quiet hours, as opposed to a retry


def read_settings(transaction: Transaction, uid: str) -> NotificationSettings:
    stored = transaction.get_unguarded(transaction.get_path(SETTINGS, uid)) or {}
    overrides = {name: value for name, value in stored.items() if value is not None}
    return cast("NotificationSettings", {**DEFAULT_SETTINGS, **overrides})
