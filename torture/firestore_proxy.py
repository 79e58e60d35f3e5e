"""The gRPC proxy between instances and Firestore. It injects faults, and records each accepted commit."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import grpc
from google.cloud.firestore_v1 import types

from bench.launcher import Instance
from dibs.emulator.ports import HOST
from torture.context import RunContext
from torture.faults import Fault
from torture.firestore_messages import Message, decode_fields, decode_write, get_document_path
from torture.history import Commit, Interval, Json
from torture.planted_faults import PlantedFault
from torture.protocol import FUNCTION_HEADER, INSTANCE_INDEX_HEADER, REQUEST_ID_HEADER, TIMEOUT_SECONDS

_SERVICE_NAME = "google.firestore.v1.Firestore"
_CALL_OPTIONS = frozendict(metadata=[("authorization", "Bearer owner")], timeout=TIMEOUT_SECONDS)
_CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("SingleThreadedUnaryStream", 1)]
_MAX_DELAY_SECONDS = 0.2
_MAX_REPLAY_DELAY_SECONDS = 2


@dataclass(frozen=True)
class _Breakpoint:
    path: str
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)


class FirestoreProxy:
    def __init__(self, firestore_host: str, context: RunContext, planted_fault: PlantedFault | None) -> None:
        self.instances: Sequence[Instance] = ()
        self.on_commit: Callable[[Commit], None] = lambda _commit: None
        self._channel = grpc.insecure_channel(firestore_host, _CHANNEL_OPTIONS)
        self._context = context
        self._planted_fault = planted_fault
        self._request_ids_with_reads: set[int] = set()
        self._breakpoint: _Breakpoint | None = None

    @contextmanager
    def start_server(self) -> Iterator[str]:
        """Yields the proxy's `host:port`."""
        # A handler without serialisers receives and returns bytes.
        handlers = {
            name: grpc.unary_stream_rpc_method_handler(partial(self._relay_read, name))
            for name in ("BatchGetDocuments", "RunQuery")
        }
        handlers["Commit"] = grpc.unary_unary_rpc_method_handler(
            self._relay_commit, request_deserializer=types.CommitRequest.pb().FromString
        )
        server = grpc.server(
            ThreadPoolExecutor(256), [grpc.method_handlers_generic_handler(_SERVICE_NAME, handlers)]
        )
        port = server.add_insecure_port(f"{HOST}:0")
        server.start()
        try:
            yield f"{HOST}:{port}"
        finally:
            server.stop(None).wait()
            self._channel.close()

    @contextmanager
    def block_next_commit(self, path: str) -> Iterator[threading.Event]:
        """Blocks the next commit that writes `path` until the block exits. Its arrival sets the event."""
        self._breakpoint = commit_breakpoint = _Breakpoint(path)
        try:
            yield commit_breakpoint.reached
        finally:
            commit_breakpoint.released.set()

    def read_all_documents(self, project: str) -> dict[str, Json]:
        request = types.RunQueryRequest.pb()(parent=f"projects/{project}/databases/(default)/documents")
        request.structured_query.from_.add(all_descendants=True)
        responses = self._send_read("RunQuery", request.SerializeToString())
        return {
            get_document_path(response.document.name): decode_fields(response.document.fields)
            for response in map(types.RunQueryResponse.pb().FromString, responses)
            if response.HasField("document")
        }

    def _relay_read(self, method: str, request: bytes, rpc: Any) -> Iterator[bytes]:
        faults = self._context.faults
        self._request_ids_with_reads.add(int(dict(rpc.invocation_metadata())[REQUEST_ID_HEADER]))
        if faults.should_inject(Fault.READ_DROPPED):
            _abort_rpc(rpc)
        try:
            responses = self._send_read(method, request)
        except grpc.RpcError as error:
            rpc.abort(error.code(), error.details())
        # The delay follows the read, so that the instance receives stale data.
        if faults.should_inject(Fault.READ_DELAYED):
            faults.inject_delay(_MAX_DELAY_SECONDS)
        return iter(responses)

    def _send_read(self, method: str, request: bytes) -> list[bytes]:
        return list(self._channel.unary_stream(f"/{_SERVICE_NAME}/{method}")(request, **_CALL_OPTIONS))

    def _relay_commit(self, request: Message, rpc: Any) -> bytes:
        faults, background = self._context.faults, self._context.background
        headers = dict(rpc.invocation_metadata())
        request_id = int(headers[REQUEST_ID_HEADER])
        if self._planted_fault:
            for write in request.writes:
                self._planted_fault.change_write(headers[FUNCTION_HEADER], write)
        has_prior_read = request_id in self._request_ids_with_reads
        send_commit = partial(
            self._send_commit, request, request_id, self._context.clock.get_time_ms(), has_prior_read
        )
        send_commit_late = partial(faults.run_after_delay, _MAX_REPLAY_DELAY_SECONDS, send_commit)

        self._wait_at_breakpoint(request)
        if faults.should_inject(Fault.WORKER_KILLED):
            self.instances[int(headers[INSTANCE_INDEX_HEADER])].kill_worker()
        if faults.should_inject(Fault.COMMIT_DROPPED):
            _abort_rpc(rpc)
        if faults.should_inject(Fault.COMMIT_DELIVERED_LATE):
            background.start_thread(send_commit_late)
            _abort_rpc(rpc)
        if faults.should_inject(Fault.COMMIT_DELAYED):
            faults.inject_delay(_MAX_DELAY_SECONDS)
        response = send_commit()
        if faults.should_inject(Fault.COMMIT_REPLAYED):
            background.start_thread(send_commit_late)
        if faults.should_inject(Fault.COMMIT_RESPONSE_DROPPED):
            _abort_rpc(rpc)
        if not isinstance(response, bytes):
            rpc.abort(response.code(), response.details())
        return bytes(response)

    def _wait_at_breakpoint(self, request: Message) -> None:
        paths = (get_document_path(write.delete or write.update.name) for write in request.writes)
        if (commit_breakpoint := self._breakpoint) and commit_breakpoint.path in paths:
            self._breakpoint = None
            commit_breakpoint.reached.set()
            commit_breakpoint.released.wait()

    def _send_commit(self, request: Message, request_id: int, sent_at_ms: int, has_prior_read: bool) -> Any:
        """Returns Firestore's response or its error. It records the commit even if the instance has died."""
        clock, send_rpc = self._context.clock, self._channel.unary_unary(f"/{_SERVICE_NAME}/Commit")
        start = clock.get_timestamp()
        try:
            response_bytes = send_rpc(request.SerializeToString(), **_CALL_OPTIONS)
        except grpc.RpcError as error:
            return error
        interval = Interval(start, clock.get_timestamp())
        response = types.CommitResponse.pb().FromString(response_bytes)
        writes = list(map(decode_write, request.writes, response.write_results, strict=True))
        commit_time_ns = response.commit_time.ToNanoseconds()
        commit = Commit(request_id, commit_time_ns, sent_at_ms, interval, has_prior_read, writes)
        self._context.history.commits.append(commit)
        self.on_commit(commit)
        return response_bytes


def _abort_rpc(rpc: Any) -> None:
    rpc.abort(grpc.StatusCode.UNAVAILABLE, "Injected fault: the proxy dropped the message.")
