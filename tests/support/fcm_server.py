"""A loopback server that speaks FCM's HTTP v1 protocol, since FCM has no emulator."""

import json
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# FCM's documented errors: its own code, then the HTTP status and Google's general name for that.
ERRORS = {
    "INVALID_ARGUMENT": (400, "INVALID_ARGUMENT"),
    "THIRD_PARTY_AUTH_ERROR": (401, "UNAUTHENTICATED"),
    "SENDER_ID_MISMATCH": (403, "PERMISSION_DENIED"),
    "UNREGISTERED": (404, "NOT_FOUND"),
    "QUOTA_EXCEEDED": (429, "RESOURCE_EXHAUSTED"),
    "INTERNAL": (500, "INTERNAL"),
    "UNAVAILABLE": (503, "UNAVAILABLE"),
}


class FcmServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.accepted = defaultdict(list)  # messages, by address
        self.errors_by_address = {}

    def list_bodies(self, address):
        return [message["notification"]["body"] for message in self.accepted[address]]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"]
        address = message.get("fid") or message["token"]
        if code := self.server.errors_by_address.get(address):
            status, name = ERRORS[code]
            detail = {"@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": code}
            reply = {"error": {"code": status, "message": code, "status": name, "details": [detail]}}
        else:
            self.server.accepted[address].append(message)
            status, reply = 200, {"name": "projects/demo/messages/1"}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
