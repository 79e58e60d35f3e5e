"""Imports the public API. `dibs` re-exports it lazily, so that the `dibs` command does not load Firebase."""

from dibs.core.startup import pause_garbage_collection

with pause_garbage_collection():
    from dibs.claims.feature import Claims
    from dibs.claims.period_lookup import get_period
    from dibs.core.errors import DibsError
    from dibs.deployment.functions import functions
    from dibs.deployment.settings import Settings
    from dibs.documents.feature import Documents
    from dibs.locks.feature import Locks
    from dibs.locks.server_lock import LockHeldError, LockLostError, ServerLock
    from dibs.notifications.feature import Notifications
    from dibs.runtime.access import Access, Document
    from dibs.runtime.context import Caller
    from dibs.runtime.hooks import HookTransaction
    from dibs.tasks.feature import Checks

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
