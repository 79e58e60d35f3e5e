"""Formats measurements as Markdown tables, and writes them to docs/performance.md."""

import re
from dataclasses import dataclass, field

from bench.launcher import ROOT_DIRECTORY

PAGE_PATH = ROOT_DIRECTORY / "docs/performance.md"


@dataclass
class Table:
    header: tuple[str, ...]
    rows: list[tuple[object, ...]] = field(default_factory=list)

    def add_row(self, *cells: object) -> None:
        self.rows.append(cells)

    def __str__(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def format_duration(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def format_ratio(ratio: float) -> str:
    return f"{ratio:,.{2 if ratio < 10 else 0}f}×"


def format_speedup(dibs_seconds: float, reference_seconds: float) -> tuple[str, str, str]:
    """Three cells: both durations, and how many times faster Dibs is."""
    ratio = format_ratio(reference_seconds / dibs_seconds)
    return format_duration(dibs_seconds), format_duration(reference_seconds), ratio


def write_table(section: str, table: Table) -> None:
    """Replaces the text between the section's two markers."""
    start_marker, end_marker = f"<!-- {section} -->", f"<!-- /{section} -->"
    text, match_count = re.subn(
        f"{start_marker}.*{end_marker}",
        lambda _match: f"{start_marker}\n{table}\n{end_marker}",
        PAGE_PATH.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    if not match_count:
        raise LookupError(f"{PAGE_PATH} does not contain the marker {start_marker}.")
    PAGE_PATH.write_text(text, encoding="utf-8")
