"""`dibs.Claims`: assembles the claim engine for one of the host's collections, and registers it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from dibs.claims.config import ClaimConfig, ClaimHook
from dibs.claims.operations import ClaimOperations
from dibs.claims.records import NotDueError, StaleCheckError
from dibs.claims.repository import ClaimCollections
from dibs.claims.service import ClaimService
from dibs.core.ids import generate_id
from dibs.firestore.paths import Collection, CollectionPattern
from dibs.runtime.access import Access, AccessPolicy, Document
from dibs.runtime.context import Caller, RequestContext
from dibs.runtime.feature import Feature
from dibs.runtime.operations import Operation, invoke_operation
from dibs.runtime.options import parse_duration_ms, validate_callback, validate_field_names, validate_suffix


class Claims(Feature):
    """Lets each document of `collection` be claimed once in each period of its schedule.

    The defaults suit a reward: the server's clock alone picks the period, and there is no undo.

    Args:
        access: Returns what a caller may do. `EDIT` may claim, read the history and undo its own claim.
            `TAKE_OVER` may also undo anyone's.
        display_name: Returns the name that is stored with the caller's claim.
        get_schedule: Returns a document's schedule, in the form that `createTask` takes.
        get_time_zone: Returns the IANA name of a document's time zone.
        get_day_starts_at: Returns the time at which a document's days start. Default `"00:00"`.
        get_min_gap_minutes: Returns a document's minimum gap, which an `as_needed` schedule requires.
        fields: The top-level fields that these functions and the hooks read. Reading any other field raises
            an error. Without it, every call reads whole documents.
        related: Returns the paths that these functions will `read`, given the caller and the path's
            wildcards. They are fetched in the same round trip as the document, and with the same `fields`.
        on_claim: A hook of `(transaction, document, check)`, committed once with each winning tap that is
            not a skip. A dictionary that it returns is stored. See `dibs.HookTransaction`.
        on_duplicate: The same, for a losing tap that is kept in `alsoBy`. Without it, an undo that makes
            such a tap the check runs no hook, and `on_undo` runs when the period's last tap is undone.
        on_undo: The same, for the undo of a tap that either hook ran for. `check["data"]` is the dictionary
            that was stored. Giving it allows undo.
        max_tap_age: Accepts `tappedAt` up to this age, and `periodKey`, and keeps duplicate taps.
        suffix: Appended to each operation's name, so that one app can have several.

    ```python
    rewards = dibs.Claims(
        "players",
        access=lambda caller, player: dibs.Access.EDIT if caller.uid == player.id else dibs.Access.NONE,
        display_name=lambda caller, player: player.data["name"],
        get_schedule=lambda player: {"repeat": "daily"},
        get_time_zone=lambda player: "UTC",
        on_claim=lambda transaction, player, check: transaction.update(player.path, {"coins": Increment(10)}),
    )
    ```
    """

    errors = (NotDueError, StaleCheckError)

    def __init__(
        self,
        collection: str,
        *,
        access: Callable[[Caller, Document], Access],
        display_name: Callable[[Caller, Document], str],
        get_schedule: Callable[[Document], Mapping[str, Any]],
        get_time_zone: Callable[[Document], str],
        get_day_starts_at: Callable[[Document], str] | None = None,
        get_min_gap_minutes: Callable[[Document], int | None] | None = None,
        fields: Sequence[str] | None = None,
        related: Callable[[Caller, Mapping[str, str]], Iterable[str]] | None = None,
        on_claim: ClaimHook | None = None,
        on_duplicate: ClaimHook | None = None,
        on_undo: ClaimHook | None = None,
        max_tap_age: timedelta | None = None,
        suffix: str = "",
    ) -> None:
        validate_callback("get_schedule", get_schedule, "document")
        validate_callback("get_time_zone", get_time_zone, "document")
        validate_callback("get_day_starts_at", get_day_starts_at, "document", is_optional=True)
        validate_callback("get_min_gap_minutes", get_min_gap_minutes, "document", is_optional=True)
        validate_field_names("fields", fields)
        validate_suffix(suffix)
        max_tap_age_ms = 0
        if max_tap_age is not None:
            max_tap_age_ms = parse_duration_ms(
                "max_tap_age", max_tap_age, timedelta(seconds=1), timedelta(days=366)
            )
        config = ClaimConfig(
            max_tap_age_ms=max_tap_age_ms, on_claim=on_claim, on_duplicate=on_duplicate, on_undo=on_undo
        )
        self.pattern = CollectionPattern(collection)
        parent = self.pattern.collection
        collections = ClaimCollections(
            states=Collection("dibsClaims", parent=parent),
            checks=Collection("dibsChecks", parent=parent),
            acts=Collection("dibsActs", parent=parent),
            eras=Collection("dibsEras", parent=parent),
        )
        policy = AccessPolicy(
            pattern=self.pattern,
            get_access=access,
            get_display_name=display_name,
            get_related_paths=related,
            field_mask=None if fields is None else frozenset(fields),
        )
        getters: dict[str, Callable[[Document], Any] | None] = {
            "schedule": get_schedule,
            "timeZone": get_time_zone,
            "dayStartsAt": get_day_starts_at,
            "minGapMinutes": get_min_gap_minutes,
        }
        operations = ClaimOperations(
            service=ClaimService(config),
            policy=policy,
            collections=collections,
            getters={name: getter for name, getter in getters.items() if getter},
            suffix=suffix,
            allows_undo=on_undo is not None,
        )
        self._server_operations = replace(operations, policy=policy.create_server_policy())
        self.operations = {
            f"checkTask{suffix}": operations.check_task,
            f"undoCheck{suffix}": operations.undo_check,
            f"getHistory{suffix}": operations.get_history,
        }
        self.collections = (collections.states, collections.checks, collections.acts, collections.eras)
        self.queries = collections.queries

    def claim_period(
        self, path: str, *, uid: str, display_name: str, tap_id: str | None = None, note: str | None = None
    ) -> dict[str, Any]:
        """Claims the running period for `uid`, from a function or job of your own. Skips `access`.

        Returns what `checkTask` does. With a `tap_id`, a repeat returns the first result.

        ```python
        result = rewards.claim_period("players/ann", uid="ann", display_name="Ann")
        is_winner = result["status"] == "checked"
        ```
        """
        data = {"tapId": tap_id or generate_id(), "note": note}
        return self._invoke_as_server(self._server_operations.check_task, path, uid, display_name, data)

    def undo_claim(self, path: str, tap_id: str, *, uid: str, display_name: str) -> dict[str, Any]:
        """Undoes anyone's tap, from a function or job of your own. Skips `access`, and needs `on_undo`.

        ```python
        doses.undo_claim("medications/m1", result["check"]["tapId"], uid="audit", display_name="Audit")
        ```
        """
        operation = self._server_operations.undo_check
        return self._invoke_as_server(operation, path, uid, display_name, {"tapId": tap_id})

    def _invoke_as_server(
        self, operation: Operation, path: str, uid: str, display_name: str, data: Mapping[str, object]
    ) -> dict[str, Any]:
        store = self.backend.store
        context = RequestContext(store, Caller(uid, {"name": display_name}))
        return invoke_operation(
            operation, context, {**data, "taskId": self.pattern.require_public_id(store.namespace, path)}
        )
