"""Dibs decides who goes first in a Firebase app: edit locks and once-per-period checks.

This is the whole public API. The pytest fixtures are in `dibs.testing`.
"""

lazy from dibs.public import (
    Access,
    Caller,
    Checks,
    Claims,
    DibsError,
    Document,
    Documents,
    HookTransaction,
    LockHeldError,
    LockLostError,
    Locks,
    Notifications,
    ServerLock,
    Settings,
    functions,
    get_period,
)

__version__ = "0.2.0"

__all__ = [
    "Access",
    "Caller",
    "Checks",
    "Claims",
    "DibsError",
    "Document",
    "Documents",
    "HookTransaction",
    "LockHeldError",
    "LockLostError",
    "Locks",
    "Notifications",
    "ServerLock",
    "Settings",
    "functions",
    "get_period",
]
