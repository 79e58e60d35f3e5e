"""Distributes due work over several instances through Pub/Sub."""

import json
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import batched
from typing import Any, cast

# Lazy, because the callables never publish and must not load it in a cold start.
lazy from google.cloud.pubsub_v1 import PublisherClient

from dibs.firestore.store import Store
from dibs.runtime.feature import Backend, MessageJob

# An index on a monotonically increasing value is limited to 500 writes a second. A leading shard field
# multiplies that limit.
SHARDS = list(range(16))
# The message attribute that holds the job's name.
JOB_ATTRIBUTE = "job"

_PUBLISH_TIMEOUT_SECONDS = 60


def get_shard(key: str) -> int:
    return zlib.crc32(key.encode()) % len(SHARDS)


@cache
def _get_publisher(store: Store) -> Any:
    return PublisherClient(credentials=store.credentials)


def publish_batches(backend: Backend, job_name: str, pages: Iterable[list[str]], batch_size: int) -> int:
    """Sends the items of `pages` to a message job in batches, and returns the item count."""
    store = backend.store
    topic_id = store.namespace.get_topic_id(
        backend.shared_topic or cast("MessageJob", backend.jobs[job_name]).topic
    )
    item_count = 0
    for page in pages:
        futures = [
            _get_publisher(store).publish(
                PublisherClient.topic_path(store.project, topic_id),
                json.dumps(batch).encode(),
                **{JOB_ATTRIBUTE: job_name},
            )
            for batch in batched(page, batch_size, strict=False)
        ]
        for future in futures:
            future.result(_PUBLISH_TIMEOUT_SECONDS)
        item_count += len(page)
    return item_count
