"""Claims on an adopter's documents."""

from torture.history import Json
from torture.workload.device import Device
from torture.workload.tapping import draw_tap_time


def claim_dose(device: Device) -> None:
    tap: Json = {"taskId": device.group.id, "tapId": device.generate_id()}
    response = device.call_operation(
        "checkTaskDose", **tap, tappedAt=draw_tap_time(device), offline=device.draw_boolean(0.2)
    )
    if "check" in response and device.draw_boolean(0.4):
        # Often another user's tap, which `EDIT` access may not undo.
        device.call_operation("undoCheckDose", taskId=device.group.id, tapId=response["check"]["tapId"])


def claim_reward(device: Device) -> None:
    """Also sends a `tappedAt`, which a `Claims` without `max_tap_age` must ignore."""
    device.call_operation(
        "checkTaskReward", taskId=device.group.id, tapId=device.generate_id(), tappedAt=draw_tap_time(device)
    )
