"""The real operations on the real Firestore emulator, in the test's process.

A test can set the clock, and choose what happens between a read and its commit. Each backend has its own
project, so no trigger fires in it and its jobs see no other test's data.
"""

import json
import uuid
from dataclasses import dataclass
from functools import cached_property

from google.cloud.pubsub_v1 import PublisherClient, SubscriberClient

import dibs
from dibs.firestore.paths import Collection
from dibs.firestore.query import Query
from dibs.firestore.store import Store
from dibs.firestore.writes import Write
from dibs.runtime.context import Caller, RequestContext
from dibs.runtime.events import OUTBOX
from dibs.runtime.fanout import JOB_ATTRIBUTE
from dibs.runtime.feature import Backend
from dibs.runtime.operations import invoke_operation
from tests.support.instrumented_store import InstrumentedStore
from tests.support.values import parse_seoul_time

TOPIC = "jobs"


def create_app_backend(create_store=None):
    """The features that the app deploys."""
    return Backend([dibs.Documents(), dibs.Checks()], create_store, TOPIC)


class InProcessBackend:
    def __init__(self, *features, project=None, **store_options):
        self.now = parse_seoul_time("2027-01-04T12:00")  # a Monday
        project = project or f"demo-{uuid.uuid4().hex[:20]}"
        self.store = InstrumentedStore(project, clock=lambda: self.now, **store_options)
        self.admin_store = Store(project, clock=lambda: self.now, **store_options)
        self.runtime = (
            Backend(features, lambda: self.store, TOPIC)
            if features
            else create_app_backend(lambda: self.store)
        )
        self.operations = self.runtime.operations

    def sign_up(self, name):
        return InProcessUser(self, uuid.uuid4().hex, name)

    def run_job(self, name, *arguments):
        return self.runtime.jobs[name].run(self.runtime, *arguments)

    def run_job_and_messages(self, name):
        """Runs a scheduled job, then delivers each message that it published, twice."""
        subscriber, subscription = self._subscription
        result = self.run_job(name)
        request = {"subscription": subscription, "max_messages": 1_000, "return_immediately": True}
        for received in subscriber.pull(request).received_messages:
            subscriber.acknowledge(subscription=subscription, ack_ids=[received.ack_id])
            for _ in range(2):
                self.run_job(received.message.attributes[JOB_ATTRIBUTE], json.loads(received.message.data))
        return result

    @cached_property
    def _subscription(self):
        subscriber, project = SubscriberClient(), self.store.project
        topic_id = self.store.namespace.get_topic_id(TOPIC)
        topic = PublisherClient().create_topic(name=PublisherClient.topic_path(project, topic_id))
        name = subscriber.subscription_path(project, "worker")
        return subscriber, subscriber.create_subscription(name=name, topic=topic.name).name

    def read_document(self, path):
        return self.admin_store.read_documents([path])[0].data

    def write_document(self, path, **fields):
        self.write_documents({path: fields})

    def write_documents(self, documents):
        self.admin_store.commit_writes([Write(path, fields) for path, fields in documents.items()])

    def read_collection(self, name, parent_path=""):
        query = Query(Collection(name, is_prefixed=False))
        snapshots = self.admin_store.run_query(query, limit=100_000, parent_path=parent_path)
        return {snapshot.id: snapshot.data for snapshot in snapshots}

    def read_database(self):
        """Every document in every collection, by path."""
        query = Query(Collection("", is_prefixed=False), is_collection_group=True)
        return {snapshot.path: snapshot.data for snapshot in self.admin_store.run_query(query, limit=100_000)}

    def deliver_events(self, repeat_count=2):
        """Runs the outbox's trigger for every entry."""
        outbox_id = self.store.namespace.get_collection_id(OUTBOX)
        for entry_id in [*self.read_collection(outbox_id)] * repeat_count:
            self.run_job("deliverAnnouncement", f"{outbox_id}/{entry_id}")

    def read_inbox(self, user):
        self.deliver_events()
        notifications = self.read_collection("notifications", f"users/{user.uid}").values()
        return sorted(notifications, key=lambda notification: notification["createdAt"])

    def read_inbox_kinds(self, user):
        return sorted(notification["kind"] for notification in self.read_inbox(user))


@dataclass
class InProcessUser:
    """Has the same `call` as `dibs.testing.User`."""

    backend: InProcessBackend
    uid: str
    name: str
    signed_in_at: int | None = None  # with None, at the time of each call

    def call(self, operation_name, /, **data):
        token = {"name": self.name, "auth_time": (self.signed_in_at or self.backend.now) // 1000}
        context = RequestContext(self.backend.store, Caller(self.uid, token))
        return invoke_operation(self.backend.operations[operation_name], context, data)
