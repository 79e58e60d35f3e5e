"""The checks of a request's body before it is parsed."""

import json

import flask
import pytest

from dibs.deployment.request_limits import MAX_TOKENS, validate_request
from tests.support.calls import assert_rejected


def validate_body(arguments, encoding="utf-8"):
    body = json.dumps({"data": arguments}).encode(encoding)
    with flask.Flask(__name__).test_request_context(
        method="POST", content_type="application/json", data=body
    ):
        validate_request(flask.request)


@pytest.mark.parametrize("text", ['"', "\\", '\\"', '\\\\"', '"\\'])
def test_escape_sequences_neither_hide_values_nor_end_a_string(text):
    validate_body({"text": text + "[" * MAX_TOKENS + text})
    with assert_rejected("invalid", "values: has too many values"):
        validate_body({"text": text, "values": [0] * MAX_TOKENS})


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16", "utf-32"])
def test_a_body_in_another_encoding_is_rejected(encoding):
    with assert_rejected("invalid", "UTF-8"):
        validate_body({"text": '"', "values": [0] * MAX_TOKENS}, encoding)
