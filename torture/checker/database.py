"""Every state of every document, rebuilt from the commits. A missing document is `{}`."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from torture.history import Commit, History, Interval, Json, Request, Timestamp, Write

_DELETION_FUNCTIONS = frozenset({"deleteGroup", "deleteAccount", "finishDeletions"})
_DELETED = sentinel("_DELETED")


@dataclass(frozen=True)
class Change:
    """The effect of one commit on one document."""

    commit_index: int  # in Firestore's order
    commit: Commit
    request: Request
    path: str
    before: Json
    after: Json

    @property
    def id(self) -> str:
        return self.path.rpartition("/")[2]

    def may_precede(self, timestamp: Timestamp) -> bool:
        return self.commit.interval.start.monotonic_ns <= timestamp.monotonic_ns

    def must_precede(self, timestamp: Timestamp) -> bool:
        return self.commit.interval.end.monotonic_ns < timestamp.monotonic_ns


class Timeline:
    """The changes to one document, in commit order."""

    def __init__(self) -> None:
        self.changes: list[Change] = []

    def get_state_before(self, commit_index: int) -> Json:
        return self._get_state(
            bisect_left(self.changes, commit_index, key=lambda change: change.commit_index)
        )

    def get_states_during(self, interval: Interval) -> list[Json]:
        """Each state that the document may have had at some time in `interval`, in order."""
        min_change_count = bisect_left(self._latest_apply_times_ns, interval.start.monotonic_ns)
        max_change_count = bisect_right(self._earliest_apply_times_ns, interval.end.monotonic_ns)
        return [self._get_state(count) for count in range(min_change_count, max_change_count + 1)]

    def _get_state(self, change_count: int) -> Json:
        return self.changes[change_count - 1].after if change_count else {}

    @cached_property
    def _earliest_apply_times_ns(self) -> list[int]:
        """A change is applied only after it and every earlier change have been sent."""
        return list(accumulate((change.commit.interval.start.monotonic_ns for change in self.changes), max))

    @cached_property
    def _latest_apply_times_ns(self) -> list[int]:
        """A change has been applied once it or any later change is acknowledged."""
        end_times_ns = (change.commit.interval.end.monotonic_ns for change in reversed(self.changes))
        return list(accumulate(end_times_ns, min))[::-1]


class Database:
    def __init__(self, history: History) -> None:
        self.history = history
        self.timelines: defaultdict[str, Timeline] = defaultdict(Timeline)  # by path
        self.changes: defaultdict[str, list[Change]] = defaultdict(list)  # by collection ID
        # The deletes that remove a group or an account. They are in `timelines`, but not in `changes`.
        self.deletion_changes: list[Change] = []
        self.documents: dict[str, Json] = {}  # the state after the last commit, by path
        requests = {request.id: request for request in history.requests}
        for index, commit in enumerate(sorted(history.commits, key=lambda commit: commit.commit_time_ns)):
            previous_states = {write.path: self.documents.get(write.path, {}) for write in commit.writes}
            for write in commit.writes:
                self.documents[write.path] = _apply_write(self.documents.get(write.path, {}), write)
            for path, before in previous_states.items():
                if (after := self.documents[path]) != before:
                    change = Change(index, commit, requests[commit.request_id], path, before, after)
                    self.timelines[path].changes.append(change)
                    is_deletion = not after and change.request.function in _DELETION_FUNCTIONS
                    (self.deletion_changes if is_deletion else self.changes[path.split("/")[-2]]).append(
                        change
                    )

    def find_differences(self, stored_documents: dict[str, Json]) -> list[str]:
        paths = self.documents.keys() | stored_documents.keys()
        return sorted(
            path for path in paths if self.documents.get(path, {}) != stored_documents.get(path, {})
        )

    def find_successful_requests(self, *functions: str) -> Iterator[Request]:
        return (
            request
            for request in self.history.requests
            if request.is_successful and request.function in functions
        )

    def list_ids(self, collection_id: str) -> list[str]:
        return sorted({change.id for change in self.changes[collection_id]})

    def find_target(self, request: Request) -> Timeline | None:
        """The document, task or group that the arguments name. None for an adopter's document."""
        for name, collection_id in (("docId", "documents"), ("taskId", "tasks"), ("groupId", "groups")):
            if name in request.arguments:
                timeline = self.timelines[f"{collection_id}/{request.arguments[name]}"]
                return timeline if timeline.changes else None
        return None

    def get_target_states(self, request: Request) -> list[Json]:
        timeline = self.find_target(request)
        return timeline.get_states_during(request.interval) if timeline else []

    def get_members_before(self, group_id: str, commit_index: int) -> Json:
        return dict(self.timelines[f"groups/{group_id}"].get_state_before(commit_index).get("members", {}))

    def get_possible_roles(self, request: Request, group_id: str, uid: str) -> set[str | None]:
        """The roles that `uid` may have had during `request`. None means not a member."""
        states = self.timelines[f"groups/{group_id}"].get_states_during(request.interval)
        return {group.get("members", {}).get(uid, {}).get("role") for group in states}

    def get_min_time_ms(self, interval: Interval) -> int:
        """The lowest time that any instance's clock can have returned during `interval`."""
        return interval.start.clock_ms - self.history.max_skew_ms

    def get_max_time_ms(self, interval: Interval) -> int:
        return interval.end.clock_ms + self.history.max_skew_ms

    def get_max_decision_time_ms(self, change: Change) -> int:
        """The highest time that the instance's clock can have returned before it sent the commit."""
        return change.commit.sent_at_ms + self.history.max_skew_ms


def _apply_write(document: Json, write: Write) -> Json:
    if write.fields is None:
        return {}
    if write.replaces_document:
        document = {}
    for field_path, value in (dict.fromkeys(write.deleted_fields, _DELETED) | write.fields).items():
        document = _replace_field(document, field_path, value)
    return document


def _replace_field(document: Json, field_path: str, value: object) -> Json:
    """Returns a copy, because earlier states share their nested maps."""
    name, _, child_path = field_path.partition(".")
    if value is _DELETED and not (child_path and document.get(name)):
        return {key: item for key, item in document.items() if key != field_path}
    return document | {
        name: _replace_field(document.get(name) or {}, child_path, value) if child_path else value
    }
