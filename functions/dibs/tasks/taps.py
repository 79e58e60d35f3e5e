"""The operations that record and undo a tap: the claim engine, with a group's access, quota and events."""

from dataclasses import replace

from dibs.claims.config import ClaimConfig
from dibs.claims.models import Checked, Undone
from dibs.claims.records import Tap
from dibs.claims.service import ClaimService, ClaimTarget, Outcome, find_repeat_result
from dibs.core.clock import DAY_MS
from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.membership import parse_memberships, require_member
from dibs.groups.records import MEMBERSHIPS
from dibs.runtime.access import Access, Authorization, Document
from dibs.runtime.context import RequestContext
from dibs.runtime.quotas import consume_quota, get_usage_path
from dibs.tasks import models, stock
from dibs.tasks.events import enqueue_claim_event, enqueue_low_stock
from dibs.tasks.records import ACT_QUOTA
from dibs.tasks.repository import LoadedTask, create_repository, find_task, write_derived_fields

MAX_TAP_AGE_MS = DAY_MS

_SERVICE = ClaimService(
    ClaimConfig(
        max_tap_age_ms=MAX_TAP_AGE_MS,
        on_claim=stock.take_dose,
        on_duplicate=stock.take_dose,
        on_undo=stock.refund_dose,
    )
)


def check_task(context: RequestContext, arguments: models.CheckTask) -> Checked | Undone:
    """Records a tap. Of all the taps for one period, the first to arrive is `checked`."""
    arrived_at = context.store.get_time_ms()

    def record_tap(transaction: Transaction) -> Checked | Undone:
        loaded = _load_task(transaction, context.uid, arguments.task_id, arguments.tap_id, arguments.for_uid)
        repository = create_repository(transaction, arguments.task_id)
        state = loaded.state if loaded else None
        if result := find_repeat_result(repository, state, context.uid, arguments.tap_id):
            return result
        if loaded is None:
            raise ForbiddenError
        target = _create_target(transaction, context, loaded)
        is_logged = isinstance(arguments, models.LogCheck)
        request = _SERVICE.create_request(target, arguments, arrived_at, is_logged=is_logged)
        tap = _assign_credit(transaction, request.tap, loaded.task["groupId"], arguments)
        outcome = _SERVICE.record_tap(target, replace(request, tap=tap))
        _write_task_changes(transaction, loaded, target, outcome)
        return outcome.result

    return run_transaction(context.store, record_tap)


def log_check(context: RequestContext, arguments: models.LogCheck) -> Checked | Undone:
    """`checkTask` for an entry of any age and any period, also outside the schedule, marked `logged`."""
    return check_task(context, arguments)


def undo_check(context: RequestContext, arguments: models.OnTap) -> Undone:
    """Undoes any member's tap, even one that has not arrived yet."""

    def undo_tap(transaction: Transaction) -> Undone:
        loaded = _load_task(transaction, context.uid, arguments.task_id, arguments.tap_id, None)
        if loaded is None:
            act = create_repository(transaction, arguments.task_id).read_act(arguments.tap_id)
            if act and act["undone"]:
                return {"status": "undone", "revision": 0}
            raise ForbiddenError
        target = _create_target(transaction, context, loaded)
        outcome = _SERVICE.undo_tap(target, arguments.tap_id)
        _write_task_changes(transaction, loaded, target, outcome)
        return outcome.result

    return run_transaction(context.store, undo_tap)


def _load_task(
    transaction: Transaction, uid: str, task_id: str, tap_id: str, credited_uid: str | None
) -> LoadedTask | None:
    """Reads in one round trip all that a tap or an undo normally needs, and checks the caller's membership.

    Returns None for a deleted task that has an act with this `tap_id`.
    """
    repository = create_repository(transaction, task_id)
    transaction.prefetch_documents(
        repository.state_path,
        repository.get_act_path(tap_id),
        get_usage_path(transaction, uid),
        *(transaction.get_path(MEMBERSHIPS, member_uid) for member_uid in {uid, credited_uid or uid}),
    )
    loaded = find_task(transaction, task_id)
    record = loaded.task if loaded else repository.read_act(tap_id)
    if record is None:
        raise ForbiddenError
    require_member(transaction, uid, record["groupId"])
    return loaded


def _create_target(transaction: Transaction, context: RequestContext, loaded: LoadedTask) -> ClaimTarget:
    repository, group_id = create_repository(transaction, loaded.id), loaded.task["groupId"]
    document = Document(repository.state_path, loaded.task, {}, transaction.get_guarded)
    display_name = require_member(transaction, context.uid, group_id)["name"]
    return ClaimTarget(
        repository=repository,
        state=loaded.state,
        caller=context.caller,
        authorization=Authorization(document, Access.TAKE_OVER, display_name),
        check_fields={"groupId": group_id},
        act_fields={"groupId": group_id, "title": loaded.task["title"]},
    )


def _assign_credit(transaction: Transaction, tap: Tap, group_id: str, arguments: models.CheckTask) -> Tap:
    if arguments.for_name:
        return {**tap, "by": None, "byName": arguments.for_name}
    if not arguments.for_uid:
        return tap
    memberships = parse_memberships(
        transaction.get_unguarded(transaction.get_path(MEMBERSHIPS, arguments.for_uid))
    )
    if group_id not in memberships:
        raise InvalidArgumentError("forUid", "is not a member of the task's group")
    return {**tap, "by": arguments.for_uid, "byName": memberships[group_id]["name"]}


def _write_task_changes[Result](
    transaction: Transaction, loaded: LoadedTask, target: ClaimTarget, outcome: Outcome[Result]
) -> None:
    uid = target.caller.uid
    if transaction.has_writes:
        consume_quota(transaction, uid, ACT_QUOTA)
    if outcome.written_state:
        write_derived_fields(transaction, loaded, outcome.written_state)
    for event in outcome.events:
        enqueue_claim_event(transaction, loaded, event, uid, target.authorization.display_name)
    if (count := outcome.hook_data.get("lowStockCount")) is not None:
        enqueue_low_stock(transaction, loaded, count)
