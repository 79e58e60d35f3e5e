"""Deployment settings, and how they combine with the host app's global options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from firebase_functions import options

from dibs.firestore.store import DEFAULT_DATABASE

_DEFAULT_OPTIONS: frozendict[str, Any] = frozendict(
    region="us-central1",
    max_instances=10,  # bounds the bill, and still serves 800 concurrent requests for each function
    min_instances=0,
    cpu=1,  # Firebase's default is a fraction of a core, which serves one request at a time
    concurrency=80,
    memory=512,
    enforce_app_check=False,
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Options for Dibs's functions. They do not change the host app's other functions.

    An option that is not given comes from the host's `set_global_options`, and otherwise has the default
    shown here.

    Args:
        dispatcher: The name of one HTTP function that serves every operation, at `<dispatcher>/<operation>`.
            One more function, `<dispatcher>Worker`, then runs all Pub/Sub jobs. Without it, each operation
            and job is a function of its own, with its own cold start.
        standalone_operations: With `dispatcher`, the operations to deploy under their own names as well.
        database: The ID of the Firestore database. Default `(default)`.
        collection_prefix: Prepended to the name of every collection and Pub/Sub topic that Dibs owns, such
            as `dibs_`. Changing it does not move stored data.
        region: Default `us-central1`.
        max_instances: For each function. Default 10.
        min_instances: Warm instances for each HTTP function, billed while idle. Default 0.
        cpu: Cores for each instance. Default 1.
        concurrency: Concurrent requests for each instance. Default 80.
        memory: MiB for each instance. Default 512.
        enforce_app_check: Rejects calls that have no valid App Check token. Default False.

    ```python
    settings = dibs.Settings(dispatcher="api", region="asia-northeast3", collection_prefix="dibs_")
    ```
    """

    dispatcher: str | None = None
    standalone_operations: Sequence[str] = ()
    database: str = DEFAULT_DATABASE
    collection_prefix: str = ""
    region: str | None = None
    max_instances: int | None = None
    min_instances: int | None = None
    cpu: int | None = None
    concurrency: int | None = None
    memory: int | None = None
    enforce_app_check: bool | None = None

    def __post_init__(self) -> None:
        if self.dispatcher is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,49}", self.dispatcher):
            raise ValueError(f"dispatcher must be a function name such as 'api', not {self.dispatcher!r}.")
        if not re.fullmatch(r"\(default\)|[a-z][a-z0-9-]{2,61}[a-z0-9]", self.database):
            raise ValueError(
                f"database must be a Firestore database ID such as 'clinic', not {self.database!r}."
            )
        # The prefix also starts topic names, which must start with a letter and not with "goog".
        if not re.fullmatch(r"((?!goog)[A-Za-z][A-Za-z0-9_]{0,39})?", self.collection_prefix):
            raise ValueError(
                "collection_prefix must be a letter followed by letters, digits or underscores, "
                f"such as 'dibs_', not {self.collection_prefix!r}."
            )
        if isinstance(self.standalone_operations, str):
            raise TypeError("standalone_operations must be a list of operation names, not a string.")
        for name, minimum in (("cpu", 1), ("concurrency", 1), ("max_instances", 1), ("min_instances", 0)):
            if (value := getattr(self, name)) is not None and value < minimum:
                raise ValueError(f"{name} must be at least {minimum}, not {value}.")
        if (self.concurrency or 1) > 1000:
            raise ValueError(f"concurrency must be at most 1000, not {self.concurrency}.")
        if self.max_instances is not None and (self.min_instances or 0) > self.max_instances:
            raise ValueError(f"min_instances must be at most max_instances, {self.max_instances}.")


def resolve_function_options(settings: Settings) -> dict[str, Any]:
    """Keyword arguments for the SDK's decorators. The SDK applies the other global options itself."""
    # The SDK has no public getter. Its `on_call` also misses a global `enforce_app_check`, because it reads
    # the options object that existed at import time.
    global_options = vars(options._GLOBAL_OPTIONS).copy()
    # `set_global_options` passes this value when the host gives no `cpu`.
    if global_options["cpu"] == "gcf_gen1":
        global_options["cpu"] = None
    return {
        name: next(
            value for value in (getattr(settings, name), global_options[name], default) if value is not None
        )
        for name, default in _DEFAULT_OPTIONS.items()
    }
