"""The stored form of a task, and the collections of tasks."""

from typing import NotRequired, TypedDict

from dibs.claims.records import StoredClaimState
from dibs.claims.repository import ClaimCollections
from dibs.firestore.paths import Collection
from dibs.groups.records import MEMBER_READ_RULE
from dibs.runtime.quotas import Quota

TASKS = Collection("tasks", read_rule=MEMBER_READ_RULE)
DELETED_TASKS = Collection("deletedTasks", read_rule=MEMBER_READ_RULE)
CHECKS = Collection("checks", read_rule=MEMBER_READ_RULE)
ACTS = Collection("acts", read_rule=MEMBER_READ_RULE)
ERAS = Collection("eras")
# A task's document is also its claim state, so that one listener and one read suffice.
CLAIM_COLLECTIONS = ClaimCollections(states=TASKS, checks=CHECKS, acts=ACTS, eras=ERAS)

ACT_QUOTA = Quota("acts", 20_000, "recorded taps, undos and task edits")


class Stock(TypedDict):
    count: float  # the refills minus the standing doses, so it can be negative
    perCheck: float
    warnAt: float | None


class DayChange(TypedDict):
    """A change of the group's zone or day start, with the values from before it."""

    id: str
    at: int
    timeZone: str
    dayStartsAt: str


class Task(StoredClaimState):
    """`/tasks/{taskId}`. It has its group's zone and its latest checks, so that one read decides a tap."""

    groupId: str
    title: str
    urgent: bool
    subject: NotRequired[str | None]
    instructions: NotRequired[str | None]
    assignees: NotRequired[list[str]]
    rotationStart: NotRequired[int]  # the index of a period that is the first assignee's turn
    stock: NotRequired[Stock | None]
    changeId: str  # new with each tap, undo and edit
    agendaId: NotRequired[str]  # new whenever the task's agenda changes
    dayChanges: NotRequired[list[DayChange]]  # those that the version does not reflect yet, oldest first
    nextReminderAt: int | None
    remindedFor: list[str]  # the keys of the latest reminders that were sent
    shard: int
