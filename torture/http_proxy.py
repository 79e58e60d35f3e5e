"""The proxy between clients and instances. It injects faults, and records each delivered request."""

import itertools
import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bench.launcher import Instance
from dibs.emulator.ports import HOST
from torture.context import RunContext
from torture.faults import Fault
from torture.history import Interval, Json, Request
from torture.protocol import FUNCTION_HEADER, INSTANCE_INDEX_HEADER, REQUEST_ID_HEADER, send_call

_MAX_DELAY_SECONDS = 0.2
_MAX_REPLAY_DELAY_SECONDS = 4
_NO_RESPONSE: tuple[int, Json] = (0, {})


class HttpProxy:
    def __init__(self, instances: Sequence[Instance], context: RunContext) -> None:
        self.uids_by_token: dict[str, str] = {}
        self._instances = instances
        self._context = context
        self._request_ids = itertools.count(1)

    @contextmanager
    def start_server(self) -> Iterator[str]:
        """Yields the proxy's base URL."""
        relay_request = self._relay_request

        class Handler(BaseHTTPRequestHandler):
            wbufsize = -1

            def do_POST(self) -> None:
                arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["data"]
                token = self.headers.get("Authorization", "").removeprefix("Bearer ")
                http_status, response = relay_request(self.path[1:], arguments, token)
                if http_status:  # With 0, the connection closes without a response.
                    body = json.dumps({"result" if http_status == 200 else "error": response}).encode()
                    self.send_response_only(http_status)
                    self.send_header("Content-Type", "application/json")
                    self.end_headers()
                    self.wfile.write(body)

        class Server(ThreadingHTTPServer):
            request_queue_size = 512

        with Server((HOST, 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield f"http://{HOST}:{server.server_port}"
            finally:
                server.shutdown()

    def _relay_request(self, path: str, arguments: Json, token: str) -> tuple[int, Json]:
        faults, background = self._context.faults, self._context.background
        deliver_request = partial(self._deliver_request, path, arguments, token)
        deliver_request_late = partial(faults.run_after_delay, _MAX_REPLAY_DELAY_SECONDS, deliver_request)

        if faults.should_inject(Fault.REQUEST_DROPPED):
            return _NO_RESPONSE
        if faults.should_inject(Fault.REQUEST_DELIVERED_LATE):
            background.start_thread(deliver_request_late)
            return _NO_RESPONSE
        if faults.should_inject(Fault.REQUEST_DELAYED):
            faults.inject_delay(_MAX_DELAY_SECONDS)
        if faults.should_inject(Fault.REQUEST_DUPLICATED):
            background.start_thread(deliver_request)
        if faults.should_inject(Fault.REQUEST_REPLAYED):
            background.start_thread(deliver_request_late)
        response = deliver_request()
        return _NO_RESPONSE if faults.should_inject(Fault.RESPONSE_DROPPED) else response

    def _deliver_request(self, path: str, arguments: Json, token: str) -> tuple[int, Json]:
        clock, request_id = self._context.clock, next(self._request_ids)
        instance_index = self._context.faults.random.randrange(len(self._instances))
        function = path.rpartition("/")[2]
        headers = {
            REQUEST_ID_HEADER: str(request_id),
            INSTANCE_INDEX_HEADER: str(instance_index),
            FUNCTION_HEADER: function,
        }
        start = clock.get_timestamp()
        http_status, response = send_call(
            self._instances[instance_index].get_url(path), arguments, token, headers
        )
        interval, uid = Interval(start, clock.get_timestamp()), self.uids_by_token.get(token, "")
        self._context.history.requests.append(
            Request(request_id, function, uid, arguments, interval, http_status, response)
        )
        return http_status, response
