"""An operation is a function `(context, arguments) -> result`, served as a callable.

Its annotations are the API: they validate each request, and generate the client's types and the reference.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypedDict, get_type_hints

from dibs.core.arguments import Arguments
from dibs.firestore.retry import enforce_deadline
from dibs.runtime.context import RequestContext

type Operation = Callable[[RequestContext, Any], Mapping[str, object]]


class Done(TypedDict):
    """A result with no fields except `serverTime`."""


@cache
def get_operation_types(operation: Operation) -> tuple[type[Arguments], Any]:
    """The types of an operation's arguments and of its result."""
    hints = get_type_hints(operation)
    return hints["arguments"], hints["return"]


def invoke_operation(operation: Operation, context: RequestContext, data: object) -> dict[str, Any]:
    arguments_type, _ = get_operation_types(operation)
    with enforce_deadline():
        result = operation(context, arguments_type.parse_data(data))
    return {**result, "serverTime": context.store.get_time_ms()}
