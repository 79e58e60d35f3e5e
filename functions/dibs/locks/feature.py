"""`dibs.Locks`: assembles the lock engine for one collection, and registers it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import timedelta
from typing import Any, override

from firebase_functions.https_fn import CallableRequest

from dibs.firestore.codec import split_field_path
from dibs.firestore.paths import Collection, CollectionPattern
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction
from dibs.locks import models
from dibs.locks.cleanup import LockCleanup
from dibs.locks.config import LOCK_TTL_MS, RENEW_INTERVAL_MS, SERVER_UID, LockConfig
from dibs.locks.events import create_event_types
from dibs.locks.repository import LockRepository
from dibs.locks.server_lock import ServerLock, hold_server_lock
from dibs.locks.service import WATCH_QUOTA, LockService, SaveHook
from dibs.locks.tickets import KEY_FIELD, SECRETS, TicketCipher
from dibs.locks.transitions import MAX_WATCHERS
from dibs.runtime.access import Access, AccessPolicy, Document
from dibs.runtime.context import Caller, RequestContext, authenticate_caller
from dibs.runtime.feature import Backend, Feature, ScheduledJob
from dibs.runtime.hooks import parse_field_updates
from dibs.runtime.operations import Operation
from dibs.runtime.options import (
    parse_duration_ms,
    validate_callback,
    validate_field_name,
    validate_field_names,
    validate_suffix,
)
from dibs.runtime.quotas import USAGE


class Locks(Feature):
    """Edit locks on the documents of `collection`, such as `notes` or `teams/{teamId}/notes`.

    Args:
        access: Returns what a caller may do with a document. There is no default.
        display_name: Returns the name that others see while the caller edits.
        fields: The top-level fields that those two functions read. Reading any other field raises an
            error. Without it, every call reads whole documents.
        related: Returns the paths that those two functions will `read`, given the caller and the path's
            wildcards. They are fetched in the same round trip as the document, with the same `fields`.
        version_field: A counter that each save increments. With it, a save needs the current `baseVersion`
            but not a lock. Without it, a save needs its lock to be still on the document.
        title_field: The field that names the document in notifications.
        group_field: The field with the ID of the document's group, which its notifications carry. If it is a
            Dibs group, only members are notified, and removing a member releases their locks.
        summaries: A collection that mirrors the lock, and the three fields above, under the same ID, so that
            a list can show who is editing without downloading the documents.
        summary_fields: Further fields that a save copies to `summaries`.
        ttl: How long a lock lasts after its latest renewal. Default 30 minutes.
        require_lock: Rejects a save from a caller who does not hold the lock, even with a `version_field`.
        on_save: A hook of `(transaction, document, fields)`, committed once with each save. `document` has
            the data from before the save. See `dibs.HookTransaction`.
        tickets: Lets renewals and saves skip their read. Stores a key in the collection `secrets`.
        suffix: Appended to each operation's name, so that one app can lock several collections.

    ```python
    from dibs import Access

    notes = dibs.Locks(
        "notes",
        access=lambda caller, note: Access.EDIT if caller.uid in note.data["editors"] else Access.NONE,
        display_name=lambda caller, note: caller.token.get("name", "Someone"),
    )
    ```
    """

    quotas = (WATCH_QUOTA,)
    limits = frozendict({"Watchers of one lock": MAX_WATCHERS})
    client_constants = frozendict(LOCK_TTL_MS=LOCK_TTL_MS, RENEW_INTERVAL_MS=RENEW_INTERVAL_MS)
    client_types = (models.SaveUnderLock, models.SaveHostFields)

    def __init__(
        self,
        collection: str | Collection,
        *,
        access: Callable[[Caller, Document], Access],
        display_name: Callable[[Caller, Document], str],
        fields: Sequence[str] | None = None,
        related: Callable[[Caller, Mapping[str, str]], Iterable[str]] | None = None,
        version_field: str | None = None,
        title_field: str | None = None,
        group_field: str | None = None,
        summaries: str | Collection | None = None,
        summary_fields: Sequence[str] = (),
        ttl: timedelta = timedelta(milliseconds=LOCK_TTL_MS),
        require_lock: bool = False,
        on_save: SaveHook | None = None,
        tickets: bool = False,
        suffix: str = "",
    ) -> None:
        validate_field_names("fields", fields)
        validate_field_names("summary_fields", summary_fields)
        validate_field_name("version_field", version_field)
        validate_field_name("title_field", title_field)
        validate_field_name("group_field", group_field)
        validate_callback("on_save", on_save, "transaction", "document", "fields", is_optional=True)
        validate_suffix(suffix)
        config = LockConfig(
            pattern=CollectionPattern(collection),
            version_field=version_field,
            title_field=title_field,
            group_field=group_field,
            summaries=CollectionPattern(summaries).collection if summaries else None,
            summary_fields=tuple(summary_fields),
            ttl_ms=parse_duration_ms("ttl", ttl, timedelta(seconds=1), timedelta(days=7)),
        )
        self.pattern = config.pattern
        repository = LockRepository(config)
        engine_fields = (*repository.field_mask, KEY_FIELD, WATCH_QUOTA.field)
        policy = AccessPolicy(
            pattern=config.pattern,
            get_access=access,
            get_display_name=display_name,
            get_related_paths=related,
            field_mask=None if fields is None else frozenset((*engine_fields, *fields)),
        )
        self.service = LockService(
            repository=repository,
            policy=policy,
            tickets=TicketCipher() if tickets else None,
            requires_lock=require_lock,
            on_save=on_save,
        )
        server_policy = replace(policy.create_server_policy(), get_related_paths=None)
        self._server_service = replace(self.service, policy=server_policy, tickets=None, requires_lock=True)
        self._cleanup = cleanup = LockCleanup(repository)
        self._suffix = suffix

        self.jobs = {
            f"cleanupExpiredLocks{suffix}": ScheduledJob(
                config.cleanup_interval_minutes, lambda backend: cleanup.clear_expired_locks(backend.store)
            )
        }
        self.event_types = create_event_types(repository.is_event_current)
        self.queries = (cleanup.held_locks_query, cleanup.user_locks_query)

    @override
    def bind_backend(self, backend: Backend) -> None:
        super().bind_backend(backend)
        service = self.service
        service.repository.emits_events = backend.delivers_events
        operations: dict[str, Operation] = {
            "acquireLock": service.acquire_lock,
            "renewLock": service.renew_lock,
            "releaseLock": service.release_lock,
        }
        collections = [SECRETS] if service.tickets else []
        if backend.delivers_events:
            operations["watchLock"] = service.watch_lock
            collections.append(USAGE)
        self.operations = {name + self._suffix: operation for name, operation in operations.items()}
        self.collections = collections

    def save(self, request: CallableRequest[Any], fields: Mapping[str, object]) -> dict[str, Any]:
        """Commits `fields` under the caller's lock, from a callable of your own. Return its result.

        `fields` is what the Admin SDK's `update()` takes. The lock's arguments (`docId`, `lockId`, `saveId`,
        `baseVersion`, `baseFields`, `keepLock`, `ticket`) are read from `request.data["dibs"]`, or if that is
        absent from `request.data`.

        ```python
        @https_fn.on_call()
        def saveNote(request):
            return notes.save(request, {"text": str(request.data["text"])})
        ```
        """
        context = RequestContext(self.backend.store, authenticate_caller(request))
        arguments, content = models.split_save_request(request.data)
        # Only fields that are being saved, or a caller could test the value of a field that they cannot read.
        saved_names = {split_field_path(path)[0] for path in parse_field_updates(fields)}
        base_fields = {
            name: value for name, value in (arguments.base_fields or {}).items() if name in saved_names
        }
        result = self.service.save_fields(
            context, arguments, lambda _target: fields, content=content, base_fields=base_fields
        )
        return {**result, "serverTime": context.store.get_time_ms()}

    def hold_lock(self, path: str, *, display_name: str) -> AbstractContextManager[ServerLock]:
        """Holds a document's lock for server code, renewing it until the block ends. Skips `access`.

        Raises `dibs.LockHeldError` if someone else is editing.

        ```python
        with notes.hold_lock("notes/plan", display_name="Nightly import") as lock:
            lock.save_document({"meta.reviewed": True, "tags": ArrayUnion(["imported"])})
        ```
        """
        return hold_server_lock(
            self._server_service,
            self._create_server_context(display_name),
            self.pattern.require_public_id(self.backend.store.namespace, path),
        )

    def force_release_lock(self, path: str) -> bool:
        """Releases a document's lock, whoever holds it. Returns whether there was one. Skips `access`.

        ```python
        notes.force_release_lock("notes/plan")
        ```
        """
        return self._server_service.force_release_lock(
            self._create_server_context(""),
            self.pattern.require_public_id(self.backend.store.namespace, path),
        )

    def handle_member_removed(
        self, store: Store, group_id: str, uid: str, is_member: Callable[[Transaction], bool]
    ) -> None:
        self._cleanup.release_member_locks(store, group_id, uid, is_member)

    def _create_server_context(self, display_name: str) -> RequestContext:
        return RequestContext(self.backend.store, Caller(SERVER_UID, {"name": display_name}))
