"""Deliberate bugs, which show that the checker can fail. The Firestore proxy applies one to every write."""

from collections.abc import Callable
from dataclasses import dataclass

from torture.firestore_messages import Message, get_document_path


@dataclass(frozen=True)
class PlantedFault:
    # Takes the name of the running operation or job, and one `Write` message, which it changes in place.
    change_write: Callable[[str, Message], None]
    race_names: tuple[str, ...]  # the scripted races that trigger it


def _remove_version_precondition(write: Message) -> None:
    if write.current_document.HasField("update_time"):
        write.ClearField("current_document")


def _remove_field(write: Message, name: str) -> None:
    """Leaves `name` in the update mask, so the write deletes the field."""
    if name in write.update.fields:
        del write.update.fields[name]


def _convert_to_delete(write: Message) -> None:
    write.delete = write.update.name
    write.ClearField("update_mask")
    write.ClearField("update_transforms")


def _is_update_in(write: Message, collection: str) -> bool:
    return get_document_path(write.update.name).split("/")[-2:-1] == [collection]


def _skip_lock_preconditions(function: str, write: Message) -> None:
    if function in {"acquireLock", "saveDocument"}:
        _remove_version_precondition(write)


def _skip_cleanup_preconditions(function: str, write: Message) -> None:
    if function == "cleanupExpiredLocks":
        _remove_version_precondition(write)


def _drop_idempotency_records(_function: str, write: Message) -> None:
    """Drops the records of applied saves, ended locks and undone taps."""
    fields = write.update.fields
    if _is_update_in(write, "acts") and "undone" in fields and fields["undone"].boolean_value:
        _convert_to_delete(write)
    elif _is_update_in(write, "documents"):
        _remove_field(write, "editingSaves")
        _remove_field(write, "editingFinished")


def _drop_revisions(function: str, write: Message) -> None:
    if function == "saveDocument" and _is_update_in(write, "documentRevisions"):
        _convert_to_delete(write)


def _skip_refunds(function: str, write: Message) -> None:
    if function == "undoCheck" and "stock.count" in write.update_mask.field_paths:
        write.update_mask.field_paths.remove("stock.count")
        _remove_field(write, "stock")


def _apply_edits_to_the_past(function: str, write: Message) -> None:
    """Makes the new schedule cover all time, as if the task had always had it."""
    if function == "updateTask" and "handover" in write.update.fields:
        handover = write.update.fields["handover"].map_value.fields
        handover["coversFrom"].integer_value = handover["regularFrom"].integer_value = 0
        handover["periods"].array_value.Clear()


def _keep_acts_of_deleted_groups(function: str, write: Message) -> None:
    if function in {"deleteGroup", "finishDeletions"} and get_document_path(write.delete).startswith("acts/"):
        write.update.name = write.delete
        write.update_mask.SetInParent()


PLANTED_FAULTS = {
    "no-precondition": PlantedFault(_skip_lock_preconditions, ("save", "acquire")),
    "unconditional-cleanup": PlantedFault(_skip_cleanup_preconditions, ("cleanup",)),
    "no-idempotency-records": PlantedFault(_drop_idempotency_records, ("save", "tap")),
    "no-revision": PlantedFault(_drop_revisions, ("save",)),
    "no-refund": PlantedFault(_skip_refunds, ("tap",)),
    "retroactive-edit": PlantedFault(_apply_edits_to_the_past, ("edit",)),
    "incomplete-deletion": PlantedFault(_keep_acts_of_deleted_groups, ("deletion",)),
}
