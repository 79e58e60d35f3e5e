"""The operations that register, test and unregister a user's push devices."""

from dibs.core.ids import compute_digest
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.notifications import fcm, models
from dibs.notifications.records import DEVICE_OWNERS, SETTINGS, Device, read_settings
from dibs.runtime.context import RequestContext
from dibs.runtime.events import LocalizedText
from dibs.runtime.operations import Done
from dibs.runtime.quotas import Quota, consume_quota, get_usage_path

MAX_DEVICES = 20
TEST_PUSH_QUOTA = Quota("testPushes", 100, "test pushes")

_TEST_MESSAGE: LocalizedText = {"en": "Push works on this device.", "ko": "이 기기로 푸시가 잘 와요."}


def register_device(context: RequestContext, arguments: models.RegisterDevice) -> models.RegistrationResult:
    """Sends the caller's pushes, and no other account's, to this device. At the limit, evicts the oldest.

    `language` is that of this device's pushes. `timeZone` is used for quiet hours if neither the settings nor
    a group give one. A repeat with the same values writes nothing.
    """
    device_key = compute_digest(arguments.address)
    owner_path = context.store.get_path(DEVICE_OWNERS, device_key)
    settings_path = context.store.get_path(SETTINGS, context.uid)

    def write_device(transaction: Transaction) -> bool:
        transaction.prefetch_documents(owner_path, settings_path)
        owner = transaction.get_guarded(owner_path)
        if owner and owner["uid"] != context.uid:
            remove_devices(transaction, owner["uid"], {device_key})
        devices = read_settings(transaction, context.uid)["devices"]
        device = Device(
            kind="fid" if arguments.fid else "token",
            address=arguments.address,
            registeredAt=transaction.now,
            timeZone=arguments.time_zone,
            language=arguments.language,
        )
        if (stored := devices.get(device_key)) and all(
            stored.get(name) == device.get(name) for name in ("kind", "timeZone", "language")
        ):
            return False
        other_keys = sorted(devices.keys() - {device_key}, key=lambda key: -devices[key]["registeredAt"])
        for evicted_key in other_keys[MAX_DEVICES - 1 :]:
            transaction.write_unconditionally(transaction.get_path(DEVICE_OWNERS, evicted_key), None)
        kept_devices = {key: devices[key] for key in other_keys[: MAX_DEVICES - 1]}
        kept_devices[device_key] = device
        transaction.update_document(settings_path, {"devices": kept_devices})
        transaction.update_document(owner_path, {"uid": context.uid})
        return stored is None

    return {"isNew": run_transaction(context.store, write_device)}


def unregister_device(context: RequestContext, arguments: models.Registration) -> Done:
    """Stops the caller's pushes to this device. Call it before signing out."""
    device_keys = {compute_digest(arguments.address)}
    run_transaction(context.store, lambda transaction: remove_devices(transaction, context.uid, device_keys))
    return {}


def send_test_push(context: RequestContext, arguments: models.Registration) -> models.TestPushResult:
    """Sends a push to one of the caller's devices at once, whatever the quiet hours.

    `sent` means that FCM accepted it. After `not_registered`, register the device again.
    """
    device_key = compute_digest(arguments.address)

    def create_message(transaction: Transaction) -> fcm.PushMessage | None:
        transaction.prefetch_documents(
            transaction.get_path(SETTINGS, context.uid), get_usage_path(transaction, context.uid)
        )
        settings = read_settings(transaction, context.uid)
        if (device := settings["devices"].get(device_key)) is None:
            return None
        consume_quota(transaction, context.uid, TEST_PUSH_QUOTA)
        body = _TEST_MESSAGE[device.get("language") or settings["language"]]
        return fcm.PushMessage(device, "Dibs", body, tag="test", data={"uid": context.uid})

    if (message := run_transaction(context.store, create_message)) is None:
        return {"status": "not_registered"}
    (outcome,) = fcm.send_messages([message], context.store.project)
    if outcome == "unregistered":
        unregister_device(context, arguments)
        return {"status": "not_registered"}
    return {"status": "sent" if outcome == "sent" else "failed"}


def remove_devices(transaction: Transaction, uid: str, device_keys: set[str]) -> None:
    devices = read_settings(transaction, uid)["devices"]
    if removed_keys := device_keys & devices.keys():
        kept_devices = {key: devices[key] for key in devices.keys() - removed_keys}
        transaction.update_document(transaction.get_path(SETTINGS, uid), {"devices": kept_devices})
        for key in removed_keys:
            transaction.write_unconditionally(transaction.get_path(DEVICE_OWNERS, key), None)
