"""What a feature registers, and the backend that holds the features of one deployment."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import ClassVar

from dibs.core.errors import DocumentedError
from dibs.firestore.paths import Collection
from dibs.firestore.query import Query
from dibs.firestore.store import Store
from dibs.runtime.deletion import OwnedRecords, flatten_owned_records
from dibs.runtime.events import EventType
from dibs.runtime.operations import Operation
from dibs.runtime.quotas import Quota


@dataclass(frozen=True)
class ScheduledJob:
    """Runs at each minute of the hour that is a multiple of `interval_minutes`."""

    interval_minutes: int
    run: Callable[[Backend], object]


@dataclass(frozen=True)
class MessageJob:
    """Runs with each batch of strings that `publish_batches` sends to it."""

    topic: str
    run: Callable[[Backend, list[str]], object]


@dataclass(frozen=True)
class DocumentCreatedJob:
    """Runs with the path of each new document in `collection`."""

    collection: Collection
    run: Callable[[Backend, str], object]


type Job = ScheduledJob | MessageJob | DocumentCreatedJob


class Feature:
    """A set of operations and jobs, with everything that they store, raise and emit.

    Features of one layer do not import each other. One that needs another's help declares a runtime-checkable
    `Protocol`, and calls `Backend.find_features` with it.
    """

    # Feature classes that are added to the backend, unless it already has an instance.
    required_features: ClassVar[Sequence[type[Feature]]] = ()
    # Feature instances that this one is composed of. They are registered with it.
    components: Sequence[Feature] = ()

    # Whether it consumes the outbox. Without such a feature, no event may be enqueued.
    delivers_events: ClassVar[bool] = False

    operations: Mapping[str, Operation] = frozendict()
    jobs: Mapping[str, Job] = frozendict()
    event_types: Sequence[EventType] = ()
    errors: Sequence[type[DocumentedError]] = ()
    quotas: Sequence[Quota] = ()
    collections: Sequence[Collection] = ()
    # Every query of the feature, on the server or in the browser. The indexes are derived from these.
    queries: Sequence[Query] = ()
    # What is deleted with a group, and with an account. The indexes for these are derived too.
    group_records: Sequence[OwnedRecords] = ()
    account_records: Sequence[OwnedRecords] = ()
    # For the API reference and the client: limits by description, constants by name, and the types of the
    # documents that clients read.
    limits: Mapping[str, int] = frozendict()
    client_constants: Mapping[str, object] = frozendict()
    client_types: Sequence[object] = ()

    _backend: Backend | None = None

    @property
    def backend(self) -> Backend:
        if self._backend is None:
            raise RuntimeError(
                f"Pass this dibs.{type(self).__name__} to dibs.functions(...) before using it."
            )
        return self._backend

    def bind_backend(self, backend: Backend) -> None:
        self._backend = backend


class Backend:
    """The features of one deployment, and the store that they share.

    Args:
        create_store: Called on first use: gunicorn forks after import, and a gRPC channel must not be forked.
        shared_topic: One topic for all message jobs. With None, each uses its own.
    """

    def __init__(
        self, features: Iterable[Feature], create_store: Callable[[], Store], shared_topic: str | None = None
    ) -> None:
        self.features = _resolve_features(features)
        self.shared_topic = shared_topic
        self.delivers_events = any(feature.delivers_events for feature in self.features)
        self.operations: dict[str, Operation] = {}
        self.jobs: dict[str, Job] = {}
        # Several features can register one kind, each for its own documents.
        self.event_types: defaultdict[str, list[EventType]] = defaultdict(list)
        self._create_store = create_store
        for feature in self.features:
            feature.bind_backend(self)
        for feature in self.features:
            self._register_feature(feature)

    @cached_property
    def store(self) -> Store:
        return self._create_store()

    def find_features[T](self, protocol: Callable[..., T]) -> list[T]:
        """The features that are instances of `protocol`, a class or a runtime-checkable `Protocol`."""
        return [feature for feature in self.features if isinstance(feature, protocol)]  # type: ignore[arg-type,misc]

    def list_queries(self) -> list[Query]:
        """Every query that needs an index: the declared ones, and those that delete owned records."""
        queries: list[Query] = []
        for feature in self.features:
            declarations = flatten_owned_records([*feature.group_records, *feature.account_records])
            queries += [*feature.queries, *(records.query for records in declarations)]
        return queries

    def _register_feature(self, feature: Feature) -> None:
        for name in chain(feature.operations, feature.jobs):
            if name in self.operations or name in self.jobs:
                raise ValueError(f"Two features define {name}. Give one of them a `suffix`.")
        self.operations |= feature.operations
        self.jobs |= feature.jobs
        for event_type in feature.event_types:
            self.event_types[event_type.kind].append(event_type)


def _resolve_features(features: Iterable[Feature]) -> list[Feature]:
    """`features`, then their components and requirements, recursively."""
    resolved = list(features)
    for feature in resolved:  # also visits what the loop appends
        if not isinstance(feature, Feature):
            raise TypeError(f"dibs.functions takes features such as dibs.Locks(...), not {feature!r}.")
        resolved.extend(feature.components)
        for required_type in feature.required_features:
            if not any(isinstance(existing, required_type) for existing in resolved):
                resolved.append(required_type())
    return resolved
