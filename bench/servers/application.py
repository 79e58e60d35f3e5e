"""The deployment that Dibs and the baseline both serve."""

from collections.abc import Callable

from flask import Request

import dibs
from dibs.notifications.feature import Notifications
from dibs.runtime.feature import Feature


def create_features() -> list[Feature]:
    """The app's features, and an adopter's locks whose access function reads no other document."""
    notes = dibs.Locks(
        "notes",
        access=lambda _caller, _document: dibs.Access.EDIT,
        display_name=lambda _caller, _document: "Editor",
        suffix="Note",
    )
    return [dibs.Documents(), dibs.Checks(), Notifications(), notes]


def create_request_handler(features: list[Feature]) -> Callable[[Request], object]:
    """Serves the dispatcher at `/api/<operation>`, and each job at `/jobs/<job>`."""
    dispatcher = dibs.functions(*features, settings=dibs.Settings(dispatcher="api"))["api"]
    backend = features[0].backend

    def handle_request(request: Request) -> object:
        if request.path.startswith("/jobs/"):
            job = backend.jobs[request.path.removeprefix("/jobs/")]
            return {"result": job.run(backend, *request.get_json()["data"])}
        return dispatcher(request)

    return handle_request
