"""Replaces Cloud Scheduler and Eventarc. It delivers each event twice, late and out of order."""

import uuid
from collections.abc import Callable, Iterator
from functools import partial

from dibs.testing import Emulators
from torture.application import ENDPOINTS
from torture.client import RetryingClient
from torture.context import RunContext
from torture.faults import Fault
from torture.history import Commit, Interval, Json
from torture.protocol import DISPATCHER_NAME, send_call

SCHEDULED_JOBS = [name for name, endpoint in ENDPOINTS.items() if endpoint.scheduleTrigger]

_WORKER_NAME = f"{DISPATCHER_NAME}Worker"
_JOBS_BY_COLLECTION = {
    pattern["document"].partition("/")[0]: name
    for name, endpoint in ENDPOINTS.items()
    if (pattern := (endpoint.eventTrigger or {}).get("eventFilterPathPatterns"))
}
_MAX_DELAY_SECONDS = 0.3
_MAX_DUPLICATE_DELAY_SECONDS = 3


class Subscription:
    def __init__(self, emulators: Emulators, topic_id: str) -> None:
        self._emulators = emulators
        project = f"projects/{emulators.project}"
        self._path = f"/v1/{project}/subscriptions/torture-{uuid.uuid4().hex}"
        # Fails with 409 if an earlier run created the topic. After any other failure, the next line raises.
        emulators.send_request("PUT", "pubsub", f"/v1/{project}/topics/{topic_id}", json={})
        self._send_request("PUT", "", {"topic": f"{project}/topics/{topic_id}"})

    def pull_messages(self) -> Iterator[Json]:
        """Yields messages until the subscription is empty."""
        body = {"maxMessages": 100, "returnImmediately": True}
        while deliveries := self._send_request("POST", ":pull", body).get("receivedMessages"):
            self._send_request("POST", ":acknowledge", {"ackIds": [item["ackId"] for item in deliveries]})
            for item in deliveries:
                yield {name: item["message"][name] for name in ("data", "attributes")}

    def _send_request(self, method: str, action: str, body: Json) -> Json:
        response = self._emulators.send_request(method, "pubsub", self._path + action, json=body)
        response.raise_for_status()
        return dict(response.json())


class TriggerRunner:
    def __init__(self, emulators: Emulators, base_url: str, context: RunContext) -> None:
        self._client = RetryingClient(base_url)
        self._context = context
        topic_id = ENDPOINTS[_WORKER_NAME].eventTrigger["eventFilters"]["topic"]
        # Each receives every message. `sendReminders` has its own, so that its run can await its messages.
        self._reminder_subscription = Subscription(emulators, topic_id)
        self._subscription = Subscription(emulators, topic_id)

    def handle_commit(self, commit: Commit) -> None:
        for write in commit.writes:
            job = _JOBS_BY_COLLECTION.get(write.path.rpartition("/")[0])
            if job and write.fields and not self._context.faults.should_inject(Fault.TRIGGER_DROPPED):
                send_event = partial(self._client.call_path, job, {"document": write.path})
                self._context.background.start_thread(partial(self._send_twice, send_event))

    def run_scheduled_job(self, name: str) -> None:
        if name == "sendReminders":
            start = self._context.clock.get_timestamp()
            self._client.call_path(name, {})
            for message in filter(_is_reminder, self._reminder_subscription.pull_messages()):
                self._deliver_message(message)
            self._context.history.reminder_runs.append(Interval(start, self._context.clock.get_timestamp()))
        else:
            self._call_repeated_job(name, {})
            for message in self._subscription.pull_messages():
                if not _is_reminder(message):
                    self._context.background.start_thread(partial(self._deliver_message, message))

    def _call_repeated_job(self, path: str, event: Json) -> None:
        """Under faults, a failed run is not retried: its work must be finished by a later scheduled run."""
        if self._context.faults.is_enabled:
            send_call(f"{self._client.base_url}/{path}", event, "")
        else:
            self._client.call_path(path, event)

    def _deliver_message(self, message: Json) -> None:
        call_job = self._client.call_path if _is_reminder(message) else self._call_repeated_job
        self._send_twice(
            partial(call_job, f"{_WORKER_NAME}/{message['attributes']['job']}", {"message": message})
        )

    def _send_twice(self, send_event: Callable[[], object]) -> None:
        """Returns when one of the two deliveries has ended."""
        faults = self._context.faults
        self._context.background.start_thread(
            partial(faults.run_after_delay, _MAX_DUPLICATE_DELAY_SECONDS, send_event)
        )
        faults.run_after_delay(_MAX_DELAY_SECONDS, send_event)


def _is_reminder(message: Json) -> bool:
    return bool(message["attributes"]["job"] == "remindTasks")
