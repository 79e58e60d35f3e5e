"""The operation that refills or corrects a task's stock."""

from dibs.core.errors import InvalidArgumentError
from dibs.firestore.transaction import Transaction
from dibs.groups.records import MEMBERSHIPS
from dibs.runtime.context import RequestContext
from dibs.runtime.idempotency import create_idempotently
from dibs.tasks import models
from dibs.tasks.edits import edit_task
from dibs.tasks.records import ACT_QUOTA, TASKS
from dibs.tasks.repository import require_task
from dibs.tasks.stock import add_amount


def adjust_stock(context: RequestContext, arguments: models.AdjustStock) -> models.StockResult:
    """Adds `delta`, which may be negative, to the task's stock. Returns the new count."""

    def write_count(transaction: Transaction) -> models.StockResult:
        loaded = require_task(transaction, context.uid, arguments.task_id)
        if not (stock := loaded.task.get("stock")):
            raise InvalidArgumentError("taskId", "is a task without stock")
        count = add_amount(stock, arguments.delta)
        edit_task(transaction, loaded, {"stock": {**stock, "count": count}})
        return {"count": count}

    store = context.store
    return create_idempotently(
        context,
        arguments,
        write_count,
        scope=f"stock_{arguments.task_id}",
        quota=ACT_QUOTA,
        get_group_id=lambda transaction: require_task(transaction, context.uid, arguments.task_id).task[
            "groupId"
        ],
        prefetch_paths=[store.get_path(TASKS, arguments.task_id), store.get_path(MEMBERSHIPS, context.uid)],
    )
