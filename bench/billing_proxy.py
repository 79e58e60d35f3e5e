"""A gRPC proxy that counts the document reads and writes that Firestore bills."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import grpc
from google.cloud.firestore_v1 import types

from dibs.emulator.ports import HOST

_SERVICE_NAME = "google.firestore.v1.Firestore"
_METHODS = ("BatchGetDocuments", "RunQuery", "BeginTransaction", "Commit", "Rollback")


@dataclass
class BillingProxy:
    host: str = ""
    read_count: int = 0  # includes missing documents, and one for a query with no result
    write_count: int = 0  # includes deletes and guard writes
    updated_paths: list[str] = field(default_factory=list)

    def reset_counts(self) -> None:
        self.read_count = self.write_count = 0
        self.updated_paths.clear()

    def count_rpc(self, method: str, request: bytes, responses: list[bytes]) -> None:
        match method:
            case "BatchGetDocuments":
                self.read_count += len(types.BatchGetDocumentsRequest.deserialize(request).documents)
            case "RunQuery":
                results = map(types.RunQueryResponse.deserialize, responses)
                self.read_count += max(1, sum("document" in result for result in results))
            case "Commit":
                writes = types.CommitRequest.deserialize(request).writes
                self.write_count += len(writes)
                self.updated_paths += [
                    write.update.name.partition("/documents/")[2] for write in writes if "update" in write
                ]


@contextmanager
def start_billing_proxy(firestore_host: str) -> Iterator[BillingProxy]:
    proxy = BillingProxy()
    with grpc.insecure_channel(firestore_host, [("grpc.enable_http_proxy", 0)]) as channel:

        def relay_rpc(method: str, request: bytes, rpc: Any) -> Iterator[bytes]:
            # On the wire, a unary response is a stream of one message.
            send_rpc = channel.unary_stream(f"/{_SERVICE_NAME}/{method}")
            try:
                responses = list(send_rpc(request, metadata=[("authorization", "Bearer owner")]))
            except grpc.RpcError as error:
                rpc.abort(error.code(), error.details())
            proxy.count_rpc(method, request, responses)
            return iter(responses)

        handlers = {name: grpc.unary_stream_rpc_method_handler(partial(relay_rpc, name)) for name in _METHODS}
        # One thread, so that the counts need no lock.
        server = grpc.server(
            ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler(_SERVICE_NAME, handlers)]
        )
        proxy.host = f"{HOST}:{server.add_insecure_port(f'{HOST}:0')}"
        server.start()
        try:
            yield proxy
        finally:
            server.stop(None).wait()
