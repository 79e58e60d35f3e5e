"""Testing against the Firebase emulators: signed-in users, their calls, and races between them.

Under pytest, use the fixtures `dibs_emulators`, `dibs_user` and `dibs_clock`; otherwise
use `start_emulators`.
"""

from dibs.emulator.clock import EmulatorClock
from dibs.emulator.polling import wait_until
from dibs.testing.callables import CallError, call_function
from dibs.testing.emulators import Emulators, start_emulators
from dibs.testing.racing import race
from dibs.testing.users import User

__all__ = [
    "CallError",
    "EmulatorClock",
    "Emulators",
    "User",
    "call_function",
    "race",
    "start_emulators",
    "wait_until",
]
