"""Verifies that each event is enqueued in the commit that causes it, and reaches each recipient once."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from torture.checker.checks import CheckIndex, get_tap_times, list_dose_times, list_timing_edits
from torture.checker.database import Change, Database
from torture.checker.findings import Findings, Rule
from torture.checker.taps import is_new_winner
from torture.history import MINUTE_MS, Json

_RULE = Rule.NOTIFICATIONS


@dataclass(frozen=True)
class Event:
    kind: str
    path: str  # of the document or task
    recipient_uids: frozenset[str] | None = None  # None for the whole group
    excluded_uid: str | None = None
    is_required: bool = True


def verify_events(database: Database, findings: Findings, checks: CheckIndex) -> None:
    derivations: dict[str, Callable[[Change], Iterator[Event]]] = {
        "documents": partial(_derive_lock_events, findings),
        "protocols": _derive_host_lock_events,
        "checks": partial(_derive_tap_events, database, findings, checks),
        "tasks": _derive_stock_events,
        "groups": _derive_member_events,
    }
    expected_events = {
        (change.commit_index, event.kind, event.path): (event, change)
        for collection_id, derive_events in derivations.items()
        for change in database.changes[collection_id]
        for event in derive_events(change)
    }

    # By notification ID, then by uid.
    notifications: defaultdict[str, dict[str, Change]] = defaultdict(dict)
    for change in database.changes["notifications"]:
        findings.assert_rule(not change.before, _RULE, change.request, f"it overwrote {change.path}")
        notifications[change.id][change.path.split("/")[1]] = change

    for change in database.changes["announcements"]:
        if not change.before:
            stored_event = change.after["notice"]
            kind, path = stored_event["kind"], stored_event["path"]
            match = expected_events.pop((change.commit_index, kind, path), None)
            # The time causes a reminder, not a change. `verify_reminders` verifies those.
            findings.assert_rule(
                match or kind == "task_due", _RULE, change.request, f"unexpected {kind} event"
            )
            event = match[0] if match else Event(kind, path)
            _verify_delivery(database, findings, change, event, notifications.pop(change.id, {}))
    for event, change in expected_events.values():
        findings.assert_rule(not event.is_required, _RULE, change.request, f"missing {event.kind} event")
    for notification_id in notifications:
        findings.add_violation(_RULE, None, f"notification {notification_id} has no outbox entry")


def _verify_delivery(
    database: Database, findings: Findings, enqueue: Change, event: Event, notifications: dict[str, Change]
) -> None:
    _, *later_changes = database.timelines[enqueue.path].changes
    if not later_changes or later_changes[-1].after:
        findings.add_violation(_RULE, enqueue.request, f"{event.kind} is still in the outbox")
        return
    # The commit that writes the inboxes also deletes the entry, unless there are pushes to send first.
    delivery = min([*later_changes, *notifications.values()], key=lambda change: change.commit_index)
    findings.case_counts["events with pushes"] += delivery.commit_index < later_changes[-1].commit_index
    group_id = enqueue.after["notice"]["groupId"]
    member_uids = database.get_members_before(group_id, delivery.commit_index).keys()
    expected_uids = set(member_uids) if event.recipient_uids is None else member_uids & event.recipient_uids
    if group_id is None or (event.kind == "member_removed" and member_uids):
        expected_uids = set(event.recipient_uids or ())
    expected_uids -= {event.excluded_uid}
    notified_uids = {uid for uid, change in notifications.items() if change.after.get("kind") == event.kind}
    findings.assert_rule(
        expected_uids == notified_uids == notifications.keys(),
        _RULE,
        enqueue.request,
        f"{event.kind} was delivered to {sorted(notifications)}, not {sorted(expected_uids)}",
    )
    findings.case_counts[f"events: {event.kind}"] += 1
    findings.case_counts["notifications"] += len(notifications)
    findings.case_counts["events delivered by the sweep"] += (
        delivery.request.function != "deliverAnnouncement"
    )


def _derive_lock_events(findings: Findings, change: Change) -> Iterator[Event]:
    request = change.request
    if not change.after:
        yield Event("document_deleted", change.path, excluded_uid=request.uid)
        return
    old_uid, new_uid = change.before.get("editingBy"), change.after.get("editingBy")
    old_watchers, new_watchers = (
        frozenset(state.get("editingWatchers", ())) for state in (change.before, change.after)
    )
    if old_uid and not new_uid:
        findings.assert_rule(
            not new_watchers, _RULE, request, "editingWatchers was not cleared with the lock"
        )
        if old_watchers:
            yield Event("lock_free", change.path, old_watchers)
        return
    # A watch ends without an event only if its user cancels it or acquires the lock.
    findings.assert_rule(
        old_watchers ^ new_watchers <= {request.uid}, _RULE, request, "it changed another user's watch"
    )
    if old_uid and old_uid != new_uid:
        yield Event("lock_taken", change.path, frozenset({old_uid}))
    elif old_uid and new_watchers - old_watchers - {old_uid}:
        yield Event("lock_wanted", change.path, frozenset({old_uid}))


def _derive_host_lock_events(change: Change) -> Iterator[Event]:
    """The workload watches no host lock, and the server's own lock has no recipient."""
    old_uid, new_uid = change.before.get("editingBy"), change.after.get("editingBy")
    if old_uid and old_uid in change.before.get("editors", ()) and new_uid not in {None, old_uid}:
        yield Event("lock_taken", change.path, frozenset({old_uid}))


