"""The configuration of the claims on one collection."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dibs.runtime.access import Document
from dibs.runtime.hooks import HookTransaction
from dibs.runtime.options import validate_callback

type ClaimHook = Callable[[HookTransaction, Document, Mapping[str, Any]], object]


@dataclass(frozen=True, kw_only=True)
class ClaimConfig:
    """`dibs.Claims` documents the hooks. With `max_tap_age_ms` 0, only the server's clock places a tap."""

    max_tap_age_ms: int
    on_claim: ClaimHook | None
    on_duplicate: ClaimHook | None
    on_undo: ClaimHook | None

    def __post_init__(self) -> None:
        for name in ("on_claim", "on_duplicate", "on_undo"):
            validate_callback(name, getattr(self, name), "transaction", "document", "check", is_optional=True)
        if self.on_duplicate and not self.max_tap_age_ms:
            raise ValueError("on_duplicate needs max_tap_age. Without it, a losing tap is never recorded.")
