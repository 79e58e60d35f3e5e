"""Validates the options of a feature at import time, with messages that name the option."""

import inspect
import re
from collections.abc import Sequence
from datetime import timedelta


def validate_callback(name: str, callback: object, *parameter_names: str, is_optional: bool = False) -> None:
    if callback is None and is_optional:
        return
    expectation = f"{name} must be a function of ({', '.join(parameter_names)})"
    if not callable(callback) or inspect.iscoroutinefunction(callback):
        raise TypeError(f"{expectation}, and not async. It is {callback!r}.")
    try:
        inspect.signature(callback).bind(*parameter_names)
    except TypeError as error:
        raise TypeError(f"{expectation}: {error}.") from None


def validate_field_names(name: str, field_names: Sequence[str] | None) -> None:
    if isinstance(field_names, str):
        raise TypeError(f"{name} must be a list of field names, such as [{field_names!r}].")
    for field_name in field_names or ():
        validate_field_name(name, field_name)


def validate_field_name(name: str, field_name: object) -> None:
    if field_name is not None and not (isinstance(field_name, str) and field_name and "." not in field_name):
        raise ValueError(f"{name} takes only names of top-level fields, not {field_name!r}.")


def validate_suffix(suffix: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_]{0,40}", suffix):
        raise ValueError(f"suffix must be at most 40 letters, digits or underscores, not {suffix!r}.")


def parse_duration_ms(name: str, duration: object, minimum: timedelta, maximum: timedelta) -> int:
    if not isinstance(duration, timedelta):
        raise TypeError(f"{name} must be a datetime.timedelta, not {duration!r}.")
    if not minimum <= duration <= maximum:
        raise ValueError(f"{name} must be from {minimum} to {maximum}, not {duration}.")
    return duration // timedelta(milliseconds=1)
