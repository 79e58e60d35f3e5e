"""Registers notifications."""

from dibs.core.errors import InvalidArgumentError
from dibs.firestore.transaction import run_transaction
from dibs.notifications import delivery, devices, inbox, models, pushes, sweep
from dibs.notifications.records import (
    DEFAULT_SETTINGS,
    DEVICE_OWNERS,
    INBOX,
    PUSHES,
    SETTINGS,
    NotificationSettings,
)
from dibs.runtime.context import RequestContext
from dibs.runtime.deletion import OwnedRecords
from dibs.runtime.events import OUTBOX
from dibs.runtime.feature import DocumentCreatedJob, Feature, MessageJob, ScheduledJob
from dibs.runtime.operations import Done
from dibs.runtime.quotas import USAGE


class Notifications(Feature):
    """Delivers the other features' events to each user's inbox and devices, and enables `watchLock`.

    `dibs.Documents` and `dibs.Checks` include it.

    ```python
    globals().update(dibs.functions(protocols, dibs.Notifications()))
    ```
    """

    delivers_events = True
    collections = (OUTBOX, INBOX, PUSHES, SETTINGS, DEVICE_OWNERS, USAGE)
    group_records = (
        OwnedRecords(OUTBOX, "notice.groupId"),
        OwnedRecords(PUSHES, "notice.groupId"),
        OwnedRecords(INBOX, "groupId"),
    )
    account_records = (
        OwnedRecords(SETTINGS),
        OwnedRecords(DEVICE_OWNERS, "uid"),
        OwnedRecords(PUSHES, "uid"),
        OwnedRecords(INBOX),
    )
    quotas = (devices.TEST_PUSH_QUOTA,)
    queries = (
        inbox.UNREAD_QUERY,
        *inbox.CLIENT_QUERIES,
        sweep.OUTBOX_QUERY,
        sweep.DUE_PUSHES_QUERY,
        pushes.USER_PUSHES_QUERY,
    )
    limits = frozendict({"Push devices of an account": devices.MAX_DEVICES})
    client_constants = frozendict(DEFAULT_SETTINGS=DEFAULT_SETTINGS)
    client_types = (NotificationSettings,)

    def __init__(self) -> None:
        self.operations = {
            "updateNotificationSettings": self._update_settings,
            "registerDevice": devices.register_device,
            "unregisterDevice": devices.unregister_device,
            "sendTestPush": devices.send_test_push,
            "markNotificationsRead": inbox.mark_notifications_read,
        }
        self.jobs = {
            "deliverAnnouncement": DocumentCreatedJob(OUTBOX, delivery.deliver_event),
            "sweepNotifications": ScheduledJob(5, sweep.sweep_notifications),
            sweep.REDELIVERY_JOB: MessageJob("dibs-announcements", sweep.redeliver_events),
            sweep.HELD_PUSH_JOB: MessageJob("dibs-pushes", pushes.send_user_pushes),
        }

    def _update_settings(self, context: RequestContext, arguments: models.UpdateNotificationSettings) -> Done:
        """Changes the given settings. They apply to pushes only: the inbox receives every notification."""
        known_kinds = self.backend.event_types.keys()
        if not set(arguments.muted_kinds or ()).issubset(known_kinds):
            raise InvalidArgumentError("mutedKinds", f"must contain only {', '.join(known_kinds)}")
        if changes := arguments.dump_provided_fields(*models.UpdateNotificationSettings.model_fields):
            path = context.store.get_path(SETTINGS, context.uid)
            run_transaction(
                context.store, lambda transaction: transaction.write_unconditionally(path, changes)
            )
        if changes.keys() & {"quietHours", "timeZone"}:
            pushes.reschedule_held_pushes(self.backend, context.uid)
        return {}
