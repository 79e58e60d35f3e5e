"""The app in headless Chromium. `web/app/bench` takes the measurements, and this module formats them."""

import json
import os
import subprocess
from functools import reduce
from operator import getitem
from typing import Any

from bench.launcher import ROOT_DIRECTORY
from bench.report import Table
from bench.sizes import Sizes
from dibs.testing import Emulators

# Row names, by the metric's path in the JSON report. A path ends with its unit.
_METRIC_NAMES = {
    "tap.paint.p95Ms": "Tap to paint, p95",
    "tap.otherDevice.p95Ms": "Tap to paint on another device, p95",
    "tap.downloadedBytes": "Download on the other device for one tap",
    "editing.keystroke.p95Ms": "Keystroke to paint, p95",
    "bareKeystroke.p95Ms": "Keystroke to paint in a bare `<textarea>`, p95",
    "editing.openMs": "Edit button to editor",
    "editing.saveMs": "Save button to reader",
    "handover.takeoverMs": "Takeover to the holder's banner",
    "handover.releaseMs": "Closed tab to released lock",
    "documentList.contentBytes": "Text of the listed documents",
    "documentList.downloadedBytes": "Download for the document list",
}
_SCREEN_NAMES = {
    "today": "Today",
    "documents": "document list",
    "reader": "document",
    "history": "activity feed",
    "taskHistory": "task calendar",
    "report": "report of 90 days",
    "revisions": "versions",
    "taskForm": "task form",
    "inbox": "inbox",
    "group": "group",
    "settings": "settings",
}
_MARKDOWN_NAMES = {
    "prose": "prose",
    "checklist": "a checklist",
    "table": "a table",
    "unclosedMarkers": "unclosed markers",
}
_MERGE_NAMES = {
    "scatteredEdits": "scattered edits",
    "identicalLines": "identical lines",
    "doubleSpacedDiary": "repeated lines, double-spaced on one side",
    "everyLineChanged": "every line changed on both sides",
}


def measure_documents(_emulators: Emulators, sizes: Sizes) -> Table:
    report = _run_playwright("documents.bench.ts", sizes)
    search = report["search"]
    durations_ms = {
        "First search, including the download": search["downloadMs"],
        "First search after a reload": search["afterReloadMs"],
        "Later searches, p95": search["warm"]["p95Ms"],
    }
    for key, name in _MARKDOWN_NAMES.items():
        durations_ms[f"Markdown page load: {name}"] = report["markdown"][key]["openMs"]
    durations_ms["Markdown: longest main-thread task"] = max(
        metrics["longestTaskMs"] for metrics in report["markdown"].values()
    )
    for key, name in _MERGE_NAMES.items():
        durations_ms[f"Merge: {name}"] = report["merge"][key]["mergeMs"]
    return Table(
        ("Measurement", "Time"), [(name, _format_milliseconds(value)) for name, value in durations_ms.items()]
    )


def measure_app(_emulators: Emulators, sizes: Sizes) -> Table:
    report = _run_playwright("speed.bench.ts", sizes)
    results = report["small"], report["large"]
    table = Table(("Measurement", "Small", "Large"))
    for path, name in _METRIC_NAMES.items():
        format_value = _format_kilobytes if path.endswith("Bytes") else _format_milliseconds
        table.add_row(name, *(format_value(reduce(getitem, path.split("."), result)) for result in results))
    for screen, name in _SCREEN_NAMES.items():
        loads = (result["pageLoads"][screen] for result in results)
        table.add_row(
            f"Page load: {name}",
            *(f"{load['firstMs']:,} / {_format_milliseconds(load['repeatMs'])}" for load in loads),
        )
    table.add_row(
        "JavaScript of the first load, gzipped",
        _format_kilobytes(report["javascript"]["firstLoadGzipBytes"]),
        "",
    )
    return table


def _run_playwright(file_name: str, sizes: Sizes) -> Any:
    command = ["npm", "run", "--silent", "bench", "--workspace=app", "--", file_name]
    environment = os.environ | {"BENCH_QUICK": "1" if sizes.is_quick else ""}
    return json.loads(subprocess.check_output(command, cwd=ROOT_DIRECTORY / "web", env=environment))


def _format_milliseconds(duration_ms: float) -> str:
    return f"{duration_ms:,.0f} ms"


def _format_kilobytes(size_bytes: float) -> str:
    return f"{size_bytes / 1000:,.0f} kB"
