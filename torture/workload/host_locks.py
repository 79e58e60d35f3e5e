"""Edits of an adopter's document by clients and by a job that holds a server-side lock."""

from torture.history import Json
from torture.workload.device import Device


def edit_protocol(device: Device) -> None:
    lock: Json = {"docId": device.group.id, "lockId": device.generate_id()}
    response = device.call_operation("acquireLockProtocol", **lock)
    if response["status"] != "acquired" or device.draw_boolean(0.1):  # abandons the lock
        return
    if device.draw_boolean(0.3):
        device.call_operation("renewLockProtocol", **lock)
    if device.draw_boolean(0.2):
        device.call_operation("releaseLockProtocol", **lock)
    save_id = device.generate_id()
    device.call_operation(
        "saveProtocol", **lock, saveId=save_id, baseVersion=response["version"], text=save_id
    )


def import_protocol(device: Device) -> None:
    response = device.call_operation("importProtocol", docId=device.group.id)
    if response["status"] == "lock_held" and device.draw_boolean(0.3):
        device.call_operation("forceReleaseProtocol", docId=device.group.id)
