"""The faults that the proxies inject, and their probabilities."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from enum import Enum


class Fault(Enum):
    """Each value is a label for the report, and the probability at each injection point."""

    REQUEST_DELAYED = "requests delayed", 0.10
    REQUEST_DROPPED = "requests dropped", 0.01
    REQUEST_DUPLICATED = "requests duplicated concurrently", 0.03
    REQUEST_REPLAYED = "requests replayed later", 0.03
    REQUEST_DELIVERED_LATE = "requests delivered after the client's timeout", 0.01
    RESPONSE_DROPPED = "responses dropped", 0.03
    READ_DELAYED = "Firestore reads delayed", 0.05
    READ_DROPPED = "Firestore reads dropped", 0.01
    COMMIT_DELAYED = "commits delayed", 0.15
    COMMIT_DROPPED = "commits dropped", 0.01
    COMMIT_REPLAYED = "commits replayed later", 0.02
    COMMIT_DELIVERED_LATE = "commits delivered after the instance's timeout", 0.02
    COMMIT_RESPONSE_DROPPED = "commit responses dropped", 0.04
    WORKER_KILLED = "instances killed during a commit", 0.004
    TRIGGER_DROPPED = "triggers dropped", 0.03

    def __init__(self, label: str, probability: float) -> None:
        self.label = label
        self.probability = probability


class FaultInjector:
    def __init__(self, seed: int) -> None:
        self.is_enabled = False
        self.fault_counts: Counter[Fault] = Counter()
        self.random = random.Random(f"faults {seed}")
        self._lock = threading.Lock()

    def should_inject(self, fault: Fault) -> bool:
        with self._lock:
            is_injected = self.is_enabled and self.random.random() < fault.probability
            self.fault_counts[fault] += is_injected
        return is_injected

    def inject_delay(self, max_seconds: float) -> None:
        """Most delays are short and a few are long, which reorders both adjacent and distant requests."""
        if self.is_enabled:
            time.sleep(max_seconds * self.random.random() ** 3)

    def run_after_delay(self, max_seconds: float, callback: Callable[[], object]) -> None:
        self.inject_delay(max_seconds)
        callback()
