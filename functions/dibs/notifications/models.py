"""Arguments of the notification operations."""

from typing import Annotated, Literal, Self, TypedDict

from pydantic import Field, model_validator

from dibs.core.arguments import Arguments
from dibs.core.errors import InvalidArgumentError
from dibs.core.field_types import CaseInsensitive, Id, TimeOfDay, Zone, ZoneOrEmpty, create_pattern_validator
from dibs.notifications.records import DEFAULT_SETTINGS
from dibs.runtime.events import Language, NoticeKind

Address = Annotated[
    str, create_pattern_validator(r"[\w:.-]{1,1024}", "a push registration of at most 1,024 characters")
]


class QuietHoursInput(Arguments):
    start: Annotated[TimeOfDay, Field(alias="from")]
    end: Annotated[TimeOfDay, Field(alias="to")]


class UpdateNotificationSettings(Arguments):
    quiet_hours: QuietHoursInput | None = None
    time_zone: ZoneOrEmpty | None = None
    muted_kinds: Annotated[list[Annotated[NoticeKind, CaseInsensitive]], Field(max_length=20)] | None = None
    language: Annotated[Literal["en", "ko", ""], CaseInsensitive] | None = None

    @model_validator(mode="before")
    @classmethod
    def _replace_empty_with_default(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        cleared_names = {name for name in ("quietHours", "mutedKinds") if data.get(name) == ""}
        return data | {name: DEFAULT_SETTINGS.get(name) for name in cleared_names}


class Registration(Arguments):
    fid: Address | None = None
    token: Address | None = None

    @model_validator(mode="after")
    def _require_one_address(self) -> Self:
        if (self.fid is None) == (self.token is None):
            raise InvalidArgumentError("fid", "exactly one of `fid` and `token` is required")
        return self

    @property
    def address(self) -> str:
        return self.fid or self.token or ""


class RegisterDevice(Registration):
    time_zone: Zone | None = None
    language: Annotated[Language, CaseInsensitive] | None = None


class RegistrationResult(TypedDict):
    isNew: bool  # False if the device was already registered for the caller


class TestPushResult(TypedDict):
    status: Literal["sent", "not_registered", "failed"]


class MarkNotificationsRead(Arguments):
    ids: Annotated[list[Id], Field(max_length=200)] | None = None
