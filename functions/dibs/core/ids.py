"""Server-generated IDs and digests."""

import base64
import hashlib
import hmac
import json
import secrets

_ID_BYTES = 15


def generate_id() -> str:
    """120 random bits: unique, unguessable, and evenly distributed over Firestore's key ranges."""
    return _encode_id(secrets.token_bytes(_ID_BYTES))


def derive_id(key: str, message: str) -> str:
    """An ID of the same form as `generate_id`'s, which only someone who has both inputs can compute."""
    return _encode_id(hmac.digest(key.encode(), message.encode(), "sha256")[:_ID_BYTES])


def _encode_id(data: bytes) -> str:
    return base64.b32encode(data).decode().lower()


def compute_digest(text: str) -> str:
    """SHA-256 in hex. Also the document ID for a value that must not appear in paths or logs."""
    return hashlib.sha256(text.encode()).hexdigest()


def compute_json_digest(value: object) -> str:
    """The digest of a JSON value, independent of the order of its keys."""
    return compute_digest(json.dumps(value, sort_keys=True))


def is_document_id(text: str) -> bool:
    """Whether `text` is a single path segment that Firestore accepts and does not reserve."""
    is_reserved = text in {"", ".", ".."} or (text.startswith("__") and text.endswith("__"))
    return not is_reserved and "/" not in text and text.isprintable() and len(text.encode()) <= 1500
