"""The state that the proxies and the trigger runner of one run share."""

from dataclasses import dataclass

from torture.background import BackgroundThreads
from torture.clock import SharedClock
from torture.faults import FaultInjector
from torture.history import History


@dataclass(frozen=True)
class RunContext:
    history: History
    clock: SharedClock
    faults: FaultInjector
    background: BackgroundThreads
