"""The base class of every operation's arguments."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from dibs.core.errors import InvalidArgumentError

_CAUSES_BY_ERROR_TYPE = frozendict(missing="is required", extra_forbidden="is not a known argument")


class Arguments(BaseModel):
    # `defer_build` builds each validator on first use, which keeps it out of the cold start.
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", strict=True, frozen=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_null_values(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise ValueError("must be an object")
        if None not in data.values():
            return data
        known_names = cls.get_json_names()
        return {name: value for name, value in data.items() if value is not None or name not in known_names}

    @classmethod
    def get_json_names(cls) -> set[str]:
        return {field.alias or name for name, field in cls.model_fields.items()}

    @classmethod
    def parse_data(cls, data: object) -> Self:
        """Validates a request's `data`, or raises `InvalidArgumentError` for the first invalid field."""
        try:
            return cls.model_validate({} if data is None else data)
        except ValidationError as error:
            errors = error.errors(include_url=False, include_input=False)
        # A misspelt name is reported as both unknown and missing. The unknown name is the cause.
        first_error = min(errors, key=lambda error: error["type"] != "extra_forbidden")
        field = ".".join(str(part)[:64] for part in first_error["loc"]) or "data"
        message = first_error["msg"].removeprefix("Value error, ").replace("Input should", "must")
        raise InvalidArgumentError(field, _CAUSES_BY_ERROR_TYPE.get(first_error["type"], message))

    def dump_provided_fields(self, *names: str) -> dict[str, Any]:
        """Those of `names` that the request contained, by stored name. `""` becomes None, which clears."""
        provided = self.model_dump(include=set(names), by_alias=True, exclude_none=True)
        return {name: None if value == "" else value for name, value in provided.items()}
