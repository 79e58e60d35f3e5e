"""The weighted mix of actions that each device performs until the operation limit."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from torture.operation_counter import OperationLimitError
from torture.workload import deletion, host_claims, host_locks, membership, trash
from torture.workload.device import Device
from torture.workload.editing import EditWorkload
from torture.workload.tapping import TapWorkload


def run_operations(device: Device) -> None:
    editing, tapping = EditWorkload(device), TapWorkload(device)
    weights: dict[Callable[[], None], float] = {
        editing.edit_document: 40,
        editing.reuse_leaked_lock: 2,
        partial(trash.delete_document, device): 3,
        partial(trash.read_revision, device): 2,
        partial(host_locks.edit_protocol, device): 4,
        partial(host_locks.import_protocol, device): 3,
        device.replay_call: 6,
        tapping.tap_task: 50,
        tapping.fetch_agenda: 2,
        tapping.read_history: 4,
        tapping.refill_stock: 1,
        tapping.change_schedule: 1.5,
        tapping.change_pause: 1,
        tapping.change_local_days: 0.6,
        partial(host_claims.claim_dose, device): 5,
        partial(host_claims.claim_reward, device): 3,
        partial(deletion.delete_group_or_account, device): 0.7,
        partial(membership.change_role, device): 0.4,
        partial(membership.remove_member, device): 0.2,
    }
    with suppress(OperationLimitError):
        while True:
            device.draw_weighted(weights)()
            if device.was_forbidden and device.draw_boolean(0.5):
                membership.rejoin_group(device)
