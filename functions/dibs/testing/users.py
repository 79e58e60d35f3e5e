"""Signed-in users, which call functions as a browser does."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

lazy from google.cloud.firestore import Client

from dibs.emulator.project import DEFAULT_DATABASE
from dibs.emulator.suite import Suite
from dibs.testing.callables import call_function
lazy from dibs.testing.firestore import create_firestore_client


@dataclass(frozen=True)
class User:
    uid: str
    name: str
    token: str = field(repr=False)
    email: str
    password: str = field(repr=False)
    suite: Suite = field(repr=False, compare=False)

    def call(self, function: str, /, **arguments: Any) -> Any:
        """Call a callable function or a dispatcher's operation, and return its result or raise CallError."""
        return call_function(self.suite.url(function), arguments, token=self.token)

    @cached_property
    def firestore(self) -> Client:
        """A client of the default database with this user's token, so the security rules apply."""
        return self.create_firestore_client(DEFAULT_DATABASE)

    def create_firestore_client(self, database: str) -> Client:
        """Like `firestore`, for a named database."""
        return create_firestore_client(self.suite, database, self.token)
