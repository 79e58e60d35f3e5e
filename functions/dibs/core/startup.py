"""Shortens a cold start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def pause_garbage_collection() -> Iterator[None]:
    """Disables the garbage collector during imports, whose objects live as long as the process."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # Without `freeze`, the first collection would traverse every imported object.
        gc.freeze()
        if was_enabled:
            gc.enable()
