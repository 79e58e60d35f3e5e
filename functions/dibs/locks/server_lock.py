"""Locks that server code holds or releases. These calls skip the collection's `access` function."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from firebase_functions import logger

from dibs.core.errors import DibsError, ForbiddenError
from dibs.core.ids import generate_id
from dibs.firestore.retry import TransactionTimeoutError
from dibs.locks import models
from dibs.locks.service import LockService
from dibs.runtime.context import RequestContext

_RENEWALS_PER_TTL = 4


class LockHeldError(DibsError):
    """`hold_lock` found the document locked. `holder` has the `uid`, `name`, `since` and `expiresAt`.

    ```python
    try:
        with protocols.hold_lock("protocols/p1", display_name="Nightly import") as lock:
            lock.save_document({"reviewed": True})
    except dibs.LockHeldError as error:
        print(f"Skipped: {error.holder['name']} is editing")
    ```
    """

    permanent = False

    def __init__(self, holder: models.Holder) -> None:
        super().__init__("lock_held", f"{holder['name']} holds the lock.")
        self.holder = holder


class LockLostError(DibsError):
    """`ServerLock.save_document` saved nothing, because the lock had been taken over or released.

    ```python
    with protocols.hold_lock("protocols/p1", display_name="Nightly import") as lock:
        with contextlib.suppress(dibs.LockLostError):
            lock.save_document({"reviewed": True})
    ```
    """

    def __init__(self, reason: str) -> None:
        super().__init__("lock_lost", f"The save was rejected with the conflict {reason!r}.")


class ServerLock:
    """The lock that `Locks.hold_lock` yields."""

    def __init__(
        self, service: LockService, context: RequestContext, doc_id: str, acquired: models.Acquired
    ) -> None:
        self._service = service
        self._context = context
        self._version = acquired["version"]
        self._lock_data = {"docId": doc_id, "lockId": acquired["lockId"]}

    def save_document(self, fields: Mapping[str, object]) -> None:
        """Commits `fields` as `Locks.save` does, and keeps the lock. Raises `dibs.LockLostError`."""
        arguments = models.SaveUnderLock.parse_data(
            self._lock_data | {"saveId": generate_id(), "baseVersion": self._version, "keepLock": True}
        )
        result = self._service.save_fields(self._context, arguments, lambda _target: fields)
        if result["status"] == "conflict":
            raise LockLostError(result["reason"])
        self._version = result["version"]


@contextmanager
def hold_server_lock(service: LockService, context: RequestContext, doc_id: str) -> Iterator[ServerLock]:
    acquired = service.acquire_lock(context, models.AcquireLock.parse_data({"docId": doc_id}))
    if acquired["status"] == "held":
        raise LockHeldError(acquired["holder"])
    if acquired["status"] == "ended":  # force-released between a commit whose response was lost and its retry
        raise LockLostError("lock_lost")
    lock_data = {"docId": doc_id, "lockId": acquired["lockId"]}
    has_finished = threading.Event()

    def renew_until_finished() -> None:
        while not has_finished.wait(service.repository.config.ttl_ms / 1000 / _RENEWALS_PER_TTL):
            try:
                if service.renew_lock(context, models.RenewLock.parse_data(lock_data))["status"] == "lost":
                    return
            except TransactionTimeoutError:
                logger.warn("server lock renewal timed out")
            except ForbiddenError:  # the document was deleted
                return

    renewal_thread = threading.Thread(target=renew_until_finished, name="dibs-lock-renewal", daemon=True)
    renewal_thread.start()
    try:
        yield ServerLock(service, context, doc_id, acquired)
    finally:
        has_finished.set()
        renewal_thread.join()
        with suppress(ForbiddenError):  # the document was deleted
            service.release_lock(context, models.OnLock.parse_data(lock_data))
