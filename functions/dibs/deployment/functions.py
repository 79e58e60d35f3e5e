"""`dibs.functions`: builds the backend, and the Cloud Functions that serve it."""

import os
import sys
import traceback
from collections.abc import Collection
from dataclasses import dataclass

from dibs.deployment.callables import CloudFunction, create_dispatcher_function, create_operation_function
from dibs.deployment.settings import Settings, resolve_function_options
from dibs.deployment.triggers import TriggerFactory
from dibs.firestore.paths import Namespace
from dibs.firestore.store import Store, get_emulator_host
from dibs.runtime.feature import Backend, Feature, MessageJob
from dibs.runtime.firebase_app import get_firebase_app


@dataclass(frozen=True)
class Deployment:
    """What one `dibs.functions` call defined. Tools read it from each function's `dibs_deployment`."""

    backend: Backend
    settings: Settings
    namespace: Namespace


def functions(*features: Feature, settings: Settings | None = None) -> dict[str, CloudFunction]:
    """The Cloud Functions for `features`, by name. Pass all features to one call, in `main.py`.

    Raises `ValueError` if `main.py` already defines one of the names.

    ```python
    globals().update(dibs.functions(protocols, doses, settings=dibs.Settings(dispatcher="api")))
    ```
    """
    settings = settings or Settings()
    namespace = Namespace(settings.collection_prefix)
    shared_topic = settings.dispatcher and f"dibs-{settings.dispatcher}-jobs"
    backend = Backend(features, lambda: _create_store(settings.database, namespace), shared_topic)
    deployment = Deployment(backend, settings, namespace)
    cloud_functions = _create_cloud_functions(deployment)
    _reject_name_collisions(cloud_functions)
    for cloud_function in cloud_functions.values():
        vars(cloud_function)["dibs_deployment"] = deployment
    return cloud_functions


def _create_cloud_functions(deployment: Deployment) -> dict[str, CloudFunction]:
    backend, settings = deployment.backend, deployment.settings
    options = resolve_function_options(settings)
    if unknown_names := set(settings.standalone_operations) - backend.operations.keys():
        raise ValueError(f"standalone_operations: there is no operation named {min(unknown_names)!r}.")

    triggers = TriggerFactory(backend, deployment.namespace, settings.database, options)
    operation_names = settings.standalone_operations if settings.dispatcher else list(backend.operations)
    shared_job_names = {
        name for name, job in backend.jobs.items() if backend.shared_topic and isinstance(job, MessageJob)
    }
    cloud_functions = {name: create_operation_function(backend, name, options) for name in operation_names}
    cloud_functions |= {
        name: triggers.create_job_function(name) for name in backend.jobs if name not in shared_job_names
    }
    if name := settings.dispatcher:
        if name in cloud_functions:
            raise ValueError(f"dispatcher: {name!r} is the name of another Dibs function.")
        cloud_functions[name] = create_dispatcher_function(backend, name, options)
    if backend.shared_topic and shared_job_names:
        worker_name = f"{settings.dispatcher}Worker"
        cloud_functions[worker_name] = triggers.create_worker_function(worker_name, backend.shared_topic)
    if os.environ.get("FUNCTION_TARGET") in cloud_functions and isinstance(options["concurrency"], int):
        # functions-framework reads this after import. Its default, 4 threads a core, ignores `concurrency`.
        os.environ.setdefault("THREADS", str(options["concurrency"]))
    return cloud_functions


def _create_store(database: str, namespace: Namespace) -> Store:
    app = get_firebase_app()
    # Loading the default credentials fails on a machine that has only the emulators.
    credentials = None if get_emulator_host() else app.credential.get_credential()
    return Store(app.project_id, database=database, namespace=namespace, credentials=credentials)


def _reject_name_collisions(names: Collection[str]) -> None:
    """`globals().update` would silently replace a name in `main.py`, or in the module that calls Dibs."""
    caller_frame = sys._getframe(2)
    for frame, _ in traceback.walk_stack(caller_frame):
        if frame is caller_frame or frame.f_globals.get("__name__") == "main":
            for name in frame.f_globals.keys() & names:
                raise ValueError(
                    f"{frame.f_code.co_filename} already defines {name}, which dibs.functions would replace. "
                    "Rename yours, or give Dibs's another name with `dispatcher` or `suffix`. "
                    "Pass all features to one dibs.functions call."
                )