def _derive_tap_events(
    database: Database, findings: Findings, checks: CheckIndex, change: Change
) -> Iterator[Event]:
    task_id, request = (change.before or change.after)["taskId"], change.request
    path = f"tasks/{task_id}"
    task = database.timelines[path].get_state_before(change.commit_index)
    if is_new_winner(change):
        yield Event("task_checked", path, excluded_uid=request.uid)
        _verify_gap(findings, change, task, checks.get_checks_before(task_id, change.commit_index))
        is_confirmed = request.arguments.get("doneAnyway") and task["minGapMinutes"] is None
        if change.after["tooClose"] and not is_confirmed:
            yield Event("possible_double", path)
    elif not change.after:
        # After an edit, one period can contain the checks of several earlier ones, and then stays done.
        is_edited = any(
            edit.commit_index < change.commit_index for edit in list_timing_edits(database, task_id)
        )
        may_stay_done = is_edited and checks.get_checks_before(task_id, change.commit_index + 1)
        yield Event("task_reopened", path, excluded_uid=request.uid, is_required=not may_stay_done)
    elif get_tap_times(change.after).keys() - get_tap_times(change.before).keys():
        yield Event("possible_double", path)


def _verify_gap(findings: Findings, change: Change, task: Json, other_checks: list[Json]) -> None:
    if (gap_minutes := task["minGapMinutes"]) is None:
        if "slots" not in task["schedule"]:
            return
        # A quarter of the shortest time between two slots. The workload's slots are evenly spaced.
        gap_minutes = 24 * 60 / len(task["schedule"]["slots"]) / 4
    check = change.after
    is_too_close = not check["skipped"] and any(
        abs(check["checkedAt"] - at) < gap_minutes * MINUTE_MS for at in list_dose_times(other_checks)
    )
    findings.assert_rule(
        check["tooClose"] == is_too_close, _RULE, change.request, f"tooClose must be {is_too_close}"
    )


def _derive_stock_events(change: Change) -> Iterator[Event]:
    if (stock := change.before.get("stock")) and change.after["stock"]["count"] <= stock["warnAt"] < stock[
        "count"
    ]:
        yield Event("stock_low", change.path)


def _derive_member_events(change: Change) -> Iterator[Event]:
    for uid, member in change.before.get("members", {}).items():
        role = change.after["members"].get(uid, {}).get("role")
        if role != member["role"] and uid != change.request.uid:
            yield Event("role_changed" if role else "member_removed", change.path, frozenset({uid}))
