"""Tickets let a renewal or a save commit without reading first.

A ticket is an encrypted copy of the documents that the previous request's transaction guarded, with their
update times. The next request runs on that copy, and its commit succeeds only if none of them has changed.
An outdated ticket, or a removed member's, fails its preconditions. A forged one, or another user's, fails
to decrypt. In each case the request falls back to a normal read.

The key is generated on first use, and stored in a document that no client can read.
"""

import base64
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from google.cloud.firestore_v1 import types

from dibs.firestore.codec import decode_fields, encode_value
from dibs.firestore.paths import Collection
from dibs.firestore.snapshot import Snapshot
from dibs.firestore.store import Store
from dibs.firestore.transaction import Transaction

SECRETS = Collection("secrets")
KEY_FIELD = "ticketKey"

_KEY_DOCUMENT_ID = "tickets"
_NONCE_BYTES = 12
# Above this size, sending the copy to the client and back costs more than the read that it saves.
_MAX_TICKET_CHARACTERS = 16_000


class TicketCipher:
    def __init__(self) -> None:
        self._cipher: AESGCM | None = None

    def get_prefetch_paths(self, transaction: Transaction) -> list[str]:
        """The key's path, until this instance has loaded the key."""
        return [] if self._cipher else [transaction.get_path(SECRETS, _KEY_DOCUMENT_ID)]

    def load_key(self, transaction: Transaction) -> None:
        """Call it at the end of a transaction callback that prefetched `get_prefetch_paths`."""
        for path in self.get_prefetch_paths(transaction):
            if key_document := transaction.get_unguarded(path, [KEY_FIELD]):
                self._cipher = AESGCM(key_document[KEY_FIELD])
            elif transaction.has_writes:
                # Unused until it is read back, because another instance's key may be the one that commits.
                transaction.create_document(path, {KEY_FIELD: AESGCM.generate_key(256)})

    def encrypt_snapshots(self, snapshots: list[Snapshot] | None, scope: bytes) -> str | None:
        """The ticket decrypts only with the same `scope`."""
        if self._cipher is None or snapshots is None:
            return None
        message = types.MapValue.pb()()
        for snapshot in snapshots:
            entry = message.fields[snapshot.path].array_value.values
            mask = None if snapshot.mask is None else list(snapshot.mask)
            # Depth -1, because the map of a document's fields does not count towards Firestore's limit.
            for value in (snapshot.fields, snapshot.update_time_ns, mask):
                encode_value(value, entry.add(), depth=-1)
        nonce = secrets.token_bytes(_NONCE_BYTES)
        ciphertext = self._cipher.encrypt(nonce, message.SerializeToString(), scope)
        ticket = base64.b64encode(nonce + ciphertext).decode()
        return ticket if len(ticket) <= _MAX_TICKET_CHARACTERS else None

    def decrypt_snapshots(self, ticket: str | None, scope: bytes, store: Store) -> list[Snapshot]:
        """Returns no snapshots if `ticket` is missing or invalid."""
        if not ticket or self._cipher is None or len(ticket) > _MAX_TICKET_CHARACTERS:
            return []
        try:
            payload = base64.b64decode(ticket)
            plaintext = self._cipher.decrypt(payload[:_NONCE_BYTES], payload[_NONCE_BYTES:], scope)
        except ValueError, InvalidTag:
            return []
        entries = decode_fields(types.MapValue.pb().FromString(plaintext).fields, store.create_reference)
        return [
            Snapshot(path, fields, update_time_ns, None if mask is None else frozenset(mask))
            for path, (fields, update_time_ns, mask) in entries.items()
        ]
