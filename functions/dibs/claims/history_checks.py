"""Prepares checks for the history: reads their duplicate taps, and separates doses as needed."""

from collections.abc import Iterable, Iterator

from dibs.claims.records import Act, Check, extract_tap
from dibs.claims.repository import ClaimRepository
from dibs.schedules.records import Period

_TAPS_PER_BATCH = 400


class HistoryCheck(Check):
    duplicates: list[Act]  # the acts of `alsoBy`, which have the notes
    isDuplicate: bool  # made from a duplicate tap of an as-needed check


def attach_duplicates(repository: ClaimRepository, checks: Iterable[Check]) -> Iterator[HistoryCheck]:
    for batch in _batch_checks(checks):
        acts = repository.read_acts(tap["tapId"] for check in batch for tap in check["alsoBy"])
        for check in batch:
            # An act that is undone belongs to an undo that committed after the check was read.
            duplicates = [
                act for tap in check["alsoBy"] if (act := acts.get(tap["tapId"])) and not act["undone"]
            ]
            yield {**check, "duplicates": duplicates, "isDuplicate": False}


def separate_doses(check: HistoryCheck) -> Iterator[HistoryCheck]:
    """An as-needed check's period is one instant. Each of its doses gets such a period, at its own time."""
    period = check["period"]
    if period["end"] - period["start"] != 1 or "lateAt" not in period:
        yield check
        return

    def create_period(key: str, at: int) -> Period:
        return {**period, "key": key, "start": at, "end": at + 1}

    single: HistoryCheck = {**check, "alsoBy": [], "duplicates": []}
    yield {**single, "period": create_period(period["key"], check["at"])}
    for offset, act in enumerate(check["duplicates"], 1):
        # The offset keeps simultaneous doses from sharing an instant.
        own_period = create_period(
            f"{period['key']}_{offset + 1}", act["at"] + offset * (act["at"] == check["at"])
        )
        yield {
            **single,
            **extract_tap(act),
            "period": own_period,
            "timeZone": act["timeZone"],
            "isDuplicate": True,
        }


def _batch_checks(checks: Iterable[Check]) -> Iterator[list[Check]]:
    """Batches that are small enough to hold the acts of their duplicate taps in memory."""
    batch: list[Check] = []
    tap_count = 0
    for check in checks:
        batch.append(check)
        tap_count += 1 + len(check["alsoBy"])
        if tap_count >= _TAPS_PER_BATCH:
            yield batch
            batch, tap_count = [], 0
    yield batch
