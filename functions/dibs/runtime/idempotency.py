"""Makes a create idempotent by storing its result under the caller's `requestId`."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from dibs.core.arguments import Arguments
from dibs.core.clock import get_expiry_time
from dibs.core.errors import InvalidArgumentError
from dibs.core.field_types import ClientId
from dibs.core.ids import compute_digest, generate_id
from dibs.firestore.paths import Collection
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.runtime.context import RequestContext
from dibs.runtime.quotas import Quota, consume_quota, get_usage_path

IDEMPOTENCY_RECORDS = Collection("replays", expires=True)


class CreateArguments(Arguments):
    request_id: ClientId | None = None


def get_idempotency_path(store: Store, uid: str, scope: str, key: str) -> str:
    return store.get_path(IDEMPOTENCY_RECORDS, f"{uid}_{scope}_{key}")


def save_result(
    transaction: Transaction,
    path: str,
    result: Mapping[str, object],
    request_digest: str | None = None,
    **owner_ids: str,
) -> None:
    """`owner_ids` are the fields `groupId` and `uid`, by which a deletion finds the record."""
    record = {"result": result, "digest": request_digest, "expiresAt": get_expiry_time(transaction.now)}
    transaction.write_unconditionally(path, record | owner_ids)


def create_idempotently[Result: Mapping[str, object]](
    context: RequestContext,
    arguments: CreateArguments,
    create_resource: Callable[[Transaction], Result],
    *,
    scope: str,
    quota: Quota,
    prefetch_paths: Sequence[str],
    get_group_id: Callable[[Transaction], str],
) -> Result:
    """Runs `create_resource` at most once for each `scope` and `requestId` of the caller.

    `prefetch_paths` are the documents that it reads. They are fetched in the same batch as the record.
    `get_group_id` runs after it, and returns the group with which the record must be deleted.
    """
    # Without a `requestId`, the record still lets the transaction's own retry detect a lost response.
    path = get_idempotency_path(context.store, context.uid, scope, arguments.request_id or generate_id())
    # Defaults are excluded, so that a new optional argument does not change the digest of old requests.
    request_digest = compute_digest(arguments.model_dump_json(exclude_defaults=True))

    def create_or_replay(transaction: Transaction) -> Result:
        transaction.prefetch_documents(path, get_usage_path(transaction, context.uid), *prefetch_paths)
        if record := transaction.get_guarded(path):
            # A format 1 record has no digest, and matches any arguments.
            if record.get("digest") not in {None, request_digest}:
                cause = f"{arguments.request_id} was already used with different arguments"
                raise InvalidArgumentError("requestId", cause)
            return cast("Result", record["result"])
        result = create_resource(transaction)
        consume_quota(transaction, context.uid, quota)
        save_result(
            transaction, path, result, request_digest, uid=context.uid, groupId=get_group_id(transaction)
        )
        return result

    return run_transaction(context.store, create_or_replay)
