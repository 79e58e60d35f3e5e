"""Records taps and undos for a caller who has been authorised, and runs the hooks in the same commit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dibs.claims.config import ClaimConfig, ClaimHook
from dibs.claims.models import Checked, TapFields, Undone
from dibs.claims.records import Act, ActKind, Check, Tap, extract_tap, summarize_tap
from dibs.claims.repository import ClaimRepository
from dibs.claims.state import ClaimState
from dibs.claims.transitions import ClaimEvent, ClaimRequest, decide_claim, decide_undo
from dibs.core.clock import MINUTE_MS
from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.firestore.retry import ConflictError
from dibs.runtime.access import Access, Authorization
from dibs.runtime.context import Caller
from dibs.runtime.hooks import HookTransaction

MAX_CLOCK_SKEW_MS = 5 * MINUTE_MS


@dataclass(frozen=True, kw_only=True)
class ClaimTarget:
    """A document that a caller may claim."""

    repository: ClaimRepository
    state: ClaimState
    caller: Caller
    authorization: Authorization
    check_fields: Mapping[str, object] = frozendict()  # stored on each check, for security rules and queries
    act_fields: Mapping[str, object] = frozendict()


@dataclass(frozen=True)
class Outcome[Result]:
    result: Result
    written_state: ClaimState | None = None
    events: tuple[ClaimEvent, ...] = ()
    hook_data: Mapping[str, Any] = frozendict()  # what `on_claim` or `on_duplicate` returned


@dataclass(frozen=True)
class ClaimService:
    config: ClaimConfig

    def create_request(
        self, target: ClaimTarget, arguments: TapFields, arrived_at: int, *, is_logged: bool = False
    ) -> ClaimRequest:
        tap = _create_tap(target, arguments.tap_id, arrived_at)
        tap |= {"note": arguments.note or None, "skipped": arguments.skip, "logged": is_logged}
        if not self.config.max_tap_age_ms:
            return ClaimRequest(tap=tap, arrived_at=arrived_at, max_tap_age_ms=0)
        if arguments.tapped_at is not None:
            if is_logged and arguments.tapped_at > arrived_at + MAX_CLOCK_SKEW_MS:
                raise InvalidArgumentError("tappedAt", "must not be more than 5 minutes in the future")
            tap["at"] = min(arguments.tapped_at, arrived_at)
        return ClaimRequest(
            tap=tap,
            arrived_at=arrived_at,
            max_tap_age_ms=self.config.max_tap_age_ms,
            period_key=arguments.period_key,
            done_anyway=arguments.done_anyway,
            offline=arguments.offline,
        )

    def record_tap(self, target: ClaimTarget, request: ClaimRequest) -> Outcome[Checked]:
        """Call `find_repeat_result` first."""
        repository, tap_id = target.repository, request.tap["tapId"]
        history = repository.create_history(target.state)
        transition = decide_claim(target.state, history, request, repository.transaction.now)
        check, previous_check, tap = transition.check, transition.previous_check, transition.recorded_tap
        assert check is not None and transition.status != "undone"  # noqa: S101, PT018 - narrows the types
        is_tap_id_used = repository.read_act(tap_id) is not None
        if previous_check and previous_check["tapId"] == tap_id and not is_tap_id_used:
            raise ConflictError(f"A copy of tap {tap_id} was recorded after its act was read.")
        result = _create_result(transition.state, check, is_winner=transition.status == "checked")
        if tap is None:
            return Outcome(result)
        if is_tap_id_used:
            raise InvalidArgumentError("tapId", "was already used by someone else")

        is_winner = transition.status == "checked"
        act = _create_act(target, "check" if is_winner else "also", tap, check, transition.time_zone)
        if not tap["skipped"] and (is_winner or self.config.on_duplicate):
            hook = self.config.on_claim if is_winner else self.config.on_duplicate
            act["hookData"] = _run_hook(hook, target, {**check, **tap})
        repository.transaction.create_document(repository.get_act_path(tap_id), dict(act))
        if is_winner and previous_check:
            skip_path = repository.get_act_path(previous_check["tapId"])
            repository.transaction.write_unconditionally(skip_path, {"undone": True, "replaced": True})
        state = repository.write_transition(transition, target.check_fields)
        return Outcome(result, state, transition.events, act.get("hookData", {}))

    def undo_tap(self, target: ClaimTarget, tap_id: str) -> Outcome[Undone]:
        repository, state = target.repository, target.state
        transaction, path = repository.transaction, repository.get_act_path(tap_id)
        act = repository.read_act(tap_id)
        if act and act["undone"]:
            return Outcome(Undone(status="undone", revision=state.revision))
        undoer = _create_tap(target, tap_id, transaction.now)
        time_zone = state.version.days.time_zone
        if act is None:
            # A tombstone, so that a later tap with this `tapId` returns `undone`.
            transaction.create_document(path, dict(_create_act(target, "undo", undoer, None, time_zone)))
            return Outcome(Undone(status="undone", revision=state.revision))
        if act["enteredBy"] != target.caller.uid and target.authorization.access is not Access.TAKE_OVER:
            raise ForbiddenError

        check = repository.read_check(state, act["checkId"] or "")
        successor = None
        if check["tapId"] == tap_id and check["alsoBy"]:
            successor = repository.read_act(check["alsoBy"][0]["tapId"])
        history = repository.create_history(state)
        transition = decide_undo(state, history, check, tap_id, successor, transaction.now)
        transaction.update_document(path, {"undone": True})
        undo_act = _create_act(target, "undo", undoer, check, time_zone)
        transaction.create_document(f"{path}_undo", {**undo_act, "undid": summarize_tap(act)})
        hook_tap = act.get("hookTap") or extract_tap(act)
        if successor:
            fields: dict[str, object] = {"promoted": True}
            if self.config.on_duplicate is None and "hookData" in act:
                # No hook ran for the successor, and the period stays claimed, so it inherits the claim.
                fields |= {"hookData": act["hookData"], "hookTap": hook_tap}
            transaction.update_document(repository.get_act_path(successor["tapId"]), fields)
        if "hookData" in act and (successor is None or self.config.on_duplicate):
            _run_hook(self.config.on_undo, target, {**check, **hook_tap, "data": act["hookData"]})
        state = repository.write_transition(transition, target.check_fields)
        return Outcome(Undone(status="undone", revision=state.revision), state, transition.events)


def find_repeat_result(
    repository: ClaimRepository, state: ClaimState | None, uid: str, tap_id: str
) -> Checked | Undone | None:
    """The current result of a tap that `uid` has already sent, or that anyone has undone."""
    act = repository.read_act(tap_id)
    if act and (act["undone"] or act["checkId"] is None):
        return {"status": "undone", "revision": state.revision if state else 0}
    if act is None or act["checkId"] is None or act["enteredBy"] != uid:
        return None
    check = repository.read_check(state, act["checkId"])
    if all(tap["tapId"] != tap_id for tap in (check, *check["alsoBy"])):
        raise ConflictError(f"Tap {tap_id} was undone after its act was read.")
    return _create_result(state, check, is_winner=check["tapId"] == tap_id)


def _create_result(state: ClaimState | None, check: Check, *, is_winner: bool) -> Checked:
    result = Checked(
        status="checked" if is_winner else "already_done",
        check=check,
        revision=state.revision if state else 0,
    )
    if state and state.next_allowed_at is not None:
        result["nextAllowedAt"] = state.next_allowed_at
    return result


def _run_hook(hook: ClaimHook | None, target: ClaimTarget, check: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the dictionary that the hook returned, or an empty one."""
    authorization = target.authorization
    transaction = HookTransaction(target.repository.transaction, target.caller, authorization.display_name)
    data = hook(transaction, authorization.document, check) if hook else None
    return data if isinstance(data, dict) else {}


def _create_tap(target: ClaimTarget, tap_id: str, at: int) -> Tap:
    uid, name = target.caller.uid, target.authorization.display_name
    return Tap(
        tapId=tap_id,
        by=uid,
        byName=name,
        at=at,
        enteredBy=uid,
        enteredByName=name,
        note=None,
        skipped=False,
        logged=False,
        tooClose=False,
    )


def _create_act(target: ClaimTarget, kind: ActKind, tap: Tap, check: Check | None, time_zone: str) -> Act:
    return {
        **tap,
        **target.act_fields,  # type: ignore[typeddict-item]
        "kind": kind,
        "taskId": target.repository.claim_id,
        "timeZone": time_zone,
        "recordedAt": target.repository.transaction.now,
        "checkId": check["id"] if check else None,
        "period": check["period"] if check else None,
        "undone": kind == "undo",
        "promoted": False,
        "undid": None,
    }
