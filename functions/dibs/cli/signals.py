"""The signals that stop a `dibs` command."""

import signal
from collections.abc import Callable
from types import FrameType


def set_stop_handler(handler: Callable[[int, FrameType | None], object] | signal.Handlers) -> None:
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, handler)


def exit_on_signal(signal_number: int, _frame: FrameType | None) -> None:
    # Unwinding the stack stops the subprocesses. make sends a second signal, which must not interrupt that.
    set_stop_handler(signal.SIG_IGN)
    raise SystemExit(128 + signal_number)
