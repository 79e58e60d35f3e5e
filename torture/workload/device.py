"""One user's device, with its own seeded random generator."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from torture.client import RetryingClient
from torture.history import Json
from torture.operation_counter import OperationCounter
from torture.workload.groups import Group

_REPLAYED_OPERATIONS = {
    "adjustStock",
    "checkTaskDose",
    "checkTaskReward",
    "saveDraft",
    "discardDrafts",
    "saveProtocol",
    "acquireLock",
    "renewLock",
    "saveDocument",
    "releaseLock",
    "checkTask",
    "undoCheck",
}


@dataclass(kw_only=True)
class Device:
    name: str
    user: RetryingClient
    group: Group
    random: Random
    counter: OperationCounter
    sign_up: Callable[[], RetryingClient]
    was_forbidden: bool = False
    _id_count: int = 0
    _recent_calls: deque[tuple[str, Json]] = field(default_factory=lambda: deque(maxlen=40))

    def call_operation(self, name: str, /, *, caller: RetryingClient | None = None, **arguments: Any) -> Json:
        """Counts as one operation, including its retries. `caller` defaults to the device's user."""
        self.counter.start_operation()
        response = (caller or self.user).call_operation(name, **arguments)
        self.was_forbidden |= response.get("status") == "forbidden"
        if name in _REPLAYED_OPERATIONS and caller is None:
            self._recent_calls.append((name, arguments))
        return response

    def replay_call(self) -> None:
        """Sends a recent call again, like a queue that did not receive its response."""
        if self._recent_calls:
            name, arguments = self.random.choice(self._recent_calls)
            self.call_operation(name, **arguments)

    def get_time_ms(self) -> int:
        return self.counter.clock.get_time_ms()

    def generate_id(self) -> str:
        self._id_count += 1
        return f"{self.name}-{self._id_count}"

    def draw_boolean(self, probability: float) -> bool:
        return self.random.random() < probability

    def draw_weighted[T](self, weights: Mapping[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]
