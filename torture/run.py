"""One run: the scripted races, then the random workload with faults, then the delivery of pending work."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from bench.launcher import Instance, clear_firestore, start_instance
from dibs.testing import Emulators
from torture.background import BackgroundThreads
from torture.client import RetryingClient, set_sign_in_time
from torture.clock import STEP_MS, SharedClock
from torture.context import RunContext
from torture.faults import Fault, FaultInjector
from torture.firestore_proxy import FirestoreProxy
from torture.history import HOUR_MS, History
from torture.http_proxy import HttpProxy
from torture.operation_counter import OperationCounter
from torture.planted_faults import PLANTED_FAULTS
from torture.triggers import SCHEDULED_JOBS, TriggerRunner
from torture.workload.device import Device
from torture.workload.groups import create_group
from torture.workload.operation_mix import run_operations
from torture.workload.scripted_races import ScriptedRaces

_CLOCK_SKEWS_MS = (0, -4_000, 3_000)  # one for each instance
_GROUP_COUNT = 2
_USERS_PER_GROUP = 4
_DEVICES_PER_USER = 2
_PROGRESS_INTERVAL_SECONDS = 10


@dataclass(frozen=True)
class RunResult:
    history: History
    operation_count: int
    fault_counts: Counter[Fault]
    duration_seconds: float


def run_workload(
    emulators: Emulators,
    output_directory: Path,
    *,
    operation_count: int,
    seed: int,
    planted_fault: str | None = None,
    log_progress: Callable[[int, float], None] = lambda _operation_count, _seconds: None,
) -> RunResult:
    """Clears the emulators' Firestore first. With `operation_count` 0, it runs only the scripted races."""
    start_time = time.monotonic()
    clear_firestore(emulators)
    # The scripted races need only one instance.
    skews_ms = _CLOCK_SKEWS_MS if operation_count else _CLOCK_SKEWS_MS[:1]
    history = History(max_skew_ms=max(map(abs, skews_ms)))
    clock = SharedClock.create_file(output_directory / "clock")
    context = RunContext(history, clock, FaultInjector(seed), BackgroundThreads())
    counter = OperationCounter(clock, operation_count)
    fault = PLANTED_FAULTS[planted_fault] if planted_fault else None
    firestore_proxy = FirestoreProxy(emulators.get_host("firestore"), context, fault)
    with (
        firestore_proxy.start_server() as firestore_host,
        _start_instances(firestore_host, clock, skews_ms, output_directory) as instances,
        (http_proxy := HttpProxy(instances, context)).start_server() as base_url,
    ):

        def sign_up() -> RetryingClient:
            user = emulators.sign_up("User")
            # Ahead of the clock, so that the sign-in is still recent for `deleteAccount` some steps later.
            token = set_sign_in_time(user.token, clock.get_time_ms() + 12 * HOUR_MS)
            http_proxy.uids_by_token[token] = user.uid
            return RetryingClient(base_url, user.uid, token)

        triggers = TriggerRunner(emulators, base_url, context)
        firestore_proxy.instances, firestore_proxy.on_commit = instances, triggers.handle_commit
        ScriptedRaces(sign_up, firestore_proxy, triggers, context).run_races(
            fault.race_names if fault else None
        )
        if operation_count:
            devices = _create_devices(sign_up, seed, counter)
            jobs = (partial(triggers.run_scheduled_job, name) for name in SCHEDULED_JOBS)
            context.faults.is_enabled = True
            _run_concurrently(
                [
                    *(partial(run_operations, device) for device in devices),
                    *(partial(counter.run_on_each_step, job) for job in jobs),
                ],
                counter,
                lambda: log_progress(counter.started_count, time.monotonic() - start_time),
            )
            context.faults.is_enabled = False
        _finish_pending_work(triggers, context)
        history.final_documents = firestore_proxy.read_all_documents(emulators.project)
    return RunResult(
        history, counter.started_count, context.faults.fault_counts, time.monotonic() - start_time
    )


@contextmanager
def _start_instances(
    firestore_host: str, clock: SharedClock, skews_ms: Sequence[int], output_directory: Path
) -> Iterator[list[Instance]]:
    with ExitStack() as stack:
        instances = []
        for index, skew_ms in enumerate(skews_ms):
            log_path = output_directory / f"instance-{index}.log"
            log_path.unlink(missing_ok=True)
            instance = start_instance(
                "torture/server.py",
                "handle_request",
                firestore_host=firestore_host,
                log_path=log_path,
                variables={"TORTURE_CLOCK_FILE": str(clock.path), "TORTURE_SKEW_MS": str(skew_ms)},
            )
            instances.append(stack.enter_context(instance))
        for started_instance in instances:
            started_instance.wait_until_listening()
        yield instances


def _create_devices(
    sign_up: Callable[[], RetryingClient], seed: int, counter: OperationCounter
) -> list[Device]:
    groups = [create_group([sign_up() for _ in range(_USERS_PER_GROUP)]) for _ in range(_GROUP_COUNT)]
    # The checker can predict every period only in a group whose zone never changes.
    groups[0].changes_time_zone = True
    for group in groups:
        group.create_shared_resources()
    memberships = [(user, group) for group in groups for user in group.users] * _DEVICES_PER_USER
    return [
        Device(
            name=f"d{index}",
            user=user,
            group=group,
            random=Random(f"d{index} {seed}"),
            counter=counter,
            sign_up=sign_up,
        )
        for index, (user, group) in enumerate(memberships)
    ]


def _run_concurrently(
    callbacks: Sequence[Callable[[], None]], counter: OperationCounter, log_progress: Callable[[], None]
) -> None:
    with ThreadPoolExecutor(len(callbacks)) as executor:
        pending_futures = {executor.submit(callback) for callback in callbacks}
        try:
            while pending_futures:
                done_futures, pending_futures = wait(
                    pending_futures, _PROGRESS_INTERVAL_SECONDS, FIRST_EXCEPTION
                )
                for future in done_futures:
                    future.result()
                log_progress()
        finally:
            counter.stop_operations()


def _finish_pending_work(triggers: TriggerRunner, context: RunContext) -> None:
    """Runs each scheduled job once more, after every lock has expired and every event is overdue."""
    context.background.wait_until_idle()
    context.clock.advance_time(2 * HOUR_MS)  # past the final pass of each deletion
    for name in SCHEDULED_JOBS:
        context.background.wait_until_idle()
        context.clock.advance_time(4 * STEP_MS)
        triggers.run_scheduled_job(name)
    context.background.wait_until_idle()
