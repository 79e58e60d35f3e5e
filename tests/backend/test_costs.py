"""The table in docs/costs.md has the real round trips, reads and writes of every operation."""

import re
from pathlib import Path

from dibs.core.clock import DAY_MS, HOUR_MS
from dibs.runtime.context import Caller, RequestContext
from dibs.runtime.operations import invoke_operation
from tests.support.calls import acquire_lock, log_check, undo_check
from tests.support.values import generate_client_id, parse_seoul_time

PAGE = Path(__file__).parents[2] / "docs/costs.md"


class CostRecorder:
    def __init__(self, backend):
        self.backend = backend
        self.rows = {}

    def measure_action(self, label, action):
        self.backend.now += 1
        store = self.backend.store
        store.reset_counters()
        result = action()
        # Firestore bills one read for a query that returns nothing.
        read_count = len(store.read_snapshots) + store.empty_query_count
        self.rows[label] = (store.round_trips.total(), read_count, len(store.committed_writes))
        return result

    def measure_call(self, user, name, variant="", /, **data):
        return self.measure_action(f"`{name}`{variant}", lambda: user.call(name, **data))


def measure_documents(costs, family):
    dad, mum, kid, measure_call = family.dad, family.mum, family.kid, costs.measure_call
    for _ in range(2):  # the first call creates the ticket key, and the second loads it
        acquire_lock(dad, family.create_document())
    document = {"docId": measure_call(dad, "createDocument", groupId=family.id, title="T")["docId"]}
    lock = document | {"lockId": measure_call(mum, "acquireLock", ", won", **document)["lockId"]}
    measure_call(kid, "acquireLock", ", lost", **document)
    ticket = measure_call(mum, "renewLock", **lock)["ticket"]
    ticket = measure_call(mum, "renewLock", " with a ticket", **lock, ticket=ticket)["ticket"]
    save = lock | {"content": "text", "keepLock": True}
    measure_call(mum, "saveDocument", " with a ticket", **save, saveId="a", baseVersion=1, ticket=ticket)
    measure_call(mum, "saveDocument", **save, saveId="b", baseVersion=2)
    draft = {"draftId": "a", "sequence": 1}
    measure_call(mum, "saveDraft", **document, **draft, title="T", content="unsaved", baseVersion=3)
    measure_call(mum, "listDrafts", **document)
    measure_call(mum, "discardDrafts", **document, drafts=[draft])
    measure_call(mum, "releaseLock", **lock)
    acquire_lock(dad, document["docId"])
    measure_call(kid, "watchLock", **document)
    dad.call("releaseLock", **document)
    measure_call(dad, "listRevisions", **document)
    measure_call(dad, "getRevision", **document, version=2)
    measure_call(dad, "deleteDocument", **document)
    measure_call(dad, "restoreDocument", **document)
    dad.call("deleteDocument", **document)
    measure_call(dad, "purgeDocument", **document)


def measure_checks(costs, family):
    backend, dad, mum, measure_call = costs.backend, family.dad, family.mum, costs.measure_call
    task_id, _, _ = (family.create_task(remindAt="19:00") for _ in range(3))
    task, group = {"taskId": task_id}, {"groupId": family.id}
    for days_ago in range(7, 0, -1):
        log_check(dad, task_id, backend.now - days_ago * DAY_MS)
    backend.deliver_events()

    measure_call(dad, "checkTask", ", won", **task, tapId="first")
    costs.measure_action("Notifying three members", lambda: backend.deliver_events(repeat_count=1))
    measure_call(mum, "checkTask", ", lost", **task, tapId="lost")
    measure_call(mum, "checkTask", ", kept in `alsoBy`", **task, tapId="late", tappedAt=backend.now - HOUR_MS)
    undo_check(mum, task_id, "late")
    measure_call(mum, "undoCheck", **task, tapId="first")
    measure_call(mum, "logCheck", " of last month", **task, tapId="old", tappedAt=backend.now - 30 * DAY_MS)
    measure_call(dad, "getAgenda", **group)
    measure_call(dad, "getHistory", **task, **{"from": "2026-12-29", "to": "2027-01-04"})
    measure_call(dad, "exportHistory", **group, **{"from": "2026-12-28", "to": "2027-01-03"})
    backend.now = parse_seoul_time("2027-01-04T19:00")
    costs.measure_action("Reminding of one task", lambda: backend.run_job("remindTasks", [task_id]))
    task = measure_call(
        dad, "createTask", **group, title="T", schedule={"repeat": "daily"}, stock={"count": 1}
    )
    task = {"taskId": task["taskId"]}
    measure_call(dad, "updateTask", **task, schedule={"repeat": "weekly"})
    measure_call(dad, "adjustStock", **task, delta=5, requestId=generate_client_id())
    measure_call(dad, "pauseTasks", **group, taskIds=[task["taskId"]], until="2027-02-01")
    measure_call(dad, "deleteTask", **task)
    measure_call(dad, "previewSchedule", schedule={"repeat": "daily"}, timeZone="UTC")


def measure_notifications(costs, family, guest):
    backend, measure_call = costs.backend, costs.measure_call
    measure_call(family.mum, "registerDevice", fid="mum")
    measure_call(family.mum, "registerDevice", ", unchanged", fid="mum")
    measure_call(family.mum, "sendTestPush", fid="mum")
    family.kid.call("registerDevice", fid="kid")
    guest.call("registerDevice", fid="guest")
    backend.deliver_events()
    family.dad.call("checkTask", taskId=min(backend.read_collection("tasks")), tapId="pushed")
    costs.measure_action("Notifying three members, with push", lambda: backend.deliver_events(repeat_count=1))
    measure_call(family.mum, "unregisterDevice", fid="mum")
    measure_call(family.mum, "updateNotificationSettings", language="ko")
    notification_id = min(backend.read_collection("notifications", f"users/{family.kid.uid}"))
    measure_call(family.kid, "markNotificationsRead", ids=[notification_id])


def measure_groups(costs, family, guest):
    dad, group, measure_call = family.dad, {"groupId": family.id}, costs.measure_call
    measure_call(dad, "updateGroup", **group, timeZone="UTC")
    measure_call(guest, "updateMember", **group, name="Visitor")
    measure_call(dad, "setRole", **group, uid=guest.uid, role="owner")
    measure_call(dad, "revokeInvites", **group)
    measure_call(dad, "removeMember", **group, uid=guest.uid)
    empty_group = measure_call(dad, "createGroup", name="G", timeZone="UTC", memberName="M")
    measure_call(dad, "deleteGroup", groupId=empty_group["groupId"])
    backend = costs.backend
    context = RequestContext(backend.store, Caller("newcomer", {"auth_time": backend.now // 1000}))
    costs.measure_action(
        "`deleteAccount`", lambda: invoke_operation(backend.operations["deleteAccount"], context, {})
    )


def test_the_documented_costs_are_the_measured_ones(backend, family):
    costs, guest = CostRecorder(backend), backend.sign_up("Guest")
    code = costs.measure_call(family.dad, "createInvite", groupId=family.id)["code"]
    costs.measure_call(guest, "previewInvite", code=code)
    costs.measure_call(guest, "joinGroup", code=code, memberName="Guest")
    measure_documents(costs, family)
    measure_checks(costs, family)
    measure_notifications(costs, family, guest)
    measure_groups(costs, family, guest)

    page_text = PAGE.read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+?) \| (\d+) \| (\d+) \| (\d+) \|", page_text, re.MULTILINE)
    assert {label: tuple(map(int, counts)) for label, *counts in rows} == costs.rows
    assert [name for name in backend.operations if f"| `{name}`" not in page_text] == []
