"""Creates the benchmarks' data. It runs operations in this process, without the latency proxy."""

from collections.abc import Iterable, Iterator
from itertools import batched
from random import Random
from string import ascii_lowercase
from typing import Any

from bench.launcher import clear_firestore
from bench.servers.application import create_features
from dibs.core.clock import DAY_MS, to_datetime
from dibs.core.ids import generate_id
from dibs.firestore.codec import Fields
from dibs.firestore.store import Store
from dibs.firestore.writes import Write
from dibs.runtime.context import Caller, RequestContext
from dibs.runtime.feature import Backend
from dibs.runtime.operations import invoke_operation
from dibs.testing import Emulators, User

TIME_ZONE = "Asia/Seoul"
DAILY_SCHEDULE = {"repeat": "daily", "startDate": "2000-01-01"}

_WRITES_PER_COMMIT = 500
_MAX_LOGGED_DAYS = 7
_ALPHABETS = (ascii_lowercase, "가고그나는다도로를리마면사서시아어에요은을의이인자지하한해")


def generate_text(size_bytes: int) -> str:
    """About `size_bytes` of Korean and English in UTF-8, with characters that JSON must escape."""
    # Seeded random words, because a repeated line would compress far better than real text.
    random = Random(size_bytes)
    words = ["".join(random.choices(letters, k=random.randint(2, 6))) for letters in _ALPHABETS * 1_000]
    lines, byte_count = [], 0
    while byte_count < size_bytes:
        lines.append('- {} {} {}, "{} {}" {} {} {}.\n'.format(*random.choices(words, k=8)))
        byte_count += len(lines[-1].encode())
    return "".join(lines)


class DataFactory:
    def __init__(self, emulators: Emulators) -> None:
        self.store = Store(emulators.project)
        self.backend = Backend(create_features(), lambda: self.store)
        self._emulators = emulators

    def clear_database(self) -> None:
        clear_firestore(self._emulators)

    def call_operation(self, user: User | str, name: str, /, **arguments: object) -> dict[str, Any]:
        context = RequestContext(self.store, Caller(user if isinstance(user, str) else user.uid))
        return invoke_operation(self.backend.operations[name], context, arguments)

    def create_group(self, user_count: int, member_count: int = 0) -> tuple[str, list[User]]:
        """Returns the group's ID and `user_count` signed-in members, of whom the first is the owner.

        Members with no Auth account are added until there are `member_count`.
        """
        users = [self._emulators.sign_up(f"Member {index}") for index in range(user_count)]
        result = self.call_operation(
            users[0], "createGroup", name="Home", timeZone=TIME_ZONE, memberName="Owner"
        )
        code = self.call_operation(users[0], "createInvite", groupId=result["groupId"])["code"]
        for uid in [
            *(user.uid for user in users[1:]),
            *(generate_id() for _ in range(member_count - user_count)),
        ]:
            self.call_operation(uid, "joinGroup", code=code, memberName="Member")
        return result["groupId"], users

    def create_document(self, group_id: str, owner: User, content: str = "") -> str:
        return str(
            self.call_operation(owner, "createDocument", groupId=group_id, title="Notes", content=content)[
                "docId"
            ]
        )

    def create_task(self, group_id: str, owner: User, history_days: int = 0, **settings: object) -> str:
        """A daily task with a check on each of the `history_days` days before today."""
        task_id: str = self.call_operation(
            owner, "createTask", groupId=group_id, title="Feed", schedule=DAILY_SCHEDULE, **settings
        )["taskId"]
        now = self.store.get_time_ms()
        # `logCheck` creates the last week. Earlier days are copies of its oldest check, which is faster.
        results = [
            self.call_operation(
                owner, "logCheck", taskId=task_id, tapId=generate_id(), tappedAt=now - days * DAY_MS
            )
            for days in range(min(history_days, _MAX_LOGGED_DAYS), 0, -1)
        ]
        if history_days > len(results):
            self.write_documents(self._copy_check(task_id, results[0]["check"], history_days - len(results)))
        return task_id

    def read_document(self, path: str) -> Fields:
        return dict(self.store.read_documents([path])[0].require_data())

    def write_documents(self, documents: Iterable[tuple[str, Fields]]) -> None:
        for batch in batched(documents, _WRITES_PER_COMMIT, strict=False):
            self.store.commit_writes([Write(path, fields) for path, fields in batch])

    def _copy_check(self, task_id: str, check: Fields, day_count: int) -> Iterator[tuple[str, Fields]]:
        """Yields a check and its act for each of the `day_count` days before `check`."""
        stored_check = self.read_document(f"checks/{check['id']}")
        act = self.read_document(f"acts/{task_id}_{check['tapId']}")
        for offset_ms in range(DAY_MS, (day_count + 1) * DAY_MS, DAY_MS):
            start, at = check["period"]["start"] - offset_ms, check["at"] - offset_ms
            # Midnight in `TIME_ZONE` is on the previous UTC date.
            key = f"{to_datetime(start + DAY_MS):%Y-%m-%d}"
            check_id, tap_id = f"{task_id}_{key}", generate_id()
            tap = {"tapId": tap_id, "period": {"key": key, "start": start, "end": start + DAY_MS}}
            yield f"checks/{check_id}", stored_check | tap | {"id": check_id, "checkedAt": to_datetime(at)}
            yield f"acts/{task_id}_{tap_id}", act | tap | {"checkId": check_id, "at": at, "recordedAt": at}
