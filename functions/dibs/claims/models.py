"""Arguments and results of the operations on claims."""

from datetime import date
from typing import Annotated, Literal, NotRequired, Self, TypedDict

from pydantic import Field, model_validator

from dibs.claims.records import AlsoBy, Check
from dibs.core.arguments import Arguments
from dibs.core.errors import InvalidArgumentError
from dibs.core.field_types import ClientId, Date, Instant, Note, create_pattern_validator
from dibs.schedules.arguments import PeriodKey

MAX_HISTORY_DAYS = 366

type PeriodState = Literal["done", "doubled", "skipped", "missed", "paused", "open", "overdue"]


class OnClaim(Arguments):
    task_id: Annotated[str, Field(max_length=1500)]


class TapFields(Arguments):
    tap_id: ClientId
    tapped_at: Instant | None = None
    period_key: PeriodKey | None = None
    note: Note | None = None
    skip: bool = False
    done_anyway: bool = False
    offline: bool | None = None

    @model_validator(mode="after")
    def _reject_confirmed_skip(self) -> Self:
        if self.skip and self.done_anyway:
            raise InvalidArgumentError("doneAnyway", "cannot be given together with skip")
        return self


class DateRange(Arguments):
    first_date: Annotated[Date, Field(alias="from")]
    last_date: Annotated[Date, Field(alias="to")]

    @model_validator(mode="after")
    def _reject_reversed_range(self) -> Self:
        if self.last_date < self.first_date:
            raise InvalidArgumentError("to", "must not be before `from`")
        return self

    def require_history_length(self) -> None:
        if (
            date.fromisoformat(self.last_date) - date.fromisoformat(self.first_date)
        ).days >= MAX_HISTORY_DAYS:
            raise InvalidArgumentError("to", f"must be within {MAX_HISTORY_DAYS} days of `from`")


class HistoryRange(DateRange):
    cursor: Annotated[str, create_pattern_validator(r"\d{0,13}", "the previous page's cursor")] = ""


class ClaimPeriod(TapFields, OnClaim):
    pass


class UndoClaim(OnClaim):
    tap_id: ClientId


class GetClaimHistory(HistoryRange, OnClaim):
    pass


class Checked(TypedDict):
    status: Literal["checked", "already_done"]
    check: Check
    revision: int  # of the state that includes this result
    nextAllowedAt: NotRequired[int]


class Undone(TypedDict):
    status: Literal["undone"]
    revision: int


class Dose(AlsoBy):
    """`date` and `time` are `at` in `timeZone`, the zone that the tap was made in."""

    enteredByName: str
    note: str | None
    logged: bool
    tooClose: bool
    late: bool
    timeZone: str
    date: str
    time: str


class HistoryPeriod(TypedDict):
    key: str
    start: int
    end: int | None
    extra: NotRequired[Literal[True]]


class HistoryEntry(TypedDict):
    """`date` is the one day that a calendar marks. `firstDate` and `lastDate` are the period's days."""

    period: HistoryPeriod
    state: PeriodState
    check: Check | None
    doses: list[Dose]
    date: str
    firstDate: str
    lastDate: str | None
    slot: str | None
    dueAt: int | None
    timeZone: str


class HistoryCounts(TypedDict):
    """`given` and `late` count doses, and the others periods, of the entries whose `date` is in the range."""

    given: int
    late: int
    doubled: int
    missed: int
    skipped: int


class HistoryPage(TypedDict):
    timeZone: str
    entries: list[HistoryEntry]
    counts: HistoryCounts
    cursor: str | None
