"""Deletes a group or an account while a member writes to the group."""

from functools import partial

from dibs.testing import race
from torture.history import Json
from torture.workload.device import Device
from torture.workload.schedules import SLOT_SCHEDULES, TIME_ZONES


def delete_group_or_account(device: Device) -> None:
    member = device.sign_up()

    def create_resource(operation: str, **arguments: object) -> Json:
        return device.call_operation(operation, requestId=device.generate_id(), **arguments)  # type: ignore[arg-type]

    group_id = create_resource("createGroup", name="Deleted", timeZone=TIME_ZONES[0], memberName="Owner")[
        "groupId"
    ]
    code = create_resource("createInvite", groupId=group_id)["code"]
    call_as_member = partial(device.call_operation, caller=member)
    call_as_member("joinGroup", code=code, memberName="Member")
    document_id = create_resource("createDocument", groupId=group_id, title="Notes")["docId"]
    task_id = create_resource("createTask", groupId=group_id, title="Feed", schedule=SLOT_SCHEDULES[0])[
        "taskId"
    ]
    tap: Json = {"taskId": task_id, "tappedAt": device.get_time_ms(), "offline": True}
    call_as_member("checkTask", **tap, tapId=device.generate_id())
    text: Json = {"docId": document_id, "baseVersion": 1, "title": "Notes", "content": "Text"}
    race(
        partial(call_as_member, "checkTask", **tap, tapId=device.generate_id()),
        partial(call_as_member, "saveDraft", **text, draftId=device.generate_id(), sequence=1),
        partial(
            call_as_member, "saveDocument", **text, lockId=device.generate_id(), saveId=device.generate_id()
        ),
        partial(call_as_member, "updateTask", taskId=task_id, schedule=SLOT_SCHEDULES[1]),
        partial(call_as_member, "registerDevice", fid=device.generate_id()),
        device.random.choice(
            [
                partial(device.call_operation, "deleteGroup", groupId=group_id),
                partial(call_as_member, "deleteAccount"),
            ]
        ),
    )
