"""One temporary suite of the sample project, tested through dibs.testing."""

import time
from datetime import UTC, datetime, timedelta

import psutil
import pytest
from google.api_core.exceptions import PermissionDenied

from dibs.cli.schedules import Scheduler
from dibs.emulator.errors import ToolingError
from dibs.emulator.ports import reserve_port
from dibs.emulator.project import Project
from dibs.emulator.rules import RulesLoader
from dibs.testing import CallError, call_function, race, start_emulators, wait_until
from tests.cli.dev_process import wait_for_exit

ADOPTER_TESTS = """
from datetime import UTC, datetime, timedelta

def get_year(user):
    return datetime.fromtimestamp(user.call("get_caller")["time_ms"] / 1000, UTC).year

def test_clock_moves(dibs_user, dibs_clock, dibs_emulators):
    user = dibs_user("엄마")
    dibs_clock.set_time(datetime(2001, 12, 31, tzinfo=UTC))
    assert get_year(user) == 2001
    dibs_clock.advance_time(timedelta(days=1))
    assert get_year(user) == 2002
    print("emulators:", *sorted(dibs_emulators.hosts))

def test_clock_is_restored(dibs_user):
    assert get_year(dibs_user("Ada")) > 2002
"""


@pytest.fixture(scope="module")
def root(copy_sample):
    root = copy_sample()
    (root / "test_app.py").write_text(ADOPTER_TESTS)
    return root


@pytest.fixture(scope="module")
def emulators(root):
    with start_emulators(root) as emulators:
        yield emulators


@pytest.fixture(scope="module")
def user(emulators):
    return emulators.sign_up("아빠")


def list_runs(emulators):
    return [snapshot.to_dict() for snapshot in emulators.firestore.collection("runs").get()]


def test_concurrent_calls_to_a_cold_function_share_one_process(user):
    assert len(set(race(*[lambda: user.call("wait_at_barrier")] * 64))) == 1


def test_worker_listens_on_a_reserved_port(user):
    # The unpatched CLI searches upwards from a random port between 8081 and 9081.
    assert user.call("get_caller")["port"] > 10_000


def test_cold_scheduled_function_runs_exactly_once(emulators):
    emulators.run_schedule("record_run")
    assert len(list_runs(emulators)) == 1


def test_scheduled_function_reads_the_moved_clock(emulators):
    past_time = datetime(2001, 1, 1, tzinfo=UTC)
    emulators.clock.set_time(past_time)
    emulators.run_schedule("record_run")
    emulators.clock.reset_time()
    earliest_run = min(list_runs(emulators), key=lambda run: run["time_ms"])
    assert earliest_run["schedule_time"].date() == past_time.date()
    assert datetime.fromtimestamp(earliest_run["time_ms"] / 1000, UTC).date() == past_time.date()


def test_failed_scheduled_function_raises(emulators):
    with pytest.raises(ToolingError, match="raise_error failed with HTTP 500"):
        emulators.run_schedule("raise_error")


def test_scheduler_runs_a_due_function_once_however_far_the_time_jumps(emulators):
    due_time = datetime(2029, 1, 1, tzinfo=UTC)
    scheduler = Scheduler(emulators, due_time - timedelta(minutes=1))
    initial_count, run_counts = len(list_runs(emulators)), []
    for seconds in (-1, 0, 1, 800 * 86_400, -1, 0):
        for thread in scheduler.start_due_functions(due_time + timedelta(seconds=seconds)):
            thread.join()
        run_counts.append(len(list_runs(emulators)) - initial_count)
    assert run_counts == [0, 1, 1, 2, 2, 3]


def test_call_error_has_the_status_and_reason(user):
    with pytest.raises(CallError) as raised:
        user.call("reject_call")
    error = raised.value
    assert (error.status, error.http_status, error.message) == ("PERMISSION_DENIED", 403, "No.")
    assert (error.reason, error.details) == ("forbidden", {"reason": "forbidden"})


def test_unknown_function_error_lists_the_available_functions(user):
    with pytest.raises(ToolingError, match=r"no function 'getCaller'.*get_caller"):
        user.call("getCaller")


def test_function_that_fails_to_load_returns_an_error(user):
    with pytest.raises(CallError, match="could not be loaded"):
        user.call("fail_to_load")


