"""The checker's result: violations, and counts that show which cases the run covered."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from torture.history import Request


class Rule(StrEnum):
    MUTUAL_EXCLUSION = "no two editors hold one lock"
    CLEANUP = "cleanup clears expired locks and no others"
    VERSIONS = "versions are consecutive"
    SAVES = "no acknowledged save is lost or applied twice"
    REVISIONS = "every acknowledged save has exactly one revision"
    TRASH = "a restored document is unchanged, and nothing of a purged one remains"
    DRAFTS = "a draft keeps its latest text until its author closes it"
    HOOKS = "a hook is committed exactly once with each save, claim or undo"
    IDEMPOTENCY = "a repeated request changes nothing and reports the earlier success"
    ONE_CHECK = "a period has at most one check"
    TAPS = "no acknowledged tap is lost"
    UNDO = "no undone tap is recorded again"
    HISTORY = "the history lists each standing tap once, in periods that do not overlap"
    ENDED_PERIODS = "an ended period changes only by a tap that names it, a late or logged tap, or an undo"
    STOCK = "stock equals its refills minus the standing doses"
    DELETION = "nothing of a deleted group or account remains"
    NOTIFICATIONS = "no notification is missing or duplicated"
    ACCESS = "only members have access, with or without a ticket"
    RESPONSES = "every response matches a state during its request"
    COMPLETE_RECORDING = "the proxy recorded every commit"


@dataclass(frozen=True)
class Violation:
    rule: Rule
    request: Request | None
    message: str

    def __str__(self) -> str:
        if (request := self.request) is None:
            return f"[{self.rule}] {self.message}"
        arguments = {name: value for name, value in request.arguments.items() if name != "ticket"}
        return f"[{self.rule}] {self.message}: request {request.id}, {request.function} {arguments}"


@dataclass
class Findings:
    violations: list[Violation] = field(default_factory=list)
    case_counts: Counter[str] = field(default_factory=Counter)

    def add_violation(self, rule: Rule, request: Request | None, message: str) -> None:
        self.violations.append(Violation(rule, request, message))

    def assert_rule(self, condition: object, rule: Rule, request: Request | None, message: str) -> None:
        """Records a violation with `message` if `condition` is false."""
        if not condition:
            self.add_violation(rule, request, message)
