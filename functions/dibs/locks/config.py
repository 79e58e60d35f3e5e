"""The configuration of one locked collection."""

from dataclasses import dataclass

from dibs.core.clock import MINUTE_MS
from dibs.firestore.paths import Collection, CollectionPattern

LOCK_TTL_MS = 30 * MINUTE_MS
RENEW_INTERVAL_MS = 5 * MINUTE_MS
# The `editingBy` of a lock that server code holds. Firebase Auth generates no uid with a colon.
SERVER_UID = "dibs:server"


@dataclass(frozen=True, kw_only=True)
class LockConfig:
    pattern: CollectionPattern
    version_field: str | None
    title_field: str | None
    group_field: str | None
    summaries: Collection | None
    summary_fields: tuple[str, ...]
    ttl_ms: int

    def __post_init__(self) -> None:
        if self.summaries and self.pattern.is_nested:
            raise ValueError("summaries needs a top-level collection: IDs in nested ones can collide.")

    @property
    def cleanup_interval_minutes(self) -> int:
        """At most half the TTL, so that watchers are told soon after a lock expires."""
        return max(
            minutes for minutes in (1, 2, 5, 10) if minutes == 1 or 2 * minutes * MINUTE_MS <= self.ttl_ms
        )

    @property
    def metadata_fields(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.version_field, self.title_field, self.group_field)))
