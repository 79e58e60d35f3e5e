"""Formats a run's violations and counts."""

from collections import Counter
from collections.abc import Mapping

from torture.checker import Findings
from torture.clock import START_TIME_MS
from torture.history import DAY_MS, Request
from torture.run import RunResult

_MAX_VIOLATIONS_PER_RULE = 5


def format_report(result: RunResult, findings: Findings) -> str:
    history = result.history
    lines = []
    violation_counts: Counter[str] = Counter()
    for violation in findings.violations:
        violation_counts[violation.rule] += 1
        if violation_counts[violation.rule] <= _MAX_VIOLATIONS_PER_RULE:
            lines.append(f"VIOLATION {violation}")
    response_counts = Counter(
        _describe_response(request) for request in history.requests if request.http_status
    )
    simulated_days = (
        max(request.interval.end.clock_ms for request in history.requests) - START_TIME_MS
    ) / DAY_MS
    summary = (
        f"{result.operation_count:,} operations, {len(history.requests):,} requests and "
        f"{len(history.commits):,} commits in {result.duration_seconds:.0f} s "
        f"({simulated_days:.1f} simulated days): {len(findings.violations):,} violations"
    )
    return "\n".join(
        [
            *lines,
            *_format_counts("Responses", response_counts),
            *_format_counts("Faults", {fault.label: count for fault, count in result.fault_counts.items()}),
            *_format_counts("Cases verified", findings.case_counts),
            *_format_counts("Violations", violation_counts),
            "",
            summary,
        ]
    )


def _describe_response(request: Request) -> str:
    return f"{request.function}: {request.status or request.error_reason or request.http_status}"


def _format_counts(title: str, counts: Mapping[str, int]) -> list[str]:
    return ["", title, *(f"{counts[name]:>9,}  {name}" for name in sorted(counts))] if counts else []
