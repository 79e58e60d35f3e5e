"""Verifies the responses to taps and undos, and that an undo is permanent."""

from collections import defaultdict

from torture.checker.checks import CheckIndex, get_anchor, get_tap_times, list_dose_times
from torture.checker.database import Database
from torture.checker.findings import Findings, Rule
from torture.checker.placement import PeriodOracles, exceeds_dose_limits
from torture.checker.taps import TAP_FUNCTIONS, TapKey, TapLifecycles, get_tap_key, is_duplicate_dose
from torture.history import DAY_MS, MINUTE_MS, Request

_MAX_TAP_AGE_MS = DAY_MS
_MAX_LOG_LEAD_MS = 5 * MINUTE_MS
_MAX_ALSO_BY = 100


class TapResponseVerifier:
    def __init__(
        self,
        database: Database,
        findings: Findings,
        checks: CheckIndex,
        oracles: PeriodOracles,
        lifecycles: TapLifecycles,
    ) -> None:
        self._database = database
        self._findings = findings
        self._checks = checks
        self._oracles = oracles
        self._lifecycles = lifecycles

    def verify_responses(self) -> None:
        requests_by_tap: defaultdict[TapKey, list[Request]] = defaultdict(list)
        for request in self._database.history.requests:
            if request.function in {*TAP_FUNCTIONS, "undoCheck"}:
                requests_by_tap[get_tap_key(request)].append(request)
        for requests in requests_by_tap.values():
            undo_times_ns = [
                request.interval.end.monotonic_ns for request in requests if request.status == "undone"
            ]
            for request in requests:
                if request.status == "undone":
                    self._verify_undone_response(request, requests)
                elif request.is_successful or request.error_reason not in {None, "forbidden"}:
                    if request.is_successful:
                        self._verify_result(request)
                    else:
                        message = f"it was rejected: {request.response['message']}"
                        self._findings.assert_rule(self._is_valid_error(request), Rule.TAPS, request, message)
                    precedes_undo = all(
                        request.interval.start.monotonic_ns < time_ns for time_ns in undo_times_ns
                    )
                    self._findings.assert_rule(
                        precedes_undo, Rule.UNDO, request, "it followed an undo, but did not return undone"
                    )

    def _verify_undone_response(self, request: Request, same_tap_requests: list[Request]) -> None:
        key, end = get_tap_key(request), request.interval.end
        has_undo = any(
            other.function == "undoCheck" and other.interval.start.monotonic_ns <= end.monotonic_ns
            for other in same_tap_requests
        )
        # A dose also removes the skip that it replaces.
        is_removed = key in self._lifecycles.removed and self._lifecycles.removed[key].may_precede(end)
        self._findings.assert_rule(
            has_undo or is_removed, Rule.TAPS, request, "it returned undone without an undoCheck"
        )
        is_absent = is_removed or key not in self._lifecycles.recorded
        self._findings.assert_rule(is_absent, Rule.UNDO, request, "the tap is still recorded after its undo")
        self._findings.case_counts["taps that returned undone"] += request.function in TAP_FUNCTIONS

    def _verify_result(self, request: Request) -> None:
        findings, check, arguments = self._findings, request.response["check"], request.arguments
        tap_times = get_tap_times(check)
        states = self._database.timelines[f"checks/{check['id']}"].get_states_during(request.interval)
        is_stored = any(
            get_tap_times(state) == tap_times and state["tapId"] == check["tapId"] for state in states
        )
        findings.assert_rule(is_stored, Rule.TAPS, request, "the returned check matches no stored state")
        is_consistent = (check["tapId"] == arguments["tapId"]) == (request.status == "checked")
        findings.assert_rule(
            is_consistent, Rule.ONE_CHECK, request, f"status {request.status} contradicts check.tapId"
        )
        if arguments["tapId"] in tap_times:
            return
        findings.assert_rule(
            not self._is_already_recorded(request),
            Rule.IDEMPOTENCY,
            request,
            "the returned check omits this recorded tap",
        )
        is_duplicate = is_duplicate_dose(request, self._database.get_min_time_ms(request.interval))
        findings.assert_rule(not is_duplicate, Rule.TAPS, request, "a duplicate tap is missing from alsoBy")
        findings.assert_rule(
            arguments.get("skip") or list_dose_times([check]), Rule.TAPS, request, "a dose lost to a skip"
        )
        oracle, instants = self._oracles[arguments["taskId"]], self._list_possible_times(request)
        if oracle.initial_task["schedule"]["repeat"] == "as_needed":
            possible_checks = self._checks.get_possible_checks(arguments["taskId"], request.interval)
            dose_times = list(
                {key: at for other in possible_checks for key, at in get_tap_times(other).items()}.values()
            )
            is_valid = any(exceeds_dose_limits(oracle.initial_task, dose_times, at) for at in instants)
        else:
            periods = (oracle.find_period(request, at) for at in instants)
            is_valid = any(period is None or get_anchor(check) in period for period in periods)
        findings.assert_rule(
            is_valid, Rule.TAPS, request, "it lost to a check that does not conflict with it"
        )

    def _is_valid_error(self, request: Request) -> bool:
        database, arguments = self._database, request.arguments
        if request.function == "undoCheck" or self._is_already_recorded(request):
            return False
        if request.error_reason == "stale_check":
            age_ms = database.get_max_time_ms(request.interval) - arguments["tappedAt"]
            return request.function == "checkTask" and bool(age_ms > _MAX_TAP_AGE_MS)
        if request.error_reason == "not_due":
            self._findings.case_counts["taps not due"] += 1
            return request.function == "checkTask" and any(
                self._may_be_not_due(request, at) for at in self._list_possible_times(request)
            )
        lead_ms = arguments["tappedAt"] - database.get_min_time_ms(request.interval)
        possible_checks = self._checks.get_possible_checks(arguments["taskId"], request.interval)
        return (request.function == "logCheck" and lead_ms > _MAX_LOG_LEAD_MS) or any(
            len(check["alsoBy"]) >= _MAX_ALSO_BY for check in possible_checks
        )

    def _may_be_not_due(self, request: Request, at: int) -> bool:
        oracle = self._oracles[request.arguments["taskId"]]
        if (period := oracle.find_period(request, at)) is None:
            return not oracle.is_unedited_during(request)
        return (
            not period.is_scheduled
            or not oracle.is_in_range(request, period, at)
            or oracle.may_be_paused(period, at)
        )

    def _is_already_recorded(self, request: Request) -> bool:
        change = self._lifecycles.recorded.get(get_tap_key(request))
        return change is not None and change.must_precede(request.interval.start)

    def _list_possible_times(self, request: Request) -> list[int]:
        """Samples of the tap's time. A `tappedAt` in the future is replaced by the server's time."""
        min_time_ms, max_time_ms = (
            min(request.arguments["tappedAt"], now)
            for now in (
                self._database.get_min_time_ms(request.interval),
                self._database.get_max_time_ms(request.interval),
            )
        )
        return [*range(min_time_ms, max_time_ms, 5 * MINUTE_MS), max_time_ms]
