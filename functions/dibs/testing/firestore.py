"""Firestore clients for the emulator."""

from google.auth.credentials import AnonymousCredentials
from google.cloud.firestore import Client

from dibs.emulator.suite import Suite

_ADMIN_TOKEN = "owner"  # noqa: S105 (the emulator's fixed token that bypasses security rules)


def create_firestore_client(suite: Suite, database: str, token: str = _ADMIN_TOKEN) -> Client:
    """Return a client of `database` that authenticates to the emulator with the ID token `token`."""
    client = Client(project=suite.project, database=database, credentials=AnonymousCredentials())
    # The library has no options for these: it reads the host from the environment and sends the admin token.
    client._emulator_host = suite.get_host("firestore")
    metadata = [entry for entry in client._rpc_metadata if entry[0] != "authorization"]
    client._rpc_metadata_internal = [*metadata, ("authorization", f"Bearer {token}")]
    return client
