"""The latency of a notification through the whole Emulator Suite, with no added round-trip time."""

import queue
import time

from bench.report import Table, format_duration
from bench.sampling import get_percentile, sample_alternately
from bench.sizes import Sizes
from dibs.testing import Emulators

_TIMEOUT_SECONDS = 60


def measure_inbox_latency(emulators: Emulators, sizes: Sizes) -> Table:
    holder, watcher = emulators.sign_up("Holder"), emulators.sign_up("Watcher")
    group_id = holder.call("createGroup", name="Home", timeZone="UTC", memberName="Holder")["groupId"]
    watcher.call(
        "joinGroup", code=holder.call("createInvite", groupId=group_id)["code"], memberName="Watcher"
    )
    document_id = holder.call("createDocument", groupId=group_id, title="Notes")["docId"]
    arrival_times: queue.SimpleQueue[float] = queue.SimpleQueue()

    def handle_snapshot(_documents: object, changes: list[object], _read_time: object) -> None:
        for _ in changes:
            arrival_times.put(time.perf_counter())

    def measure_release() -> float:
        holder.call("acquireLock", docId=document_id)
        watcher.call("watchLock", docId=document_id)
        start_time = time.perf_counter()
        holder.call("releaseLock", docId=document_id)
        return arrival_times.get(timeout=_TIMEOUT_SECONDS) - start_time

    listener = emulators.firestore.collection(f"users/{watcher.uid}/notifications").on_snapshot(
        handle_snapshot
    )
    try:
        (durations,) = sample_alternately(sizes.latency_rounds, measure_release)
    finally:
        listener.unsubscribe()
    percentiles = (format_duration(get_percentile(durations, percent)) for percent in (50, 95))
    return Table(("Measurement", "Median", "p95"), [("From a release to the watcher's inbox", *percentiles)])
