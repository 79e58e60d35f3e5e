"""The lock operations. Each authorises the caller, applies one transition, and writes its result."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.core.ids import compute_json_digest, generate_id
from dibs.firestore.codec import split_field_path
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.firestore.writes import FieldUpdates
from dibs.locks import models, transitions
from dibs.locks.fields import LOCK_FIELDS, parse_lock_state, parse_version
from dibs.locks.repository import LockRepository
from dibs.locks.tickets import TicketCipher
from dibs.locks.transitions import Editor, LockState, SaveOutcome, SaveRequest, Transition
from dibs.runtime.access import Access, AccessPolicy, Document
from dibs.runtime.context import RequestContext
from dibs.runtime.hooks import HookTransaction, parse_field_updates
from dibs.runtime.quotas import Quota, consume_quota, get_usage_path

WATCH_QUOTA = Quota("watches", 20_000, "lock watches")

_SAVE_DIGEST_LENGTH = 16

type SaveHook = Callable[[HookTransaction, Document, Mapping[str, Any]], object]


@dataclass(frozen=True)
class LockContext:
    """A document that the caller may edit, within one transaction attempt."""

    transaction: Transaction
    document: Document
    state: LockState
    access: Access
    uid: str
    display_name: str

    def get_holder(self) -> models.Holder | None:
        lock = self.state.get_live_lock(self.transaction.now)
        if lock is None:
            return None
        return models.Holder(
            uid=lock.editor.uid,
            name=lock.display_name,
            since=lock.acquired_at,
            expiresAt=lock.expires_at,
            isYou=lock.editor.uid == self.uid,
        )

    def get_held_result(self) -> models.Held:
        return {"status": "held", "holder": cast("models.Holder", self.get_holder())}


@dataclass(frozen=True, kw_only=True)
class LockService:
    repository: LockRepository
    policy: AccessPolicy
    tickets: TicketCipher | None
    requires_lock: bool
    on_save: SaveHook | None

    def acquire_lock(
        self, context: RequestContext, arguments: models.AcquireLock
    ) -> models.Acquired | models.Held | models.Ended:
        """Takes a free or expired lock. With `takeOver`, displaces the live lock whose `since` equals it.

        `ended` means that a lock with this `lockId` has already ended. Acquire again with a new one.
        """
        lock_id = arguments.lock_id or generate_id()
        editor = Editor(context.uid, lock_id)

        def apply_acquire(target: LockContext) -> models.Acquired | models.Held | models.Ended:
            self._require_valid_version(target)
            transition = transitions.acquire_lock(
                target.state,
                editor,
                target.display_name,
                target.transaction.now,
                take_over=arguments.take_over,
                may_displace=target.access is Access.TAKE_OVER,
            )
            if transition.outcome == "held":
                return target.get_held_result()
            if transition.outcome == "ended" or transition.state.lock is None:
                return {"status": "ended"}
            self._write_transition(target, transition)
            state = transition.state
            expires_at = transition.state.lock.expires_at
            return {
                "status": "acquired",
                "lockId": lock_id,
                "version": state.version,
                "expiresAt": expires_at,
            }

        return self.run_on_document(context, arguments.doc_id, apply_acquire)

    def renew_lock(
        self, context: RequestContext, arguments: models.RenewLock
    ) -> models.Renewed | models.Lost:
        """Extends the caller's lock, even an expired one that is still stored. Never takes a free lock."""

        def apply_renewal(target: LockContext) -> models.Renewed | models.Lost:
            editor = Editor(context.uid, arguments.lock_id)
            transition = transitions.renew_lock(target.state, editor, target.transaction.now)
            if transition.outcome == "lost" or transition.state.lock is None:
                return {"status": "lost", "holder": target.get_holder()}
            self._write_transition(target, transition)
            return {"status": "renewed", "expiresAt": transition.state.lock.expires_at}

        return self.run_on_document(context, arguments.doc_id, apply_renewal, ticket=arguments.ticket)

    def release_lock(self, context: RequestContext, arguments: models.OnLock) -> models.ReleaseResult:
        """Releases the caller's lock with this `lockId`, or without one, whichever lock they hold."""
        editor = Editor(context.uid, arguments.lock_id)
        return self._release_once(
            context, arguments.doc_id, lambda state: transitions.release_lock(state, editor)
        )

    def watch_lock(self, context: RequestContext, arguments: models.WatchLock) -> models.WatchResult:
        """Requests one notification when the lock becomes free. `watch: false` cancels the request."""

        def apply_watch(target: LockContext) -> models.WatchResult:
            if not arguments.watch:
                self._write_transition(target, transitions.unwatch_lock(target.state, context.uid))
                return {"status": "not_watching"}
            transition = transitions.watch_lock(target.state, context.uid, target.transaction.now)
            if transition.outcome == "too_many_watchers":
                raise InvalidArgumentError("docId", f"already has {transitions.MAX_WATCHERS} watchers")
            if transition.outcome == "added":
                consume_quota(target.transaction, context.uid, WATCH_QUOTA)
                self._write_transition(target, transition)
            return {"status": "free" if transition.outcome == "free" else "watching"}

        return self.run_on_document(context, arguments.doc_id, apply_watch, prefetches_usage=True)

    def force_release_lock(self, context: RequestContext, doc_id: str) -> bool:
        """Releases whichever lock is on the document, and returns whether there was one."""
        result = self._release_once(context, doc_id, transitions.force_release_lock)
        return result["status"] == "released"

    def save_fields(
        self,
        context: RequestContext,
        arguments: models.SaveUnderLock,
        get_fields: Callable[[LockContext], Mapping[str, object]],
        *,
        content: Mapping[str, object] | None = None,
        base_fields: Mapping[str, object] = frozendict(),
    ) -> models.Saved | models.Conflict:
        """Saves the result of `get_fields`, whose keys are field paths as in the Admin SDK's `update()`.

        Args:
            content: The request's data that identifies this save. By default, the fields that `arguments`
                has beyond those of `SaveUnderLock`.
            base_fields: Values that these top-level fields must still have.
        """
        version_field = self.repository.config.version_field
        if version_field and arguments.base_version is None:
            raise InvalidArgumentError("baseVersion", "is required")
        if content is None:
            content = arguments.model_dump(exclude=set(models.SaveHostFields.model_fields), exclude_none=True)
        digest = compute_json_digest(content)[:_SAVE_DIGEST_LENGTH]

        def apply_save(target: LockContext) -> models.Saved | models.Conflict:
            self._require_valid_version(target)
            stored = target.transaction.get_guarded(target.document.path, base_fields.keys()) or {}
            request = SaveRequest(
                editor=Editor(context.uid, arguments.lock_id),
                display_name=target.display_name,
                save_id=arguments.save_id,
                digest=digest,
                base_version=arguments.base_version,
                has_changed_base=any(stored.get(name) != value for name, value in base_fields.items()),
                keep_lock=arguments.keep_lock,
                requires_lock=self.requires_lock,
            )
            transition = transitions.save_document(target.state, request, target.transaction.now)
            outcome = transition.outcome
            if outcome == "save_id_reused":
                raise InvalidArgumentError(
                    "saveId", f"{arguments.save_id} was already used with different content"
                )
            if not isinstance(outcome, SaveOutcome):
                version, holder = target.state.version, target.get_holder()
                return {"status": "conflict", "reason": outcome, "version": version, "holder": holder}
            if not outcome.is_repeat:
                fields = get_fields(target)
                updates = parse_field_updates(fields)
                for name in {split_field_path(path)[0] for path in updates} & {*LOCK_FIELDS, version_field}:
                    raise InvalidArgumentError(str(name), "is reserved for the lock")
                self._write_transition(target, transition, updates)
                if self.on_save:
                    hook_transaction = HookTransaction(
                        target.transaction, context.caller, target.display_name
                    )
                    self.on_save(hook_transaction, target.document, fields)
            return {"status": "saved", "version": outcome.record.version}

        return self.run_on_document(
            context, arguments.doc_id, apply_save, ticket=arguments.ticket, extra_fields=base_fields.keys()
        )

    def run_on_document[Result: Mapping[str, object]](
        self,
        context: RequestContext,
        doc_id: str,
        callback: Callable[[LockContext], Result],
        *,
        ticket: str | None = None,
        prefetches_usage: bool = False,
        extra_fields: Iterable[str] = (),
        allows_no_access: bool = False,
    ) -> Result:
        """Runs `callback` in a transaction on a document that the caller may edit."""
        path = self.policy.resolve_path(context.store.namespace, doc_id, "docId")
        tickets = self.tickets
        ticket_scope = repr((context.uid, path)).encode()

        def run_attempt(transaction: Transaction) -> tuple[Result, Transaction]:
            extra_paths = tickets.get_prefetch_paths(transaction) if tickets else []
            if prefetches_usage:
                extra_paths.append(get_usage_path(transaction, context.uid))
            authorization = self.policy.authorize_caller(
                transaction,
                context.caller,
                path,
                extra_paths,
                extra_fields=extra_fields,
                allows_no_access=allows_no_access,
            )
            document = authorization.document
            state = parse_lock_state(document.data, self.repository.config)
            result = callback(
                LockContext(
                    transaction,
                    document,
                    state,
                    authorization.access,
                    context.uid,
                    authorization.display_name,
                )
            )
            if tickets:
                tickets.load_key(transaction)
            return result, transaction

        cached_snapshots = tickets.decrypt_snapshots(ticket, ticket_scope, context.store) if tickets else ()
        result, transaction = run_transaction(context.store, run_attempt, cached_snapshots)
        if tickets and result["status"] in {"acquired", "renewed"}:
            new_ticket = tickets.encrypt_snapshots(transaction.get_committed_snapshots(), ticket_scope)
            if new_ticket:
                return cast("Result", {**result, "ticket": new_ticket})
        return result

    def _release_once(
        self, context: RequestContext, doc_id: str, release: Callable[[LockState], Transition[Editor | None]]
    ) -> models.ReleaseResult:
        released_editor: Editor | None = None

        def apply_release(target: LockContext) -> models.ReleaseResult:
            nonlocal released_editor
            # A retry applies only to the lock that the first attempt found, which may have committed.
            if released_editor and not target.state.is_held_by(released_editor):
                return {"status": "released"}
            transition = release(target.state)
            # A caller who has lost access may release their own lock, and nothing else.
            if target.access is Access.NONE and transition.outcome is None:
                raise ForbiddenError
            released_editor = transition.outcome
            self._write_transition(target, transition)
            return {"status": "released" if released_editor else "not_held"}

        return self.run_on_document(context, doc_id, apply_release, allows_no_access=True)

    def _require_valid_version(self, target: LockContext) -> None:
        name = self.repository.config.version_field
        if name and parse_version(target.document.data.get(name)) is None:
            raise InvalidArgumentError(name, "is the `version_field`, so it must hold a non-negative integer")

    def _write_transition(
        self,
        target: LockContext,
        transition: Transition[object],
        saved_fields: FieldUpdates = frozendict(),
    ) -> None:
        self.repository.write_transition(
            target.transaction,
            target.document.path,
            target.state,
            transition,
            actor_name=target.display_name or None,
            saved_fields=saved_fields,
        )
