"""The groups of a run. Each has few documents and tasks, so that calls contend."""

from collections import deque
from dataclasses import dataclass, field

from torture.client import RetryingClient
from torture.history import Json
from torture.workload.schedules import SLOT_SCHEDULES, TASK_TEMPLATES, TIME_ZONES, TaskTemplate

_DOCUMENT_COUNT = 3


@dataclass
class Group:
    id: str
    users: list[RetryingClient]
    document_ids: list[str] = field(default_factory=list)
    tasks: dict[str, TaskTemplate] = field(default_factory=dict)  # by ID
    changes_time_zone: bool = False
    # The `docId`, `lockId`, `ticket` and `version` of recent locks, which other users try to reuse.
    leaked_locks: deque[Json] = field(default_factory=lambda: deque(maxlen=8))

    @property
    def creator(self) -> RetryingClient:
        """Always an owner, so that removed members can be invited again."""
        return self.users[0]

    def create_document(self) -> str:
        return str(self.creator.call_operation("createDocument", groupId=self.id, title="Notes")["docId"])

    def create_task(self, schedule: Json, **settings: object) -> str:
        schedule = {"startDate": "2027-01-01"} | schedule
        response = self.creator.call_operation(
            "createTask", groupId=self.id, title="Feed", schedule=schedule, **settings
        )
        return str(response["taskId"])

    def create_host_document(self, collection_id: str, **fields: object) -> None:
        """An adopter's document that has the group's ID, and that the group's users may edit."""
        fields["editors"] = [user.uid for user in self.users]
        self.creator.call_operation("createHostDocument", path=f"{collection_id}/{self.id}", fields=fields)

    def add_member(self, user: RetryingClient) -> None:
        code = self.creator.call_operation("createInvite", groupId=self.id)["code"]
        user.call_operation("joinGroup", code=code, memberName="Member")

    def create_shared_resources(self) -> None:
        self.creator.call_operation("registerDevice", fid=self.id)
        self.document_ids = [self.create_document() for _ in range(_DOCUMENT_COUNT)]
        self.create_host_document("protocols", text="", version=0)
        self.create_claimed_documents()
        self.tasks = {
            self.create_task(template.schedule, **template.settings): template for template in TASK_TEMPLATES
        }

    def create_claimed_documents(self) -> None:
        for collection_id in ("medications", "rewards"):
            self.create_host_document(
                collection_id, schedule=SLOT_SCHEDULES[0], timeZone=TIME_ZONES[0], claimCount=0
            )


def create_group(users: list[RetryingClient]) -> Group:
    response = users[0].call_operation(
        "createGroup", name="Home", timeZone=TIME_ZONES[0], memberName="Creator"
    )
    group = Group(response["groupId"], users)
    for user in users[1:]:
        group.add_member(user)
    return group
