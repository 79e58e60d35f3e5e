"""The record of a run, and the checker's only input. Values are JSON, and instants epoch milliseconds."""

from dataclasses import dataclass, field
from typing import Any

type Json = dict[str, Any]

MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS


@dataclass(frozen=True, slots=True)
class Timestamp:
    monotonic_ns: int  # real time, which orders the events that the proxies observe
    clock_ms: int  # simulated time, from which each instance's clock differs by its skew


@dataclass(frozen=True, slots=True)
class Interval:
    start: Timestamp
    end: Timestamp


@dataclass(frozen=True, slots=True)
class Request:
    """One delivery to an instance. Each retry and each duplicate is a separate request."""

    id: int
    function: str  # the name of the operation or job
    uid: str  # empty for a job
    arguments: Json
    interval: Interval
    http_status: int  # 0 if the instance was killed before it responded
    response: Json  # the result or the error, even if the proxy then dropped it

    @property
    def is_successful(self) -> bool:
        return self.http_status == 200

    @property
    def status(self) -> str | None:
        return self.response.get("status") if self.is_successful else None

    @property
    def error_reason(self) -> str | None:
        return (self.response.get("details") or {}).get("reason")


@dataclass(frozen=True, slots=True)
class Write:
    path: str
    fields: Json | None  # the new values by dotted field path, or None if the document was deleted
    deleted_fields: tuple[str, ...] = ()
    replaces_document: bool = False  # True if it has no update mask


@dataclass(frozen=True, slots=True)
class Commit:
    """A commit that Firestore accepted."""

    request_id: int
    commit_time_ns: int  # Firestore's, which defines the order of commits
    sent_at_ms: int  # the simulated time at which the instance sent it
    interval: Interval  # from the proxy's request to Firestore's response
    has_prior_read: bool  # whether its request had read from Firestore
    writes: list[Write]


@dataclass
class History:
    max_skew_ms: int
    requests: list[Request] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)
    # Each covers one `sendReminders` run and the delivery of every message that it published.
    reminder_runs: list[Interval] = field(default_factory=list)
    # The whole database at the end of the run, by path.
    final_documents: dict[str, Json] = field(default_factory=dict)