def test_security_rules_apply_to_a_user_client(emulators, user):
    path = f"diaries/{user.uid}"
    emulators.firestore.document(path).set({"text": "mine"})
    assert user.firestore.document(path).get().to_dict() == {"text": "mine"}
    with pytest.raises(PermissionDenied):
        emulators.sign_up("Bo").firestore.document(path).get()


def test_named_database_has_its_own_data_and_rules(emulators, user):
    for path in (f"diaries/{user.uid}", "letters/first"):
        emulators.create_firestore_client("archive").document(path).set({"text": "archived"})
    assert not emulators.firestore.document("letters/first").get().exists
    archive = user.create_firestore_client("archive")
    assert archive.document("letters/first").get().to_dict() == {"text": "archived"}
    with pytest.raises(PermissionDenied):
        archive.document(f"diaries/{user.uid}").get()


def test_changed_rules_of_a_named_database_are_loaded_or_reported(emulators, root, user):
    loader, path = RulesLoader(Project.find(root), emulators), root / "archive.rules"
    original_text = path.read_text()
    path.write_text(original_text.replace("/letters/", "/cards/"))
    loader.load_changed_rules()
    assert not user.create_firestore_client("archive").document("cards/first").get().exists
    path.write_text(original_text.replace("allow", "permit"))
    with pytest.raises(ToolingError, match=r"archive\.rules was not loaded"):
        loader.load_changed_rules()
    path.write_text(original_text)
    loader.load_changed_rules()


def test_hosting_rewrite_reaches_a_function_in_another_region(emulators, user):
    url = f"http://{emulators.hosts['hosting']}/api/get_caller"
    assert call_function(url, {}, token=user.token)["name"] == "아빠"


def test_concurrent_suites_each_serve_their_own_ports(emulators, root):
    with start_emulators(root, only=["auth", "hosting"]) as second_emulators:
        for suite in (emulators, second_emulators):
            config = suite.send_request("GET", "hosting", "/emulators.json").json()
            assert config["projectId"] == "demo-dibs"
            assert f"127.0.0.1:{config['authPort']}" == suite.hosts["auth"]
            policy = suite.send_request("GET", "hosting", "/").headers["Content-Security-Policy"]
            assert f"http://{suite.hosts['auth']} " in policy


def test_plugin_attaches_to_the_suite_in_the_environment(emulators, root, run_module):
    result = run_module("pytest", "-s", cwd=root, **emulators.environment)
    assert result.returncode == 0, result.stdout
    assert "emulators: auth firestore functions hosting pubsub\n" in result.stdout


def test_plugin_starts_a_suite_without_hosting_if_the_environment_has_none(root, run_module):
    result = run_module("pytest", "-s", cwd=root)
    assert result.returncode == 0, result.stdout
    assert "emulators: auth firestore functions pubsub\n" in result.stdout


def test_plugin_fails_instead_of_skipping_if_the_suite_is_unreachable(root, run_module):
    result = run_module("pytest", cwd=root, DIBS_FUNCTIONS_HOST=f"127.0.0.1:{reserve_port()}")
    assert result.returncode == 1
    assert "2 errors" in result.stdout


def test_writes_to_bytecode_and_venv_do_not_reload(root, user):
    pid = user.call("get_caller")["pid"]
    (root / "functions/__pycache__").mkdir(exist_ok=True)
    for content in "ab":  # The watcher reacts to a modification, which is a file's second write.
        for name in ("__pycache__/other.pyc", "venv/installed.py"):
            (root / "functions" / name).write_text(content)
        time.sleep(0.5)
    with pytest.raises(TimeoutError):
        wait_until(lambda: user.call("get_caller")["pid"] != pid, timeout_seconds=4, interval_seconds=0.5)


def test_source_change_reloads_and_terminates_the_old_worker(root, user):
    old_worker = psutil.Process(user.call("get_caller")["pid"])
    old_processes = [old_worker, old_worker.parent()]
    main_path = root / "functions/main.py"
    main_path.write_text(main_path.read_text().replace('"initial"', '"modified"'))
    wait_for_exit(old_processes)
    assert wait_until(lambda: user.call("get_caller")["source_version"] == "modified", 60)
