"""A group's history as CSV that a spreadsheet opens as it was typed."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain
from typing import Any, cast

from dibs.claims.history import MAX_PAGE_BYTES, iterate_entries
from dibs.claims.models import HistoryEntry
from dibs.claims.records import Act
from dibs.core.errors import ForbiddenError, InvalidArgumentError
from dibs.core.local_days import to_local_datetime
from dibs.firestore.batches import paginate_query
from dibs.firestore.query import Cursor, Query
from dibs.firestore.transaction import Transaction, run_transaction
from dibs.groups.membership import get_local_days, require_group
from dibs.groups.records import Group
from dibs.runtime.context import RequestContext
from dibs.tasks import models
from dibs.tasks.history import create_history_source, read_task_or_tombstone
from dibs.tasks.records import ACTS, DELETED_TASKS, TASKS

ROWS_PER_PAGE = 1_000

GROUP_ACTS_QUERY = Query(ACTS, (("groupId", "=="), ("at", ">="), ("at", "<")), order_by="at")
TASK_ACTS_QUERY = Query(ACTS, (("taskId", "=="), ("at", ">="), ("at", "<")), order_by="at")
TASKS_QUERY = Query(TASKS, (("groupId", "=="),))
DELETED_TASKS_QUERY = Query(DELETED_TASKS, (("groupId", "=="),))

_HEADERS = frozendict(
    acts="date,time,task,act,by,entered by,note,period,flags,time zone,task id,tap id",
    periods="date,slot,task,subject,state,doses,done at,by,note,period,flags,time zone,task id",
)
# Without it, Excel reads the file in the system's legacy encoding and garbles Korean.
_BYTE_ORDER_MARK = "\ufeff"
# With their full-width forms, which Excel also reads as a formula in East Asian locales.
_FORMULA_PREFIXES = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")
_FLAG_LABELS = frozendict(
    undone="undone",
    replaced="replaced by a dose",
    promoted="became the check",
    late="late",
    logged="logged later",
    tooClose="too close",
)

# The cursor of the page that starts with a row, and its cells. A row that a filter excludes has none.
type Row = tuple[str, Sequence[str]]


def export_history(context: RequestContext, arguments: models.ExportHistory) -> models.ExportResult:
    """One page of CSV for the days `from` to `to`, of all tasks, of `taskId` or of `subject`.

    `rows` is `acts`, each tap and undo, or `periods`, each period with its state (at most 366 days).
    """

    def read_page(transaction: Transaction) -> models.ExportResult:
        group = require_group(transaction, context.uid, arguments.group_id)
        tasks = _select_tasks(transaction, context.uid, arguments)
        if arguments.rows == "periods":
            arguments.require_history_length()
            return _format_page(arguments, _iterate_period_rows(transaction, tasks, arguments))
        return _format_page(arguments, _iterate_act_rows(transaction, group, tasks, arguments))

    return run_transaction(context.store, read_page)


def _select_tasks(
    transaction: Transaction, uid: str, arguments: models.ExportHistory
) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """The IDs and documents of the selected tasks, deleted ones included, ordered by ID. It reads lazily."""
    if arguments.task_id:
        data = read_task_or_tombstone(transaction, uid, arguments.task_id)
        if data["groupId"] != arguments.group_id:
            raise ForbiddenError
        tasks = {arguments.task_id: data}
    else:
        tasks = {
            snapshot.id: snapshot.require_data()
            for query in (TASKS_QUERY, DELETED_TASKS_QUERY)
            for page in paginate_query(transaction.store, query, arguments.group_id, page_size=ROWS_PER_PAGE)
            for snapshot in page
        }
    yield from (
        (task_id, tasks[task_id])
        for task_id in sorted(tasks)
        if arguments.subject in {None, tasks[task_id].get("subject")}
    )


def _iterate_act_rows(
    transaction: Transaction,
    group: Group,
    tasks: Iterable[tuple[str, Mapping[str, Any]]],
    arguments: models.ExportHistory,
) -> Iterator[Row]:
    task_ids = {task_id for task_id, _ in tasks} if arguments.task_id or arguments.subject else None
    store, days = transaction.store, get_local_days(group)
    at, _, act_id = arguments.cursor.partition(".")
    start_after = Cursor(int(at), store.get_path(ACTS, act_id)) if arguments.cursor else None
    snapshots = store.run_query(
        TASK_ACTS_QUERY if arguments.task_id else GROUP_ACTS_QUERY,
        arguments.task_id or arguments.group_id,
        days.get_start(date.fromisoformat(arguments.first_date)),
        days.get_end(date.fromisoformat(arguments.last_date)),
        limit=ROWS_PER_PAGE + 1,
        start_after=start_after,
    )
    cursor = arguments.cursor
    for snapshot in snapshots:
        act = cast("Act", snapshot.data)
        yield cursor, _format_act(act) if task_ids is None or act["taskId"] in task_ids else ()
        cursor = f"{act['at']}.{snapshot.id}"


def _iterate_period_rows(
    transaction: Transaction, tasks: Iterable[tuple[str, Mapping[str, Any]]], arguments: models.ExportHistory
) -> Iterator[Row]:
    resume_text, _, resume_task_id = arguments.cursor.partition(".")
    if "_" in resume_task_id:
        raise InvalidArgumentError("cursor", "must be the previous page's cursor")
    for task_id, data in tasks:
        if task_id < resume_task_id:
            continue
        source = create_history_source(transaction, task_id, data)
        resume_at = int(resume_text) if task_id == resume_task_id else 0
        for entry in iterate_entries(source, arguments.first_date, arguments.last_date, resume_at):
            if arguments.first_date <= entry["date"] <= arguments.last_date:
                yield f"{entry['period']['start']}.{task_id}", _format_entry(task_id, data, entry)


def _format_page(arguments: models.ExportHistory, rows: Iterable[Row]) -> models.ExportResult:
    lines = [] if arguments.cursor else [f"{_BYTE_ORDER_MARK}{_HEADERS[arguments.rows]}\r\n"]
    byte_count = 0
    for row_count, (cursor, cells) in enumerate(rows):
        line = _format_line(cells) if cells else ""
        byte_count += len(json.dumps(line))
        if row_count >= ROWS_PER_PAGE or (row_count and byte_count > MAX_PAGE_BYTES):
            return {"csv": "".join(lines), "cursor": cursor}
        lines.append(line)
    return {"csv": "".join(lines), "cursor": None}


def _format_line(cells: Sequence[str]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(f"'{cell}" if cell.startswith(_FORMULA_PREFIXES) else cell for cell in cells)
    return buffer.getvalue()


def _list_flags(*records: Mapping[str, object]) -> list[str]:
    return [label for name, label in _FLAG_LABELS.items() if any(record.get(name) for record in records)]


def _format_act(act: Act) -> list[str]:
    # In the act's own zone, so that a later move does not change the past.
    local_time = to_local_datetime(act["at"], act["timeZone"])
    if act["kind"] == "undo":
        label = "undo"
    elif act["undone"]:
        label = "undone"
    else:
        label = "also done" if act["kind"] == "also" else "skipped" if act["skipped"] else "done"
    return [
        local_time.date().isoformat(),
        f"{local_time:%H:%M:%S}",
        act["title"],
        label,
        act["byName"],
        act["enteredByName"],
        act["note"] or "",
        act["period"]["key"] if act["period"] else "",
        ", ".join([] if act["kind"] == "undo" else _list_flags(act)),
        act["timeZone"],
        act["taskId"],
        act["tapId"],
    ]


def _format_entry(task_id: str, task: Mapping[str, Any], entry: HistoryEntry) -> list[str]:
    doses, check = entry["doses"], entry["check"]
    taps: Sequence[Mapping[str, Any]] = doses or ([check] if check else [])
    flags = chain(["outside the schedule"] if "extra" in entry["period"] else [], _list_flags(*taps))
    return [
        entry["date"],
        entry["slot"] or "",
        task["title"],
        task.get("subject") or "",
        entry["state"],
        str(len(doses)),
        "; ".join(f"{dose['date']} {dose['time']}" for dose in doses),
        "; ".join(tap["byName"] for tap in taps),
        "; ".join(tap["note"] for tap in taps if tap["note"]),
        entry["period"]["key"],
        ", ".join(flags),
        doses[0]["timeZone"] if doses else entry["timeZone"],
        task_id,
    ]
