"""Dibs decides who goes first in a Firebase app: edit locks and once-per-period checks.

This is the whole public API. The pytest fixtures are in `dibs.testing`.
"""

from dibs.startup import collector_paused

with collector_paused():
    from dibs.assembly import functions
    from dibs.checks.feature import Checks
    from dibs.documents.operations import Documents
    from dibs.locks.collection import Access, Document
    from dibs.locks.operations import Locks
    from dibs.platform.errors import DibsError
    from dibs.platform.feature import Caller
    from dibs.platform.settings import Settings

__all__ = [
    "Access",
    "Caller",
    "Checks",
    "DibsError",
    "Document",
    "Documents",
    "Locks",
    "Settings",
    "functions",
]
