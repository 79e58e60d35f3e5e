"""The three Firestore RPCs that Dibs uses. Each method is one round trip and does not retry.

It builds the protobuf messages itself, because the high-level client cannot send an empty guard write.
"""

import os
from collections.abc import Collection as AbstractCollection
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import grpc
from google.api_core import exceptions
from google.auth.credentials import Credentials
from google.cloud.firestore_v1 import Client, DocumentReference, types
from google.cloud.firestore_v1.services.firestore import FirestoreClient
from google.cloud.firestore_v1.services.firestore.transports import FirestoreGrpcTransport

from dibs.core.clock import Clock, get_system_time_ms
from dibs.firestore.codec import Message, decode_fields, encode_field_path
from dibs.firestore.paths import Collection, Namespace
from dibs.firestore.query import Cursor, Query, encode_query
from dibs.firestore.retry import ConflictError, get_rpc_timeout_seconds
from dibs.firestore.snapshot import Snapshot
from dibs.firestore.writes import Write, create_rejection_error, encode_write

DEFAULT_DATABASE = "(default)"

_CHANNEL_OPTIONS = [
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.max_receive_message_length", -1),
    # By default, gRPC starts a thread for each streamed read, and switches threads for each document.
    ("SingleThreadedUnaryStream", 1),
]
_PRECONDITION_ERRORS = (exceptions.FailedPrecondition, exceptions.AlreadyExists, exceptions.NotFound)


def get_emulator_host() -> str | None:
    return os.environ.get("FIRESTORE_EMULATOR_HOST") or None


@cache
def _get_sdk_client(project: str, database: str, credentials: Credentials | None) -> Client:
    return Client(project, credentials, database)


class Store:
    def __init__(
        self,
        project: str,
        *,
        database: str = DEFAULT_DATABASE,
        namespace: Namespace | None = None,
        credentials: Credentials | None = None,
        clock: Clock = get_system_time_ms,
    ) -> None:
        self.project = project
        self.namespace = namespace or Namespace()
        self.credentials = credentials
        self.get_time_ms = clock
        self._database_name = f"projects/{project}/databases/{database}"
        self.root = f"{self._database_name}/documents"
        self._metadata = [("google-cloud-resource-prefix", self._database_name)]
        if emulator_host := get_emulator_host():
            channel = grpc.insecure_channel(emulator_host, _CHANNEL_OPTIONS)
            self._metadata.append(("authorization", "Bearer owner"))
        else:
            channel = FirestoreGrpcTransport.create_channel(credentials=credentials, options=_CHANNEL_OPTIONS)
        self._client = FirestoreClient(transport=FirestoreGrpcTransport(channel=channel))

    def get_path(self, collection: Collection, *ids: str) -> str:
        return self.namespace.get_path(collection, *ids)

    def read_documents(
        self, paths: Iterable[str], fields: AbstractCollection[str] | None = None
    ) -> list[Snapshot]:
        """The documents at `paths` in any order, with only the top-level `fields` if those are given."""
        request = types.BatchGetDocumentsRequest.pb()(
            database=self._database_name, documents=[f"{self.root}/{path}" for path in paths]
        )
        mask = None if fields is None else frozenset(fields)
        if mask is not None:
            request.mask.field_paths.extend(map(encode_field_path, mask or ("__name__",)))
        responses = self._client.batch_get_documents(
            types.BatchGetDocumentsRequest.wrap(request), **self._get_rpc_options()
        )
        return [
            Snapshot(self._to_path(response.missing), None)
            if response.missing
            else self._to_snapshot(response.found, mask)
            for response in map(types.BatchGetDocumentsResponse.pb, responses)
        ]

    def run_query(
        self,
        query: Query,
        *values: object,
        limit: int,
        start_after: Cursor | None = None,
        parent_path: str = "",
    ) -> list[Snapshot]:
        request = types.RunQueryRequest.pb()(parent=f"{self.root}/{parent_path}".removesuffix("/"))
        encode_query(
            query, values, start_after, request.structured_query, namespace=self.namespace, root=self.root
        )
        request.structured_query.limit.value = limit
        responses = self._client.run_query(types.RunQueryRequest.wrap(request), **self._get_rpc_options())
        mask = None if query.fields is None else frozenset(query.fields)
        return [
            self._to_snapshot(response.document, mask)
            for response in map(types.RunQueryResponse.pb, responses)
            if response.HasField("document")
        ]

    def commit_writes(self, writes: Sequence[Write]) -> list[int]:
        """Applies `writes` atomically, and returns the update time of each in nanoseconds."""
        request = types.CommitRequest.pb()(database=self._database_name)
        for write in writes:
            encode_write(write, request.writes.add(), self.root)
        try:
            response = self._client.commit(types.CommitRequest.wrap(request), **self._get_rpc_options())
        except _PRECONDITION_ERRORS as error:
            raise ConflictError from error
        except exceptions.InvalidArgument as error:
            raise create_rejection_error(request.writes) from error
        results = types.CommitResponse.pb(response).write_results
        return [result.update_time.ToNanoseconds() for result in results]

    def create_reference(self, resource_name: str) -> DocumentReference:
        """The Admin SDK's object for a stored reference, which may point into another database."""
        _, project, _, database, _, path = resource_name.split("/", 5)
        reference: DocumentReference = _get_sdk_client(project, database, self.credentials).document(path)
        return reference

    def _get_rpc_options(self) -> dict[str, Any]:
        # The SDK's default retries would outlast the function's timeout.
        return {"retry": None, "timeout": get_rpc_timeout_seconds(), "metadata": self._metadata}

    def _to_path(self, resource_name: str) -> str:
        return resource_name[len(self.root) + 1 :]

    def _to_snapshot(self, document: Message, mask: frozenset[str] | None) -> Snapshot:
        update_time_ns = document.update_time.ToNanoseconds()
        return Snapshot(
            self._to_path(document.name),
            decode_fields(document.fields, self.create_reference),
            update_time_ns,
            mask,
        )
