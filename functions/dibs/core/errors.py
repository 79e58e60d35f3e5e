"""Client errors: requests that Dibs rejects on purpose. Any other failure is retryable."""

from typing import ClassVar

from firebase_functions.https_fn import FunctionsErrorCode, HttpsError

_CODES_BY_REASON = frozendict(
    invalid=FunctionsErrorCode.INVALID_ARGUMENT,
    forbidden=FunctionsErrorCode.PERMISSION_DENIED,
    quota_exceeded=FunctionsErrorCode.RESOURCE_EXHAUSTED,
)


class DibsError(HttpsError):
    """Rejects a request. It is an `HttpsError`, so it reaches the client intact from any callable.

    The client receives `message`, and `details: {reason, permanent}`. The code is `failed-precondition`,
    unless `reason` is `invalid`, `forbidden` or `quota_exceeded`.

    ```python
    def take_dose(transaction, document, check):
        if document.data["stock"] < 1:
            raise dibs.DibsError("out_of_stock", "No tablets are left.")
    ```
    """

    permanent: ClassVar[bool] = True

    def __init__(self, reason: str, message: str) -> None:
        code = _CODES_BY_REASON.get(reason, FunctionsErrorCode.FAILED_PRECONDITION)
        super().__init__(code, message, {"reason": reason, "permanent": self.permanent})
        self.reason = reason

    def __str__(self) -> str:
        return self.message


class DocumentedError(DibsError):
    """An error with a fixed `reason`. A subclass's docstring is its entry in the API reference."""

    reason: str

    def __init__(self, message: str) -> None:
        super().__init__(self.reason, message)


class InvalidArgumentError(DocumentedError):
    """An argument is malformed, contradictory, unknown or past a limit. The message starts with its name."""

    reason = "invalid"

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}")


class ForbiddenError(DocumentedError):
    """The caller lacks access, or the resource does not exist. Both look alike, so IDs cannot be probed."""

    reason = "forbidden"

    def __init__(self) -> None:
        super().__init__("The resource does not exist, or the caller is not allowed to do this.")


class QuotaExceededError(DocumentedError):
    """The account has reached a daily quota. It is not permanent: the quota resets at midnight UTC."""

    reason = "quota_exceeded"
    permanent = False
