"""Validates a schedule as a caller writes it, and fills in its defaults."""

from datetime import date
from typing import Annotated, Literal, Self, cast

from pydantic import AfterValidator, Field, model_validator

from dibs.core.arguments import Arguments
from dibs.core.errors import InvalidArgumentError
from dibs.core.field_types import CaseInsensitive, DateOrEmpty, TimeOfDay
from dibs.schedules.periods import parse_key
from dibs.schedules.records import Repeat, Schedule

MAX_DOSES_PER_DAY = 24
MAX_GAP_MINUTES = 366 * 24 * 60
# The `startDate` of a schedule that has no creation date to default to. It is a Monday and a 1st.
DEFAULT_START_DATE = date(2001, 1, 1)


def _reject_duplicates(values: list[object]) -> list[object]:
    if len(set(values)) < len(values):
        raise ValueError("must not repeat a value")
    return values


def _validate_key(key: str) -> str:
    if not 1900 <= parse_key(key := key.strip())[0].year <= 2999:
        raise ValueError("must be in the years 1900 to 2999")
    return key


Distinct = AfterValidator(_reject_duplicates)
PeriodKey = Annotated[str, AfterValidator(_validate_key)]
Weekday = Annotated[int, Field(ge=1, le=7)]
DayCount = Annotated[int, Field(ge=1, le=366)]


class CycleInput(Arguments):
    on_days: DayCount
    off_days: DayCount


class ScheduleInput(Arguments):
    repeat: Annotated[Repeat, CaseInsensitive]
    repeat_day: Annotated[int, Field(ge=1, le=31)] | None = None
    every: DayCount = 1
    start_date: DateOrEmpty | None = None
    end_date: DateOrEmpty | None = None
    weekdays: Annotated[list[Weekday], Field(min_length=1, max_length=7), Distinct] | None = None
    slots: Annotated[list[TimeOfDay], Field(min_length=2, max_length=12), Distinct] | None = None
    week_of_month: Annotated[int, Field(ge=-1, le=4)] | None = None
    weekday: Weekday | None = None
    cycle: CycleInput | None = None
    anchor: Annotated[Literal["completion"], CaseInsensitive] | None = None
    max_per_day: Annotated[int, Field(ge=1, le=MAX_DOSES_PER_DAY)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_values(cls, data: object) -> object:
        """A schedule is replaced whole, so `""` means the same as an omitted setting."""
        if isinstance(data, dict):
            return {
                name: None if isinstance(value, str) and not value.strip() else value
                for name, value in data.items()
            }
        return data

    @model_validator(mode="after")
    def _reject_contradictions(self) -> Self:
        is_every_day = (self.repeat, self.every) == ("daily", 1)
        is_as_needed = self.repeat == "as_needed"
        daily_only = "is only for daily schedules with `every` 1"
        fixed_days = self.repeat_day or self.week_of_month or self.weekdays or self.slots or self.cycle
        violations = (
            (
                self.repeat_day and self.repeat not in {"weekly", "monthly"},
                "repeatDay",
                "is only for weekly and monthly schedules",
            ),
            (
                self.repeat == "weekly" and (self.repeat_day or 0) > 7,
                "repeatDay",
                "must be 1 (Monday) to 7 in a weekly schedule",
            ),
            (self.weekdays and not is_every_day, "weekdays", daily_only),
            (self.slots and not is_every_day, "slots", daily_only),
            (self.cycle and not is_every_day, "cycle", daily_only),
            (self.week_of_month == 0, "weekOfMonth", "must be 1 to 4, or -1 for the last"),
            (self.week_of_month and self.repeat != "monthly", "weekOfMonth", "is only for monthly schedules"),
            (
                self.week_of_month and self.repeat_day,
                "weekOfMonth",
                "cannot be given together with repeatDay",
            ),
            (self.week_of_month and not self.weekday, "weekday", "is required with weekOfMonth"),
            (self.weekday and not self.week_of_month, "weekOfMonth", "is required with weekday"),
            (self.anchor and is_as_needed, "anchor", "is not for as_needed schedules"),
            (
                self.anchor and fixed_days,
                "anchor",
                "cannot be given together with repeatDay, weekOfMonth, weekdays, slots or cycle",
            ),
            (is_as_needed and self.every != 1, "every", "is not for as_needed schedules"),
            (self.max_per_day and not is_as_needed, "maxPerDay", "is only for as_needed schedules"),
        )
        for is_violated, name, cause in violations:
            if is_violated:
                raise InvalidArgumentError(f"schedule.{name}", cause)
        return self

    def resolve_defaults(self, default_start_date: date) -> Schedule:
        start_date = date.fromisoformat(self.start_date) if self.start_date else default_start_date
        if self.end_date and self.end_date < start_date.isoformat():
            raise InvalidArgumentError("schedule.endDate", f"must not be before the startDate, {start_date}")
        fields = self.model_dump(by_alias=True, exclude_none=True) | {"startDate": start_date.isoformat()}
        fields |= {name: sorted(fields[name]) for name in ("weekdays", "slots") if name in fields}
        if self.repeat in {"weekly", "monthly"} and not (
            self.repeat_day or self.week_of_month or self.anchor
        ):
            fields["repeatDay"] = start_date.isoweekday() if self.repeat == "weekly" else start_date.day
        if self.cycle and self.weekdays:
            # A cycle of whole weeks repeats the same weekdays, so the two filters can exclude every day.
            on_weekdays = {(start_date.weekday() + offset) % 7 + 1 for offset in range(self.cycle.on_days)}
            if (self.cycle.on_days + self.cycle.off_days) % 7 == 0 and on_weekdays.isdisjoint(self.weekdays):
                raise InvalidArgumentError("schedule.weekdays", "must include one of the cycle's days on")
        return cast("Schedule", fields)
