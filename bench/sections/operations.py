"""The latency of each operation, in a small group and in a group at the documented limits."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from itertools import cycle
from statistics import median
from typing import Any

from bench.client import MeasuringClient
from bench.context import BenchmarkContext
from bench.fixtures import DAILY_SCHEDULE, TIME_ZONE, generate_text
from bench.report import Table, format_duration, format_ratio
from bench.sampling import sample_alternately
from dibs.core.clock import DAY_MS, to_datetime
from dibs.core.ids import generate_id
from dibs.testing import User

# Takes an operation's name, optionally the caller, and the arguments. Returns the result.
type CallOperation = Callable[..., Any]


def measure_operations(context: BenchmarkContext) -> Table:
    sizes = context.sizes
    cells: defaultdict[str, list[str]] = defaultdict(list)
    # Each round temporarily adds one member and one task, which brings the large group to its limits.
    large_count = sizes.large_group_size - 1
    for inputs in ((4, 5, 7, 2_000), (large_count, large_count, sizes.history_days, 700_000)):
        context.data.clear_database()
        workload = _Workload(context, *inputs)
        with context.start_dibs() as dibs_client, context.start_baseline() as baseline_client:
            samplers = (partial(workload.measure_round, client) for client in (dibs_client, baseline_client))
            results = sample_alternately(sizes.operation_rounds, *samplers)
        for name in results[0][0]:
            dibs_seconds, baseline_seconds = (
                median(durations[name] for durations in rounds) for rounds in results
            )
            cells[name] += [format_duration(dibs_seconds), format_ratio(baseline_seconds / dibs_seconds)]
    header = ("Operation", "Small", "Speedup", "Large", "Speedup")
    return Table(header, [(f"`{name}`", *row) for name, row in cells.items()])


class _Workload:
    def __init__(
        self,
        context: BenchmarkContext,
        member_count: int,
        task_count: int,
        history_days: int,
        content_bytes: int,
    ) -> None:
        self._data = data = context.data
        self._group_id, (self._owner, self._member) = data.create_group(2, member_count)
        self._emulators = context.emulators
        self._guest = context.emulators.sign_up("Guest")
        self._task_id = data.create_task(self._group_id, self._owner, history_days)
        for _ in range(task_count - 1):
            data.create_task(self._group_id, self._owner, remindAt="19:00")
        # A separate group, so that the agenda and the history do not gain a zone change in each round.
        self._zone_change_group_id, (self._zone_change_owner,) = data.create_group(1, member_count)
        for _ in range(task_count):
            data.create_task(self._zone_change_group_id, self._zone_change_owner)
        self._task_count = task_count
        self._content = generate_text(content_bytes)
        self._time_zones = cycle(["Asia/Tokyo", TIME_ZONE])

    def measure_round(self, client: MeasuringClient) -> dict[str, float]:
        """Calls each operation, and returns the durations in seconds by name."""
        durations = {}

        def call_operation(name: str, user: User = self._owner, /, **arguments: object) -> Any:
            sample = client.call_operation(user, name, **arguments)
            durations[name] = sample.seconds
            return sample.result

        self._call_group_operations(call_operation)
        self._call_document_operations(call_operation)
        self._call_task_operations(call_operation)
        self._call_notification_operations(call_operation)
        return durations

    def _call_group_operations(self, call: CallOperation) -> None:
        group_id, guest = self._group_id, self._guest
        new_group_id = call("createGroup", name="Home", timeZone="UTC", memberName="Owner")["groupId"]
        call("deleteGroup", groupId=new_group_id)
        code = call("createInvite", groupId=group_id)["code"]
        call("previewInvite", guest, code=code)
        call("joinGroup", guest, code=code, memberName="Guest")
        call("updateMember", guest, groupId=group_id, name="Visitor")
        call("setRole", groupId=group_id, uid=guest.uid, role="owner")
        call("revokeInvites", groupId=group_id)
        call("removeMember", groupId=group_id, uid=guest.uid)
        call(
            "updateGroup",
            self._zone_change_owner,
            groupId=self._zone_change_group_id,
            timeZone=next(self._time_zones),
        )
        call("deleteAccount", self._emulators.sign_up("Deleted"))

    def _call_document_operations(self, call: CallOperation) -> None:
        document_id = call("createDocument", groupId=self._group_id, title="Notes", content=self._content)[
            "docId"
        ]
        lock = {"docId": document_id, "lockId": generate_id()}
        ticket = call("acquireLock", **lock).get("ticket")
        ticket = call("renewLock", **lock, ticket=ticket).get("ticket")
        save = {"saveId": generate_id(), "baseVersion": 1, "content": f"{self._content}.", "keepLock": True}
        draft = {"draftId": generate_id(), "sequence": 1}
        call("saveDraft", docId=document_id, **draft, title="Notes", content=self._content, baseVersion=1)
        call("listDrafts", docId=document_id)
        call("discardDrafts", docId=document_id, drafts=[draft])
        call("saveDocument", **lock, **save, ticket=ticket)
        call("listRevisions", docId=document_id)
        call("getRevision", docId=document_id, version=1)
        call("watchLock", self._member, docId=document_id)
        call("releaseLock", **lock)
        call("deleteDocument", docId=document_id)
        call("restoreDocument", docId=document_id)
        self._data.call_operation(self._owner, "deleteDocument", docId=document_id)
        call("purgeDocument", docId=document_id)

    def _call_task_operations(self, call: CallOperation) -> None:
        group_id, task_id, now = self._group_id, self._task_id, self._data.store.get_time_ms()
        new_task_id = call(
            "createTask", groupId=group_id, title="Feed", schedule=DAILY_SCHEDULE, stock={"count": 10}
        )["taskId"]
        call("updateTask", taskId=new_task_id, schedule={"repeat": "weekly"})
        call("adjustStock", taskId=new_task_id, delta=5, requestId=generate_id())
        call(
            "pauseTasks",
            groupId=group_id,
            taskIds=[new_task_id],
            until=str(to_datetime(now + 7 * DAY_MS).date()),
        )
        call("deleteTask", taskId=new_task_id)
        call("previewSchedule", schedule=DAILY_SCHEDULE, timeZone=TIME_ZONE, count=min(self._task_count, 100))
        call("getAgenda", groupId=group_id)
        tap = {"taskId": task_id, "tapId": generate_id()}
        call("checkTask", **tap)
        call("undoCheck", **tap)
        logged_tap = {"taskId": task_id, "tapId": generate_id()}
        call("logCheck", **logged_tap, tappedAt=now - DAY_MS)
        self._data.call_operation(self._owner, "undoCheck", **logged_tap)
        today = to_datetime(now).date()
        call("getHistory", taskId=task_id, **{"from": str(today - timedelta(30)), "to": str(today)})
        call("exportHistory", groupId=group_id, **{"from": "2000-01-01", "to": str(today)})

    def _call_notification_operations(self, call: CallOperation) -> None:
        call("updateNotificationSettings", language="ko")
        call("registerDevice", fid="phone")
        call("sendTestPush", fid="phone")
        call("unregisterDevice", fid="phone")
        inbox_path = f"users/{self._owner.uid}/notifications"
        self._data.write_documents(
            (f"{inbox_path}/{index}", {"read": False}) for index in range(self._task_count)
        )
        call("markNotificationsRead")
