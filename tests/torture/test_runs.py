"""The real functions pass a short run, and the checker detects each planted fault."""

import subprocess
import sys

import pytest

from bench.launcher import ROOT_DIRECTORY
from torture.checker import Rule, verify_history
from torture.faults import Fault
from torture.planted_faults import PLANTED_FAULTS
from torture.report import format_report

EXPECTED_RULES = {
    "no-precondition": {Rule.MUTUAL_EXCLUSION},
    "unconditional-cleanup": {Rule.CLEANUP},
    "no-idempotency-records": {Rule.IDEMPOTENCY, Rule.UNDO},
    "no-revision": {Rule.REVISIONS},
    "no-refund": {Rule.STOCK},
    "retroactive-edit": {Rule.ENDED_PERIODS},
    "incomplete-deletion": {Rule.DELETION},
}


@pytest.fixture(scope="module")
def short_run(run_torture):
    return run_torture(operation_count=1_000)


def test_short_run_has_no_violations(short_run):
    findings = verify_history(short_run.history)
    report = format_report(short_run, findings)
    assert not findings.violations, report
    assert report.splitlines()[-1].startswith("1,000 operations")


def test_short_run_covers_the_main_cases_and_faults(short_run):
    expected_cases = {
        "saves applied",
        "checks created",
        "taps undone",
        "taps promoted by an undo",
        "locks cleared by cleanup",
        "expired locks renewed",
        "tickets that replaced a read",
        "reminders required",
        "events: lock_free",
    }
    assert expected_cases - set(+verify_history(short_run.history).case_counts) == set()
    expected_faults = {
        Fault.RESPONSE_DROPPED,
        Fault.REQUEST_REPLAYED,
        Fault.COMMIT_DELAYED,
        Fault.READ_DELAYED,
    }
    assert expected_faults - set(+short_run.fault_counts) == set()


@pytest.mark.parametrize("planted_fault", PLANTED_FAULTS)
def test_checker_detects_planted_fault(run_torture, planted_fault):
    """The scripted races trigger each fault deterministically, so no random operations are needed."""
    history = run_torture(operation_count=0, planted_fault=planted_fault).history
    violated_rules = {violation.rule for violation in verify_history(history).violations}
    assert violated_rules >= EXPECTED_RULES[planted_fault]
    assert Rule.COMPLETE_RECORDING not in violated_rules


def test_checker_imports_no_product_module():
    program = "import sys, torture.checker; print([name for name in sys.modules if name.startswith('dibs')])"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT_DIRECTORY, text=True)
    assert output.strip() == "[]"
