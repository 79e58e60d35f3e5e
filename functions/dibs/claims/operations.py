"""The operations of `dibs.Claims`, which take the schedule and the access rules from the host's functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from dibs.claims import models
from dibs.claims.history import HistorySource, get_history_page
from dibs.claims.records import StoredClaimState, select_fields
from dibs.claims.repository import ACT_FIELDS, STATE_FIELDS, ClaimCollections, ClaimRepository
from dibs.claims.service import ClaimService, ClaimTarget, find_repeat_result
from dibs.claims.state import ClaimState
from dibs.core.arguments import Arguments
from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.core.field_types import TimeOfDay, Zone
from dibs.firestore.paths import get_document_id
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.runtime.access import AccessPolicy, Document
from dibs.runtime.context import RequestContext
from dibs.schedules.arguments import DEFAULT_START_DATE, MAX_GAP_MINUTES, ScheduleInput
from dibs.schedules.records import ScheduleSettings
from dibs.schedules.versions import create_first_version


class HostSettings(Arguments):
    """What the host's functions return for one document."""

    schedule: ScheduleInput
    time_zone: Zone
    day_starts_at: TimeOfDay = "00:00"
    min_gap_minutes: int | None = Field(None, ge=0, le=MAX_GAP_MINUTES)

    def resolve_settings(self) -> ScheduleSettings:
        return {
            "schedule": self.schedule.resolve_defaults(DEFAULT_START_DATE),
            "timeZone": self.time_zone,
            "dayStartsAt": self.day_starts_at,
            "pausedUntil": None,
        }


@dataclass(frozen=True, kw_only=True)
class ClaimOperations:
    """`getters` has the host's function for each field of `HostSettings`, by its JSON name."""

    service: ClaimService
    policy: AccessPolicy
    collections: ClaimCollections
    getters: Mapping[str, Callable[[Document], Any]]
    suffix: str
    allows_undo: bool

    def check_task(
        self, context: RequestContext, arguments: models.ClaimPeriod
    ) -> models.Checked | models.Undone:
        """Claims the period. Of all the taps for one period, the first to arrive is `checked`."""
        arrived_at = context.store.get_time_ms()

        def record_tap(transaction: Transaction) -> models.Checked | models.Undone:
            target = self._load_target(transaction, context, arguments.task_id, arguments.tap_id)
            if result := find_repeat_result(target.repository, target.state, context.uid, arguments.tap_id):
                return result
            # Without `max_tap_age`, a retry must not place the tap before a check that has since committed.
            now = arrived_at if self.service.config.max_tap_age_ms else transaction.now
            return self.service.record_tap(target, self.service.create_request(target, arguments, now)).result

        return run_transaction(context.store, record_tap)

    def undo_check(self, context: RequestContext, arguments: models.UndoClaim) -> models.Undone:
        """Undoes the caller's own tap or, with `TAKE_OVER`, anyone's. It is `forbidden` without `on_undo`."""
        if not self.allows_undo:
            raise ForbiddenError

        def undo_tap(transaction: Transaction) -> models.Undone:
            target = self._load_target(transaction, context, arguments.task_id, arguments.tap_id)
            return self.service.undo_tap(target, arguments.tap_id).result

        return run_transaction(context.store, undo_tap)

    def get_history(self, context: RequestContext, arguments: models.GetClaimHistory) -> models.HistoryPage:
        """The periods that have a day from `from` to `to`, up to the running one."""

        def read_page(transaction: Transaction) -> models.HistoryPage:
            target = self._load_target(transaction, context, arguments.task_id, None)
            version = target.state.version
            source = HistorySource(
                repository=target.repository,
                state=target.state,
                created_at=version.created_at,
                days=version.days,
            )
            return get_history_page(source, arguments)

        return run_transaction(context.store, read_page)

    def _load_target(
        self, transaction: Transaction, context: RequestContext, public_id: str, tap_id: str | None
    ) -> ClaimTarget:
        path = self.policy.resolve_path(transaction.store.namespace, public_id, "taskId")
        repository = ClaimRepository(transaction, self.collections, get_document_id(path) + self.suffix, path)
        paths = [repository.state_path, *([repository.get_act_path(tap_id)] if tap_id else [])]
        authorization = self.policy.authorize_caller(
            transaction, context.caller, path, paths, extra_fields=STATE_FIELDS | ACT_FIELDS
        )
        state = self._load_state(repository, authorization.document)
        return ClaimTarget(
            repository=repository, state=state, caller=context.caller, authorization=authorization
        )

    def _load_state(self, repository: ClaimRepository, document: Document) -> ClaimState:
        """Dibs sees a change of the host's settings only here, so it takes effect as an edit made now."""
        transaction = repository.transaction
        host = HostSettings.parse_data({name: getter(document) for name, getter in self.getters.items()})
        if host.schedule.repeat == "as_needed" and not host.min_gap_minutes:
            raise InvalidArgumentError("minGapMinutes", "is required by an as_needed schedule")
        settings = host.resolve_settings()
        if data := transaction.get_guarded(repository.state_path, STATE_FIELDS):
            state = ClaimState.parse_fields(select_fields(data, StoredClaimState))
            state = state.apply_settings(settings, transaction.now)
        else:
            has_explicit_start = host.schedule.start_date is not None
            version = create_first_version(settings, transaction.now, has_explicit_start=has_explicit_start)
            state = ClaimState(version=version)
        return replace(state, min_gap_minutes=host.min_gap_minutes)
