"""Rejects an oversized or malformed request before it is deserialised.

The Functions SDK would parse it twice, answer malformed JSON with a 500, and log unknown fields' values.
"""

import re
from itertools import islice

from flask import Request
from werkzeug.exceptions import BadRequest

from dibs.core.errors import InvalidArgumentError

# The largest allowed text fits even if JSON escapes each of its bytes as six.
MAX_REQUEST_BYTES = 5_000_000
MAX_NESTING = 8
MAX_TOKENS = 2_000

# A string or a piece of punctuation. The closing quote is optional so that the scan stays linear.
_TOKEN = re.compile(rb'"[^"]*+"?|[\[\]{},]')
_ARGUMENT_DEPTH = 2  # {"data": {HERE}}
_TOO_LARGE = f"makes the request larger than {MAX_REQUEST_BYTES:,} bytes"


def validate_request(request: Request) -> None:
    if request.method != "POST" or request.mimetype != "application/json":
        raise InvalidArgumentError("request", "must be a POST of application/json")
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        raise InvalidArgumentError(_scan_body(request.stream.read(MAX_REQUEST_BYTES)), _TOO_LARGE)
    # A chunked request states no length, so its reading is capped instead.
    request.max_content_length = MAX_REQUEST_BYTES + 1
    body = request.get_data()
    # The parser would accept UTF-16 and UTF-32, which `_scan_body` misreads. Valid UTF-8 JSON has no NUL.
    if b"\0" in body:
        raise InvalidArgumentError("request", "is not valid JSON in UTF-8")
    last_argument = _scan_body(body)
    if len(body) > MAX_REQUEST_BYTES:
        raise InvalidArgumentError(last_argument, _TOO_LARGE)
    try:
        envelope = request.get_json()
    except BadRequest:
        raise InvalidArgumentError("request", "is not valid JSON") from None
    if not isinstance(envelope, dict) or envelope.keys() != {"data"}:
        raise InvalidArgumentError("request", 'must be an object whose only field is "data"')


def _scan_body(body: bytes) -> str:
    """Checks nesting and the number of values, and returns the name of the last argument seen."""
    # Without these two escape sequences, a string ends at the next quote, which is much faster to find.
    body = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    argument, depth, previous_byte = "request", 0, b""
    for token_index, token in enumerate(islice(_TOKEN.finditer(body), MAX_TOKENS + 1)):
        first_byte = body[token.start() : token.start() + 1]
        if first_byte == b'"' and depth == _ARGUMENT_DEPTH and previous_byte in {b"{", b","}:
            argument = token.group()[1:-1][:64].decode(errors="replace")
        depth += (first_byte in b"[{") - (first_byte in b"]}")
        if depth > MAX_NESTING:
            raise InvalidArgumentError(argument, f"is nested more than {MAX_NESTING} levels deep")
        if token_index == MAX_TOKENS:
            raise InvalidArgumentError(argument, "has too many values")
        previous_byte = first_byte
    return argument
