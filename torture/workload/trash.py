"""Deletes, restores and purges the group's documents, and reads their revisions."""

from torture.workload.device import Device


def delete_document(device: Device) -> None:
    """Another device restores the document when its next acquire is `forbidden`, which races the purge."""
    document_id = device.random.choice(device.group.document_ids)
    if device.call_operation("deleteDocument", docId=document_id)[
        "status"
    ] == "deleted" and device.draw_boolean(0.4):
        device.call_operation(
            "purgeDocument", caller=device.random.choice(device.group.users), docId=document_id
        )


def restore_document(device: Device, index: int) -> None:
    """Restores the group's document at `index`, or replaces it if it has been purged."""
    group = device.group
    response = device.call_operation("restoreDocument", caller=group.creator, docId=group.document_ids[index])
    if response.get("status") == "forbidden":
        group.document_ids[index] = device.call_operation(
            "createDocument",
            caller=group.creator,
            groupId=group.id,
            title="Notes",
            requestId=device.generate_id(),
        )["docId"]


def read_revision(device: Device) -> None:
    document_id = device.random.choice(device.group.document_ids)
    if revisions := device.call_operation("listRevisions", docId=document_id).get("revisions"):
        device.call_operation(
            "getRevision", docId=document_id, version=device.random.choice(revisions)["version"]
        )
