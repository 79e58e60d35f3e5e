"""Runs the pure claim rules on one task, with its checks and eras in lists."""

from dataclasses import replace

from dibs.claims.records import Tap, to_agenda_period
from dibs.claims.state import ClaimState
from dibs.claims.transitions import ClaimHistory, ClaimRequest, decide_claim, decide_undo
from dibs.core.clock import DAY_MS
from dibs.core.local_days import LocalDays
from dibs.schedules.arguments import ScheduleInput
from dibs.schedules.occurrences import OccurrenceLookup, get_anchor
from dibs.schedules.timeline import Timeline
from dibs.schedules.versions import create_first_version
from dibs.tasks.agenda import create_task_agenda
from dibs.tasks.repository import LoadedTask

TASK_ID = "task"


class ClaimSimulation:
    def __init__(self, now, schedule, time_zone="Asia/Seoul", min_gap_minutes=None, **settings):
        self.now = now
        settings = {
            "schedule": ScheduleInput.parse_data(schedule).resolve_defaults(
                LocalDays(time_zone).get_date(now)
            ),
            "timeZone": time_zone,
            "dayStartsAt": "00:00",
            "remindAt": None,
            "pausedUntil": None,
            **settings,
        }
        version = create_first_version(settings, now, has_explicit_start="startDate" in schedule)
        self.state = ClaimState(version=version, min_gap_minutes=min_gap_minutes)
        self.checks = {}
        self.taps = {}

    @property
    def timeline(self):
        version, eras = self.state.version, self.state.unsaved_eras
        return Timeline(
            version, version.created_at, lambda after: [era for era in eras if era["until"] > after]
        )

    @property
    def history(self):
        lookup = OccurrenceLookup(
            self.state.recent, self.state.recent_from, lambda *_: list(self.checks.values())
        )
        return ClaimHistory(
            claim_id=TASK_ID,
            timeline=self.timeline,
            checks=lookup,
            is_check_id_taken=self.checks.__contains__,
        )

    def edit_settings(self, **changes):
        if "schedule" in changes:
            start_date = self.state.version.kind.start_date
            changes["schedule"] = ScheduleInput.parse_data(changes["schedule"]).resolve_defaults(start_date)
        self.state = self.state.apply_settings(changes, self.now)

    def record_tap(self, uid="mum", *, is_logged=False, **arguments):
        """`arguments` are those of `checkTask`."""
        tap = Tap(
            tapId=arguments.get("tapId", f"tap-{len(self.taps)}"),
            by=uid,
            byName=uid,
            at=arguments.get("tappedAt", self.now),
            enteredBy=uid,
            enteredByName=uid,
            note=None,
            skipped=arguments.get("skip", False),
            logged=is_logged,
            tooClose=False,
        )
        self.taps[tap["tapId"]] = {**tap, "timeZone": self.state.version.days.time_zone}
        request = ClaimRequest(
            tap=tap,
            arrived_at=self.now,
            max_tap_age_ms=DAY_MS,
            period_key=arguments.get("periodKey"),
            done_anyway=arguments.get("doneAnyway", False),
            offline=arguments.get("offline"),
        )
        return self._apply_transition(decide_claim(self.state, self.history, request, self.now))

    def undo_tap(self, tap_id):
        (check,) = (
            check
            for check in self.checks.values()
            if any(tap["tapId"] == tap_id for tap in (check, *check["alsoBy"]))
        )
        successor = self.taps[check["alsoBy"][0]["tapId"]] if check["alsoBy"] else None
        transition = decide_undo(self.state, self.history, check, tap_id, successor, self.now)
        return self._apply_transition(transition)

    def get_task(self):
        """The task's document."""
        period = self.state.open_period
        return {
            **replace(self.state, is_version_saved=False).serialize_fields(),
            "openPeriod": period and to_agenda_period(period, None),
            "groupId": "group",
            "title": "Task",
            "urgent": False,
            "changeId": "change",
            "agendaId": "agenda",
            "nextReminderAt": None,
            "remindedFor": [],
            "shard": 0,
        }

    def get_agenda(self, day_count=1):
        loaded = LoadedTask(TASK_ID, self.get_task(), self.state)
        return create_task_agenda(loaded, self.now, self.now + day_count * DAY_MS, 100)

    def _apply_transition(self, transition):
        self.state = transition.state
        if transition.check:
            self.checks[transition.check["id"]] = transition.check
        else:
            del self.checks[transition.previous_check["id"]]
            if self.state.lacks_latest_check:
                self.state = self.state.refill_recent(
                    sorted(self.checks.values(), key=get_anchor)[-5:], self.now
                )
        return transition
