"""Reads and writes the state, checks, acts and eras of one claimed document, in one transaction.

Every change to a check or an era also writes the state. That guards the queries here, and serialises taps,
undos and edits.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, cast

from dibs.claims.records import Act, Check, StoredClaimState, select_fields
from dibs.claims.state import MIN_RECENT_CHECKS, ClaimState
from dibs.claims.transitions import ClaimHistory, Transition
from dibs.core.clock import to_datetime, to_epoch_ms
from dibs.firestore.batches import paginate_query, read_with_retries
from dibs.firestore.paths import Collection
from dibs.firestore.query import Query
from dibs.firestore.retry import ConflictError
from dibs.firestore.transaction import Transaction
from dibs.schedules.occurrences import OccurrenceLookup, get_anchor
from dibs.schedules.records import UNBOUNDED, Era, ScheduleVersion
from dibs.schedules.timeline import Timeline
from dibs.schedules.versions import VersionedSchedule

STATE_FIELDS = frozenset(StoredClaimState.__annotations__)
ACT_FIELDS = frozenset(Act.__annotations__)

_NEARBY_PAGE_SIZE = 6
_ERA_PAGE_SIZE = 8
_PAGE_SIZE = 400


@dataclass(frozen=True, kw_only=True)
class ClaimCollections:
    states: Collection
    checks: Collection
    acts: Collection
    eras: Collection

    @property
    def earlier_checks_query(self) -> Query:
        filters = (("taskId", "=="), ("period.start", "<"))
        return Query(self.checks, filters, order_by="period.start", descending=True)  # type: ignore[arg-type]

    @property
    def checks_between_query(self) -> Query:
        filters = (("taskId", "=="), ("period.start", ">="), ("period.start", "<"))
        return Query(self.checks, filters, order_by="period.start")  # type: ignore[arg-type]

    @property
    def eras_query(self) -> Query:
        return Query(self.eras, (("taskId", "=="), ("until", ">")), order_by="until")

    @property
    def queries(self) -> tuple[Query, ...]:
        return self.earlier_checks_query, self.checks_between_query, self.eras_query


@dataclass(frozen=True)
class ClaimRepository:
    """`claim_id` is the state's ID, and starts every other ID. `parent_path` is `""` for the root."""

    transaction: Transaction
    collections: ClaimCollections
    claim_id: str
    parent_path: str = ""

    @property
    def state_path(self) -> str:
        return self._get_path(self.collections.states, self.claim_id)

    def get_act_path(self, tap_id: str) -> str:
        return self._get_path(self.collections.acts, f"{self.claim_id}_{tap_id}")

    def read_act(self, tap_id: str) -> Act | None:
        data = self.transaction.get_guarded(self.get_act_path(tap_id), ACT_FIELDS)
        return data and cast("Act", select_fields(data, Act))  # type: ignore[return-value]

    def read_acts(self, tap_ids: Iterable[str]) -> dict[str, Act]:
        """Unguarded and uncached, for reports."""
        paths = list(map(self.get_act_path, tap_ids))
        snapshots = read_with_retries(self.transaction.store, paths) if paths else []
        return {snapshot.data["tapId"]: cast("Act", snapshot.data) for snapshot in snapshots if snapshot.data}

    def read_check(self, state: ClaimState | None, check_id: str) -> Check:
        """The check that a standing act names."""
        if check := next(
            (check for check in (state.recent if state else ()) if check["id"] == check_id), None
        ):
            return check
        data = self.transaction.get_guarded(self._get_path(self.collections.checks, check_id))
        if data is None:
            raise ConflictError(f"Check {check_id} was undone after its act was read.")
        return _parse_check(data)

    def iterate_earlier_checks(self, before: int) -> Iterator[Check]:
        """The checks whose period starts before `before`, latest first."""
        return map(
            _parse_check, self._run_query(self.collections.earlier_checks_query, _NEARBY_PAGE_SIZE, before)
        )

    def iterate_checks_between(self, start: int, end: int) -> Iterator[Check]:
        """The checks whose period starts in `[start, end)`, earliest first."""
        return map(
            _parse_check, self._run_query(self.collections.checks_between_query, _PAGE_SIZE, start, end)
        )

    def create_timeline(
        self, current: VersionedSchedule | None, created_at: int, unsaved_eras: Iterable[Era]
    ) -> Timeline:
        def load_eras(after: int) -> list[Era]:
            page = islice(self._run_query(self.collections.eras_query, _ERA_PAGE_SIZE, after), _ERA_PAGE_SIZE)
            return [cast("Era", data) for data in page] or [
                era for era in unsaved_eras if era["until"] > after
            ]

        return Timeline(current, created_at, load_eras)

    def create_history(self, state: ClaimState) -> ClaimHistory:
        def load_older_checks(start: int, end: int) -> list[Check]:
            checks = []
            for check in self.iterate_earlier_checks(end):
                if check["period"]["end"] <= start:
                    break
                checks.append(check)
            return checks

        def is_check_id_taken(check_id: str) -> bool:
            # An old check rarely has the ID, so only a failed commit justifies a read.
            return any(check["id"] == check_id for check in state.recent) or (
                self.transaction.is_retry
                and self.transaction.get_unguarded(self._get_path(self.collections.checks, check_id), ())
                is not None
            )

        return ClaimHistory(
            claim_id=self.claim_id,
            timeline=self.create_timeline(state.version, state.version.created_at, state.unsaved_eras),
            checks=OccurrenceLookup(state.recent, state.recent_from, load_older_checks),
            is_check_id_taken=is_check_id_taken,
        )

    def write_transition(self, transition: Transition, owner_fields: Mapping[str, object]) -> ClaimState:
        """Writes the check and the state, and returns the state. `owner_fields` are added to the check."""
        state, before, after = transition.state, transition.previous_check, transition.check
        (check_id,) = {check["id"] for check in (before, after) if check}
        path = self._get_path(self.collections.checks, check_id)
        fields = after and {**_serialize_check(after), **owner_fields, "taskId": self.claim_id}
        if fields and before is None:
            self.transaction.create_document(path, fields)
        else:
            self.transaction.write_unconditionally(path, fields or None)
        if after is None and state.lacks_latest_check:
            others = (check for check in self.iterate_earlier_checks(UNBOUNDED) if check["id"] != check_id)
            latest_checks = sorted(islice(others, MIN_RECENT_CHECKS + 1), key=get_anchor)
            state = state.refill_recent(latest_checks, self.transaction.now)
        self.write_state(state)
        return state

    def write_state(self, state: ClaimState) -> None:
        self.transaction.update_document(self.state_path, state.serialize_fields())
        for era in state.unsaved_eras:
            self.write_era(era)

    def write_era(self, era: Era) -> None:
        fields = {**select_fields(era, ScheduleVersion), "until": era["until"], "taskId": self.claim_id}
        self.transaction.create_document(
            self._get_path(self.collections.eras, f"{self.claim_id}_{era['until']}"), fields
        )

    def _get_path(self, collection: Collection, document_id: str) -> str:
        return self.transaction.store.namespace.get_child_path(self.parent_path, collection, document_id)

    def _run_query(self, query: Query, page_size: int, *values: int) -> Iterator[Mapping[str, Any]]:
        store = self.transaction.store
        pages = paginate_query(
            store, query, self.claim_id, *values, page_size=page_size, parent_path=self.parent_path
        )
        return (snapshot.require_data() for snapshot in chain.from_iterable(pages))


def _serialize_check(check: Check) -> dict[str, Any]:
    fields: dict[str, Any] = dict(check)
    fields["checkedBy"] = fields.pop("by")
    fields["checkedByName"] = fields.pop("byName")
    fields["checkedAt"] = to_datetime(fields.pop("at"))
    return fields


def _parse_check(data: Mapping[str, Any]) -> Check:
    renamed = {"by": data["checkedBy"], "byName": data["checkedByName"], "at": to_epoch_ms(data["checkedAt"])}
    return cast("Check", select_fields(data, Check) | renamed)
