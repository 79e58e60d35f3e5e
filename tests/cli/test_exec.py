"""`dibs exec`, and the errors that all commands share."""

import subprocess
import sys

import psutil
import pytest

from tests.cli.dev_process import wait_for_exit


def test_command_gets_only_the_selected_emulators_and_its_own_clock_and_sets_the_exit_status(
    sample, run_module
):
    script = """
        echo "$GCLOUD_PROJECT ${FIREBASE_AUTH_EMULATOR_HOST%:*} [$PUBSUB_EMULATOR_HOST]"
        "$0" -m dibs.cli clock --advance 2s > /dev/null
        cat "$DIBS_CLOCK_FILE"
        exit 7
    """
    arguments = ["exec", "--only", " Auth", "--", "sh", "-c", script, sys.executable]
    result = run_module("dibs.cli", *arguments, cwd=sample / "public", PUBSUB_EMULATOR_HOST="another suite")
    assert (result.returncode, result.stdout) == (7, "demo-dibs 127.0.0.1 []\n2000\n")
    assert not (sample / ".dibs/clock-offset").exists()


def test_sigterm_terminates_the_command_and_its_children(sample):
    script = "sleep 600 & echo started; wait"
    command = [sys.executable, "-m", "dibs.cli", "exec", "--only", "auth", "--", "sh", "-c", script]
    with subprocess.Popen(command, cwd=sample, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"started\n"
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        assert process.wait(60) == 143
    assert len(descendants) >= 3
    wait_for_exit(descendants)


@pytest.mark.parametrize(
    ("config", "arguments", "message"),
    [
        (None, ["dev"], "No firebase.json in"),
        ("{oops", ["dev"], "firebase.json is not valid JSON"),
        ("[]", ["dev"], "must contain a JSON object"),
        ('{"emulators": {"auth": {"port": 99999}}}', ["dev"], "emulators.auth.port"),
        ("{}", ["dev", "-C", "nowhere"], "nowhere is not a directory"),
        ("{}", ["exec", "--only", "store", "--", "true"], "no emulator 'store'. Available: auth, firestore."),
        ("{}", ["clock", "--advance", "9000000d"], "between the years 1970 and 9000"),
    ],
)
def test_invalid_input_gets_a_message_without_a_traceback(tmp_path, run_module, config, arguments, message):
    if config:
        (tmp_path / "firebase.json").write_text(config)
    result = run_module("dibs.cli", *arguments, cwd=tmp_path)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr
