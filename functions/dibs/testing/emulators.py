"""The test API of a running Emulator Suite."""

import os
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
lazy from unittest import mock

lazy from google.cloud.firestore import Client

from dibs.emulator.launcher import start_temporary_emulators
from dibs.emulator.project import DEFAULT_DATABASE
from dibs.emulator.suite import Suite
from dibs.testing.users import User
lazy from dibs.testing.firestore import create_firestore_client

_SIGN_UP_PATH = "/identitytoolkit.googleapis.com/v1/accounts:signUp?key=demo"


class Emulators(Suite):
    @cached_property
    def firestore(self) -> Client:
        """An admin client of the default database, which bypasses the security rules."""
        return self.create_firestore_client(DEFAULT_DATABASE)

    def create_firestore_client(self, database: str) -> Client:
        """Like `firestore`, for a named database."""
        return create_firestore_client(self, database)

    def sign_up(self, name: str) -> User:
        """Create an account with the display name `name`, and sign it in."""
        email, password = f"{uuid.uuid4().hex}@example.com", uuid.uuid4().hex
        account = {"email": email, "password": password, "displayName": name, "returnSecureToken": True}
        response = self.send_request("POST", "auth", _SIGN_UP_PATH, json=account)
        response.raise_for_status()
        session = response.json()
        return User(session["localId"], name, session["idToken"], email, password, self)

    @contextmanager
    def export_environment(self) -> Iterator[None]:
        """Add `environment` to os.environ, for the Firebase clients of this process and its children."""
        with mock.patch.dict(os.environ, self.environment):
            yield


@contextmanager
def start_emulators(folder: Path | str = ".", only: Collection[str] | None = None) -> Iterator[Emulators]:
    """Run the emulators of the project in the directory `folder`, with their variables in os.environ.

    They start empty, on free ports, and run no schedule automatically. `only` selects among auth, firestore,
    functions, hosting and pubsub.
    """
    with start_temporary_emulators(folder, only) as suite:
        emulators = Emulators(suite.project, suite.hosts, suite.clock_file)
        with emulators.export_environment():
            yield emulators
