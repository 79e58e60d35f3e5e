"""A TCP proxy that adds a round-trip time to Firestore, and counts the RPCs and the response bytes."""

import multiprocessing
import queue
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from dibs.emulator.ports import HOST

ROUND_TRIP_SECONDS = 0.010

_HTTP2_PREFACE_BYTES = 24
_FRAME_HEADER_BYTES = 9
_HEADERS_FRAME_TYPE = 1

# A `multiprocessing.Value`.
type SharedCounter = Any


@dataclass(frozen=True)
class LatencyProxy:
    host: str
    rpc_counter: SharedCounter
    response_byte_counter: SharedCounter


@contextmanager
def start_latency_proxy(firestore_host: str) -> Iterator[LatencyProxy]:
    # A separate process, so that the benchmark's threads do not delay it by holding the GIL.
    context = multiprocessing.get_context("spawn")
    with socket.create_server((HOST, 0)) as listener:
        proxy = LatencyProxy(f"{HOST}:{listener.getsockname()[1]}", context.Value("q"), context.Value("q"))
        process = context.Process(
            target=_accept_connections, args=(listener, firestore_host, proxy), daemon=True
        )
        process.start()
        try:
            yield proxy
        finally:
            process.kill()
            process.join()


def _accept_connections(listener: socket.socket, firestore_host: str, proxy: LatencyProxy) -> None:
    host, port = firestore_host.split(":")
    while True:
        client, server = listener.accept()[0], socket.create_connection((host, int(port)))
        _relay_bytes(client, server, _create_frame_parser(partial(_increment_counter, proxy.rpc_counter, 1)))
        _relay_bytes(
            server, client, lambda chunk: _increment_counter(proxy.response_byte_counter, len(chunk))
        )


def _relay_bytes(
    source: socket.socket, destination: socket.socket, on_chunk: Callable[[bytes], None]
) -> None:
    destination.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Each item is a delivery time and a chunk. An empty chunk marks the end of the stream.
    pending_chunks: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def receive_chunks() -> None:
        with suppress(OSError):
            while chunk := source.recv(1 << 20):
                pending_chunks.put((time.perf_counter() + ROUND_TRIP_SECONDS / 2, chunk))
                on_chunk(chunk)
        pending_chunks.put((0, b""))

    def send_chunks() -> None:
        with suppress(OSError):
            for delivery_time, chunk in iter(pending_chunks.get, (0, b"")):
                time.sleep(max(0, delivery_time - time.perf_counter()))
                destination.sendall(chunk)
            destination.shutdown(socket.SHUT_WR)

    for target in (receive_chunks, send_chunks):
        threading.Thread(target=target, daemon=True).start()


def _create_frame_parser(on_rpc: Callable[[], None]) -> Callable[[bytes], None]:
    """A gRPC client starts each RPC with one HTTP/2 HEADERS frame."""
    buffer, next_frame_offset = bytearray(), _HTTP2_PREFACE_BYTES

    def parse_chunk(chunk: bytes) -> None:
        nonlocal next_frame_offset
        buffer.extend(chunk)
        while len(buffer) >= next_frame_offset + _FRAME_HEADER_BYTES:
            del buffer[:next_frame_offset]
            if buffer[3] == _HEADERS_FRAME_TYPE:
                on_rpc()
            next_frame_offset = _FRAME_HEADER_BYTES + int.from_bytes(buffer[:3])

    return parse_chunk


def _increment_counter(counter: SharedCounter, amount: int) -> None:
    with counter.get_lock():
        counter.value += amount
