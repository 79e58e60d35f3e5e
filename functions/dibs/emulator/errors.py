"""Errors that the `dibs` command reports without a traceback."""


class ToolingError(Exception):
    """A failure that the user can correct. The message names the cause and the remedy."""


class ProjectNotFoundError(ToolingError):
    """No firebase.json exists in the directory or its ancestors."""
