"""Arguments and results of the operations on tasks."""

from typing import Annotated, Literal, Self, TypedDict

from pydantic import (
    AfterValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from dibs.claims.models import DateRange, HistoryPage, HistoryPeriod, HistoryRange, TapFields
from dibs.claims.records import AgendaPeriod
from dibs.core.arguments import Arguments
from dibs.core.errors import InvalidArgumentError
from dibs.core.field_types import (
    CaseInsensitive,
    ClientId,
    DateOrEmpty,
    Id,
    Instant,
    Name,
    NameOrEmpty,
    Note,
    TimeOrEmpty,
    Zone,
    create_pattern_validator,
)
from dibs.groups.models import MAX_MEMBERS, InGroup
from dibs.runtime.idempotency import CreateArguments
from dibs.schedules.arguments import MAX_GAP_MINUTES, Distinct, ScheduleInput
from dibs.schedules.records import Interval, Period, Schedule
from dibs.tasks.stock import AMOUNT_DECIMALS

MAX_TASKS = 200
MAX_STOCK_AMOUNT = 1_000_000
_YEAR_3000_MS = 32_503_680_000_000


def _validate_gap(minutes: object, _handler: ValidatorFunctionWrapHandler) -> object:
    # Replaces the union's validation, whose error would describe its two branches instead of the one rule.
    if minutes == "" or (type(minutes) is int and 0 <= minutes <= MAX_GAP_MINUTES):
        return minutes
    raise ValueError(f'must be a whole number from 0 to {MAX_GAP_MINUTES:,}, or "" for the default')


def _validate_decimals(amount: float) -> float:
    if abs(amount - (rounded := round(amount, AMOUNT_DECIMALS))) > 1e-9:
        raise ValueError(f"must have at most {AMOUNT_DECIMALS} decimals")
    return rounded


_LimitedDecimals = AfterValidator(_validate_decimals)
Amount = Annotated[float, Field(ge=0, le=MAX_STOCK_AMOUNT), _LimitedDecimals]


def _validate_warning_level(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    try:
        return handler(value)
    except ValidationError:
        # Replaces the union's error, which would have the branch's name in the field's path.
        raise ValueError(
            f'must be from 0 to {MAX_STOCK_AMOUNT:,} with at most {AMOUNT_DECIMALS} decimals, or "" for none'
        ) from None


class StockInput(Arguments):
    count: Amount | None = None
    per_check: Annotated[float, Field(gt=0, le=MAX_STOCK_AMOUNT), _LimitedDecimals] | None = None
    warn_at: Annotated[Amount | Literal[""], WrapValidator(_validate_warning_level)] | None = None


def _validate_stock(value: object, _handler: ValidatorFunctionWrapHandler) -> object:
    # Replaces the union's validation, whose error would have the branch's name in the field's path.
    return value if value == "" else StockInput.model_validate(value)


class TaskSettings(Arguments):
    remind_at: TimeOrEmpty | None = None
    urgent: bool | None = None
    min_gap_minutes: Annotated[int | Literal[""], WrapValidator(_validate_gap)] | None = None
    paused_from: DateOrEmpty | None = None
    paused_until: DateOrEmpty | None = None
    subject: NameOrEmpty | None = None
    instructions: Note | None = None
    assignees: Annotated[list[Id], Field(max_length=MAX_MEMBERS), Distinct] | None = None
    stock: Annotated[StockInput | Literal[""], WrapValidator(_validate_stock)] | None = None


class CreateTask(CreateArguments, TaskSettings, InGroup):
    title: Name
    schedule: ScheduleInput


class OnTask(Arguments):
    task_id: Id


class UpdateTask(TaskSettings, OnTask):
    title: Name | None = None
    schedule: ScheduleInput | None = None


class PauseTasks(InGroup):
    task_ids: Annotated[list[Id], Field(min_length=1, max_length=MAX_TASKS)]
    paused_from: Annotated[DateOrEmpty | None, Field(alias="from")] = None
    until: DateOrEmpty

    @model_validator(mode="after")
    def _reject_reversed_range(self) -> Self:
        if self.paused_from and self.until <= self.paused_from:
            raise InvalidArgumentError("until", "must be after `from`")
        return self


class AdjustStock(CreateArguments, OnTask):
    delta: Annotated[float, Field(ge=-MAX_STOCK_AMOUNT, le=MAX_STOCK_AMOUNT), _LimitedDecimals]


class PreviewSchedule(Arguments):
    schedule: ScheduleInput
    time_zone: Zone
    day_starts_at: TimeOrEmpty = "00:00"
    at: Annotated[int, Field(ge=0, lt=_YEAR_3000_MS)] | None = None
    count: Annotated[int, Field(ge=1, le=100)] = 1


class GetAgenda(InGroup):
    days: Annotated[int, Field(ge=1, le=31)] = 8
    task_ids: Annotated[list[Id], Field(max_length=MAX_TASKS)] | None = None


class OnTap(OnTask):
    tap_id: ClientId


class CheckTask(TapFields, OnTask):
    for_uid: Id | None = None
    for_name: NameOrEmpty | None = None

    @model_validator(mode="after")
    def _reject_double_credit(self) -> Self:
        if self.for_uid and self.for_name:
            raise InvalidArgumentError("forName", "cannot be given together with forUid")
        return self


class LogCheck(CheckTask):
    tapped_at: Instant


class GetHistory(HistoryRange, OnTask):
    pass


class ExportHistory(DateRange, InGroup):
    task_id: Id | None = None
    subject: Name | None = None
    rows: Annotated[Literal["acts", "periods"], CaseInsensitive] = "acts"
    cursor: Annotated[
        str,
        create_pattern_validator(r"(\d{1,13}\.[a-z0-9]{1,64}(_[\w-]{1,80})?)?", "the previous page's cursor"),
    ] = ""


class TaskResult(TypedDict):
    taskId: str


class StockResult(TypedDict):
    count: float


class PreviewResult(TypedDict):
    periods: list[HistoryPeriod]
    defaultGapMinutes: int


class TaskAgenda(TypedDict):
    """It is current while the task has the same `agendaId`, or has none and this one is empty."""

    taskId: str
    agendaId: str
    timingSince: int
    pastPeriods: list[AgendaPeriod]  # those that ended today, or else the last that ended
    periods: list[AgendaPeriod]  # the running period and the coming ones
    validUntil: int | None  # `periods` is complete up to this instant. None if no more will come
    minGapMs: int
    pause: Interval | None
    resumesAt: int | None
    activeFrom: int
    activeUntil: int | None
    runsOutOn: str | None  # the date of the first period that the stock does not cover


class AgendaResult(TypedDict):
    days: list[Period]  # the group's own days, from today
    tasks: list[TaskAgenda]


class HistoryResult(HistoryPage):
    title: str
    subject: str | None
    instructions: str | None
    schedule: Schedule | None
    deleted: bool


class ExportResult(TypedDict):
    csv: str
    cursor: str | None
