"""Role changes, removals and rejoining."""

from torture.workload.device import Device


def change_role(device: Device) -> None:
    group, role = device.group, device.random.choice(["owner", "member"])
    uid = device.random.choice(group.users[1:]).uid
    device.call_operation("setRole", caller=group.creator, groupId=group.id, uid=uid, role=role)


def remove_member(device: Device) -> None:
    uid = device.random.choice(device.group.users[1:]).uid
    device.call_operation("removeMember", groupId=device.group.id, uid=uid)


def leave_group(device: Device) -> None:
    """The device's user leaves, or the creator removes them."""
    group = device.group
    if device.user != group.creator:
        caller = device.random.choice([device.user, group.creator])
        device.call_operation("removeMember", caller=caller, groupId=group.id, uid=device.user.uid)


def rejoin_group(device: Device) -> None:
    group = device.group
    invite = device.call_operation(
        "createInvite", caller=group.creator, groupId=group.id, requestId=device.generate_id()
    )
    device.was_forbidden = False
    if "code" in invite:
        device.call_operation("joinGroup", code=invite["code"], memberName="Member")
