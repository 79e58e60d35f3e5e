"""Taps, undos, history reads, refills, pauses and schedule changes."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from torture.history import HOUR_MS, MINUTE_MS, Json
from torture.workload.device import Device
from torture.workload.schedules import DAY_SCHEDULES, SLOT_SCHEDULES, TIME_ZONES, TaskTemplate

# Weights by range of a tap's age when it is sent. A negative age is a device clock that is ahead.
_AGE_RANGE_WEIGHTS = {
    (0, 1): 75,
    (-HOUR_MS, 0): 3,
    (MINUTE_MS, 3 * MINUTE_MS): 4,
    (0, 23 * HOUR_MS): 16,
    (23 * HOUR_MS, 26 * HOUR_MS): 2,
}
_OPTION_WEIGHTS = {
    None: 70,
    ("offline", False): 12,
    ("offline", True): 6,
    ("doneAnyway", True): 4,
    ("skip", True): 8,
}


def draw_tap_time(device: Device) -> int:
    return device.get_time_ms() - device.random.randrange(*device.draw_weighted(_AGE_RANGE_WEIGHTS))


def get_date_range(now_ms: int) -> Json:
    """The arguments of `getHistory` for the days around `now_ms`."""
    return {"from": _format_date(now_ms, -2), "to": _format_date(now_ms, 2)}


class TapWorkload:
    def __init__(self, device: Device) -> None:
        self._device = device
        # From the device's last `getAgenda`, so an edit can make them outdated.
        self._period_keys: dict[str, list[str]] = {}

    def fetch_agenda(self) -> None:
        agenda = self._device.call_operation("getAgenda", groupId=self._device.group.id, days=2)
        for task in agenda.get("tasks", ()):
            periods = [*task["pastPeriods"][-2:], *task["periods"][:3]]
            self._period_keys[task["taskId"]] = [period["key"] for period in periods]

    def tap_task(self) -> None:
        device = self._device
        task_id = self._draw_task_id()
        tap: Json = {"taskId": task_id, "tapId": device.generate_id()}
        if device.draw_boolean(0.02):
            device.call_operation("undoCheck", **tap)  # an undo that arrives before its tap
        options: Json = dict(filter(None, [device.draw_weighted(_OPTION_WEIGHTS)]))
        if device.group.tasks[task_id].schedule["repeat"] == "as_needed":
            options.pop("skip", None)
        if device.draw_boolean(0.4):
            if not self._period_keys:
                self.fetch_agenda()
            if keys := self._period_keys.get(task_id):
                options["periodKey"] = device.random.choice(keys)
        operation = "logCheck" if device.draw_boolean(0.12) else "checkTask"
        response = device.call_operation(operation, **tap, tappedAt=draw_tap_time(device), **options)
        if "check" in response and device.draw_boolean(0.15):
            self._undo_taps(task_id, response["check"])

    def read_history(self, task_id: str | None = None) -> None:
        date_range = get_date_range(self._device.get_time_ms())
        self._device.call_operation("getHistory", taskId=task_id or self._draw_task_id(), **date_range)

    def refill_stock(self) -> None:
        task_id = self._draw_task_id(lambda template: "stock" in template.settings)
        delta = self._device.random.choice([0.25, 2, 5])
        self._device.call_operation(
            "adjustStock", taskId=task_id, delta=delta, requestId=self._device.generate_id()
        )

    def change_schedule(self) -> None:
        device, task_id = self._device, self._draw_task_id(lambda template: template.is_rescheduled)
        schedule = device.random.choice(SLOT_SCHEDULES if device.draw_boolean(0.75) else DAY_SCHEDULES)
        self.read_history(task_id)
        device.call_operation(
            "updateTask", taskId=task_id, schedule=schedule, remindAt=f"{device.random.randrange(24):02}:00"
        )
        self.read_history(task_id)

    def change_pause(self) -> None:
        device, task_id = self._device, self._draw_task_id(lambda template: template.is_paused)
        now_ms = device.get_time_ms()
        pause: Json = device.random.choices(
            [
                {"until": ""},
                {"until": _format_date(now_ms, 2)},
                {"from": _format_date(now_ms, 1), "until": _format_date(now_ms, 2)},
            ],
            (6, 1, 2),
        )[0]
        device.call_operation("pauseTasks", groupId=device.group.id, taskIds=[task_id], **pause)

    def change_local_days(self) -> None:
        device = self._device
        if not device.group.changes_time_zone:
            return
        task_id = self._draw_task_id()
        self.read_history(task_id)
        device.call_operation(
            "updateGroup",
            caller=device.group.creator,
            groupId=device.group.id,
            timeZone=device.random.choice(TIME_ZONES),
            dayStartsAt=device.random.choice(["00:00", "04:00"]),
        )
        self.read_history(task_id)

    def _draw_task_id(self, predicate: Callable[[TaskTemplate], bool] = lambda _template: True) -> str:
        tasks = self._device.group.tasks
        return self._device.draw_weighted(
            {task_id: task.weight for task_id, task in tasks.items() if predicate(task)}
        )

    def _undo_taps(self, task_id: str, check: Json) -> None:
        """Undoes a random subset of the check's taps, including other users'."""
        device, taps = self._device, [check, *check["alsoBy"]]
        for tap in device.random.sample(taps, min(len(taps), device.random.randint(1, 4))):
            device.call_operation("undoCheck", taskId=task_id, tapId=tap["tapId"])


def _format_date(epoch_ms: int, offset_days: int) -> str:
    return str(datetime.fromtimestamp(epoch_ms / 1000, UTC).date() + timedelta(offset_days))
