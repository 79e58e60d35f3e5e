"""Updates tasks after a member has left their group."""

from collections.abc import Callable

from dibs.core.ids import generate_id
from dibs.firestore.batches import read_with_retries, run_batch_transaction
from dibs.firestore.paths import get_document_id
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction
from dibs.groups.records import GROUPS
from dibs.tasks.records import TASKS
from dibs.tasks.repository import find_task, write_task
from dibs.tasks.rotation import create_rotation, list_turns


def remove_assignee(store: Store, group_id: str, uid: str, is_member: Callable[[Transaction], bool]) -> None:
    """Takes a former member out of every rotation. If it was their turn, it passes to the next assignee."""

    def write_rotation(transaction: Transaction, path: str) -> None:
        loaded = find_task(transaction, get_document_id(path))
        if loaded is None or uid not in loaded.task.get("assignees", ()) or is_member(transaction):
            return
        turns = [other for other in list_turns(loaded.task, loaded.state, transaction.now) if other != uid]
        assignees = [other for other in loaded.task["assignees"] if other != uid]
        fields = create_rotation(assignees, turns[0] if turns else None, loaded.state, transaction.now)
        write_task(transaction, loaded, loaded.state, fields | {"agendaId": generate_id()})

    (group,) = read_with_retries(store, [store.get_path(GROUPS, group_id)])
    if paths := [store.get_path(TASKS, task_id) for task_id in (group.data or {}).get("taskIds", ())]:
        snapshots = read_with_retries(store, paths)
        assigned = [task for task in snapshots if task.data and uid in task.data.get("assignees", ())]
        run_batch_transaction(store, assigned, write_rotation)
