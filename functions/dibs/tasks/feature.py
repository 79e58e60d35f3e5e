"""Registers `dibs.Checks`."""

from collections.abc import Callable

from dibs.claims.history import MAX_PAGE_BYTES
from dibs.claims.models import MAX_HISTORY_DAYS
from dibs.claims.records import Act, Check, NotDueError, StaleCheckError
from dibs.claims.transitions import LATE_ARRIVAL_MS, MAX_ALSO_BY, MAX_FUTURE_CHECKS
from dibs.firestore.query import Query
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction
from dibs.groups.feature import Groups
from dibs.groups.records import Group
from dibs.notifications.feature import Notifications
from dibs.runtime.deletion import LARGE_RECORD_PAGE_SIZE, OwnedRecords
from dibs.runtime.feature import Feature, MessageJob, ScheduledJob
from dibs.schedules.arguments import MAX_DOSES_PER_DAY, MAX_GAP_MINUTES
from dibs.tasks import agenda, edits, events, export, history, lifecycle, models, records, reminders, taps
from dibs.tasks.day_changes import change_local_days
from dibs.tasks.member_removal import remove_assignee
from dibs.tasks.reminder_rules import RUN_INTERVAL_MINUTES
from dibs.tasks.stock_adjustments import adjust_stock

_CLIENT_QUERIES = (
    Query(records.CHECKS, (("groupId", "=="),)),
    Query(records.ACTS, (("groupId", "=="),), order_by="recordedAt", descending=True),
)
_OWNED_ERAS = (OwnedRecords(records.ERAS, "taskId"),)


class Checks(Feature):
    """Tasks that a group does once in each period, with their history, reminders, turns and stock.

    ```python
    globals().update(dibs.functions(dibs.Checks()))
    ```
    """

    required_features = (Groups, Notifications)
    event_types = events.EVENT_TYPES
    errors = (NotDueError, StaleCheckError)
    quotas = (records.ACT_QUOTA,)
    collections = (records.TASKS, records.DELETED_TASKS, records.CHECKS, records.ACTS, records.ERAS)
    queries = (
        *records.CLAIM_COLLECTIONS.queries,
        export.GROUP_ACTS_QUERY,
        export.TASK_ACTS_QUERY,
        export.TASKS_QUERY,
        export.DELETED_TASKS_QUERY,
        reminders.DUE_TASKS_QUERY,
        *_CLIENT_QUERIES,
    )
    group_records = (
        OwnedRecords(records.TASKS, "groupId", dependents=_OWNED_ERAS, page_size=LARGE_RECORD_PAGE_SIZE),
        OwnedRecords(records.DELETED_TASKS, "groupId", dependents=_OWNED_ERAS),
        OwnedRecords(records.CHECKS, "groupId"),
        OwnedRecords(records.ACTS, "groupId"),
    )
    limits = frozendict(
        {
            "Tasks in a group": models.MAX_TASKS,
            "Taps in a check's `alsoBy`": MAX_ALSO_BY,
            "Checks of a task for periods that have not started": MAX_FUTURE_CHECKS,
            "Days in one `getHistory`": MAX_HISTORY_DAYS,
            "Bytes in one page of `getHistory` or `exportHistory`": MAX_PAGE_BYTES,
            "Coming periods in one `getAgenda`, shared equally by its tasks": agenda.MAX_AGENDA_PERIODS,
        }
    )
    client_constants = frozendict(
        MAX_TAP_AGE_MS=taps.MAX_TAP_AGE_MS,
        LATE_ARRIVAL_MS=LATE_ARRIVAL_MS,
        MAX_GAP_MINUTES=MAX_GAP_MINUTES,
        MAX_HISTORY_DAYS=MAX_HISTORY_DAYS,
        MAX_DOSES_PER_DAY=MAX_DOSES_PER_DAY,
        MAX_STOCK_AMOUNT=models.MAX_STOCK_AMOUNT,
        MAX_TASKS=models.MAX_TASKS,
    )
    client_types = (records.Task, Act, Check)

    def __init__(self) -> None:
        self.operations = {
            "createTask": lifecycle.create_task,
            "updateTask": edits.update_task,
            "pauseTasks": edits.pause_tasks,
            "adjustStock": adjust_stock,
            "deleteTask": lifecycle.delete_task,
            "previewSchedule": agenda.preview_schedule,
            "getAgenda": agenda.get_agenda,
            "checkTask": taps.check_task,
            "logCheck": taps.log_check,
            "undoCheck": taps.undo_check,
            "getHistory": history.get_history,
            "exportHistory": export.export_history,
        }
        self.jobs = {
            "sendReminders": ScheduledJob(RUN_INTERVAL_MINUTES, reminders.send_reminders),
            "remindTasks": MessageJob(reminders.TOPIC, reminders.remind_tasks),
        }

    def handle_member_removed(
        self, store: Store, group_id: str, uid: str, is_member: Callable[[Transaction], bool]
    ) -> None:
        remove_assignee(store, group_id, uid, is_member)

    def handle_local_days_changed(
        self, transaction: Transaction, group: Group, updated_group: Group
    ) -> Callable[[], None]:
        return change_local_days(transaction, group, updated_group)
