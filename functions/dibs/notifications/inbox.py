"""The queries on a user's inbox, and the operation that marks notifications as read."""

from dibs.firestore.batches import paginate_query, read_with_retries, run_batch_transaction
from dibs.firestore.query import Query
from dibs.firestore.transaction import Transaction
from dibs.notifications import models
from dibs.notifications.records import INBOX, USERS
from dibs.runtime.context import RequestContext
from dibs.runtime.operations import Done

UNREAD_QUERY = Query(INBOX, (("read", "=="),), fields=("read",))
CLIENT_QUERIES = (
    Query(INBOX, order_by="createdAt", descending=True),
    Query(INBOX, (("read", "=="),), order_by="createdAt", descending=True),
)

_NOTIFICATIONS_PER_COMMIT = 400


def mark_notifications_read(context: RequestContext, arguments: models.MarkNotificationsRead) -> Done:
    """Marks the caller's notifications with these `ids` as read, or all of them if `ids` is absent."""
    store = context.store

    def mark_read(transaction: Transaction, path: str) -> None:
        if (transaction.get_unguarded(path, ["read"]) or {}).get("read") is False:
            transaction.update_document(path, {"read": True})

    if arguments.ids is None:
        user_path = store.get_path(USERS, context.uid)
        for page in paginate_query(
            store, UNREAD_QUERY, False, page_size=_NOTIFICATIONS_PER_COMMIT, parent_path=user_path
        ):
            run_batch_transaction(store, page, mark_read)
    elif arguments.ids:
        paths = [store.get_path(INBOX, context.uid, notification_id) for notification_id in arguments.ids]
        run_batch_transaction(store, read_with_retries(store, paths), mark_read)
    return {}
