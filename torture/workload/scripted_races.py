"""The races that start every run. A blocked commit forces each interleaving, so none depends on timing."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor

from torture.client import RetryingClient
from torture.clock import START_TIME_MS
from torture.context import RunContext
from torture.firestore_proxy import FirestoreProxy
from torture.history import HOUR_MS, MINUTE_MS
from torture.protocol import TIMEOUT_SECONDS
from torture.triggers import TriggerRunner
from torture.workload.groups import create_group
from torture.workload.schedules import SLOT_SCHEDULES
from torture.workload.tapping import get_date_range


class ScriptedRaces:
    def __init__(
        self,
        sign_up: Callable[[], RetryingClient],
        firestore_proxy: FirestoreProxy,
        triggers: TriggerRunner,
        context: RunContext,
    ) -> None:
        self._owner, self._member = sign_up(), sign_up()
        self._group = create_group([self._owner, self._member])
        self._sign_up = sign_up
        self._firestore_proxy = firestore_proxy
        self._triggers = triggers
        self._background = context.background
        self._clock = context.clock

    def run_races(self, names: Collection[str] | None = None) -> None:
        """Runs the races with these names, or by default all."""
        races = {
            # First, because the first acquire creates the ticket key, whose precondition would decide a race.
            "save": self._replay_save,
            "acquire": self._race_acquires,
            "cleanup": self._race_renewal_with_cleanup,
            "tap": self._race_taps_then_undo,
            "removal": self._race_tap_with_removal,
            "release": self._release_before_acquire,
            "trash": self._restore_then_purge,
            "server-lock": self._race_server_lock,
            "edit": self._race_edit_with_named_tap,
            "claim": self._race_claims,
            "deletion": self._race_tap_with_group_deletion,
            "account": self._race_draft_with_account_deletion,
        }
        for name in names or races:
            races[name]()

    def _replay_save(self) -> None:
        lock = {"docId": self._group.create_document(), "lockId": "replayed"}
        for _ in range(2):
            ticket = self._owner.call_operation("acquireLock", **lock).get("ticket")
            self._owner.call_operation(
                "saveDocument", **lock, saveId="replayed", baseVersion=1, content="replayed", ticket=ticket
            )

    def _race_acquires(self) -> None:
        document_id = self._group.create_document()
        self._interleave_calls(
            f"documents/{document_id}",
            outer=lambda: self._owner.call_operation("acquireLock", docId=document_id, lockId="loser"),
            inner=lambda: self._member.call_operation("acquireLock", docId=document_id, lockId="winner"),
        )
        self._owner.call_operation("watchLock", docId=document_id)

    def _race_renewal_with_cleanup(self) -> None:
        lock = {"docId": self._group.create_document(), "lockId": "expired"}
        self._owner.call_operation("acquireLock", **lock)
        self._clock.advance_time(40 * MINUTE_MS)
        self._interleave_calls(
            f"documents/{lock['docId']}",
            outer=lambda: self._triggers.run_scheduled_job("cleanupExpiredLocks"),
            inner=lambda: self._owner.call_operation("renewLock", **lock),
        )

    def _race_taps_then_undo(self) -> None:
        task_id = self._group.create_task(SLOT_SCHEDULES[0], minGapMinutes=0, stock={"count": 5, "warnAt": 4})
        self._clock.advance_time(2 * HOUR_MS)  # past the time of the next slot
        self._triggers.run_scheduled_job("sendReminders")
        tap = {"taskId": task_id, "tappedAt": self._clock.get_time_ms(), "doneAnyway": True}
        self._interleave_calls(
            f"tasks/{task_id}",
            outer=lambda: self._owner.call_operation("checkTask", **tap, tapId="loser"),
            inner=lambda: self._member.call_operation("checkTask", **tap, tapId="winner"),
        )
        for tap_id in ("winner", "loser"):
            self._owner.call_operation("undoCheck", taskId=task_id, tapId=tap_id)
        self._member.call_operation("checkTask", **tap, tapId="winner")

    def _race_tap_with_removal(self) -> None:
        self._member.call_operation("acquireLock", docId=self._group.create_document(), lockId="removed")
        task_id = self._group.create_task(SLOT_SCHEDULES[0])
        tap = {"taskId": task_id, "tapId": "removed", "tappedAt": self._clock.get_time_ms()}
        self._interleave_calls(
            f"tasks/{task_id}",
            outer=lambda: self._member.call_operation("checkTask", **tap),
            inner=lambda: self._owner.call_operation(
                "removeMember", groupId=self._group.id, uid=self._member.uid
            ),
        )
        self._group.add_member(self._member)

    def _release_before_acquire(self) -> None:
        lock = {"docId": self._group.create_document(), "lockId": "released"}
        self._interleave_calls(
            f"documents/{lock['docId']}",
            outer=lambda: self._owner.call_operation("acquireLock", **lock),
            inner=lambda: self._owner.call_operation("releaseLock", **lock),
        )

    def _restore_then_purge(self) -> None:
        document = {"docId": self._group.create_document()}
        draft = document | {"draftId": "draft", "title": "Notes", "baseVersion": 1}
        self._interleave_calls(
            f"documentDrafts/{self._owner.uid}_{document['docId']}_draft",
            outer=lambda: self._owner.call_operation("saveDraft", **draft, sequence=1, content="older"),
            inner=lambda: self._owner.call_operation("saveDraft", **draft, sequence=2, content="newer"),
        )
        for operation in ("listDrafts", "deleteDocument", "restoreDocument", "deleteDocument"):
            self._owner.call_operation(operation, **document)
        self._interleave_calls(
            f"documents/{document['docId']}",
            outer=lambda: self._member.call_operation("restoreDocument", **document),
            inner=lambda: self._owner.call_operation("purgeDocument", **document),
        )

    def _race_server_lock(self) -> None:
        self._group.create_host_document("protocols", text="", version=0)
        lock = {"docId": self._group.id, "lockId": "client"}
        self._interleave_calls(
            f"protocols/{self._group.id}",
            outer=lambda: self._owner.call_operation("importProtocol", docId=self._group.id),
            inner=lambda: self._member.call_operation("acquireLockProtocol", **lock),
        )
        self._member.call_operation("saveProtocol", **lock, saveId="client", baseVersion=0, text="client")
        self._owner.call_operation("importProtocol", docId=self._group.id)

    def _race_edit_with_named_tap(self) -> None:
        task_id = self._group.create_task(SLOT_SCHEDULES[0])
        history = {"taskId": task_id, **get_date_range(self._clock.get_time_ms())}
        entries = self._owner.call_operation("getHistory", **history)["entries"]
        key = [entry["period"]["key"] for entry in entries if entry["state"] == "missed"][-1]
        tap = {"taskId": task_id, "tapId": "named", "periodKey": key, "tappedAt": self._clock.get_time_ms()}
        self._interleave_calls(
            f"tasks/{task_id}",
            outer=lambda: self._member.call_operation("checkTask", **tap),
            inner=lambda: self._owner.call_operation(
                "updateTask", taskId=task_id, schedule=SLOT_SCHEDULES[2]
            ),
        )
        self._owner.call_operation("getHistory", **history)

    def _race_claims(self) -> None:
        self._group.create_claimed_documents()
        tap = {"taskId": self._group.id, "tappedAt": self._clock.get_time_ms(), "offline": True}
        self._interleave_calls(
            f"medications/{self._group.id}",
            outer=lambda: self._owner.call_operation("checkTaskDose", **tap, tapId="losing-dose"),
            inner=lambda: self._member.call_operation("checkTaskDose", **tap, tapId="winning-dose"),
        )
        self._member.call_operation("undoCheckDose", taskId=self._group.id, tapId="winning-dose")
        self._member.call_operation(
            "checkTaskReward", taskId=self._group.id, tapId="reward", tappedAt=START_TIME_MS
        )

    def _race_tap_with_group_deletion(self) -> None:
        group = create_group([self._owner, self._member])
        group.create_document()
        task_id = group.create_task(SLOT_SCHEDULES[0])
        tap = {"taskId": task_id, "tappedAt": self._clock.get_time_ms(), "offline": True}
        self._member.call_operation("checkTask", **tap, tapId="before-deletion")
        self._interleave_calls(
            f"tasks/{task_id}",
            outer=lambda: self._member.call_operation("checkTask", **tap, tapId="during-deletion"),
            inner=lambda: self._owner.call_operation("deleteGroup", groupId=group.id),
        )

    def _race_draft_with_account_deletion(self) -> None:
        user, document_id = self._sign_up(), self._group.create_document()
        self._group.add_member(user)
        user.call_operation("registerDevice", fid="deleted-account")
        draft = {"docId": document_id, "draftId": "draft", "title": "Notes", "baseVersion": 1}
        user.call_operation("saveDraft", **draft, sequence=1, content="before the deletion")
        self._interleave_calls(
            f"documentDrafts/{user.uid}_{document_id}_draft",
            outer=lambda: user.call_operation(
                "saveDraft", **draft, sequence=2, content="during the deletion"
            ),
            inner=lambda: user.call_operation("deleteAccount"),
        )

    def _interleave_calls(
        self, path: str, *, outer: Callable[[], object], inner: Callable[[], object]
    ) -> None:
        """Runs `inner` to completion between the read of `outer` and its commit to `path`."""
        self._background.wait_until_idle()  # Otherwise a duplicate trigger's commit could be the blocked one.
        with ThreadPoolExecutor(1) as executor, self._firestore_proxy.block_next_commit(path) as reached:
            future = executor.submit(outer)
            if not reached.wait(TIMEOUT_SECONDS):
                raise TimeoutError(f"No commit wrote {path} within {TIMEOUT_SECONDS} seconds.")
            inner()
        future.result()
