"""Verifies a recorded history against the documented guarantees. It imports nothing from Dibs.

Replaying the commits in Firestore's order gives every state of every document. Each change must be one
that its request was authorised to make, and each response must match a state that existed during its request.
"""

from torture.checker.access import verify_access
from torture.checker.checks import CheckIndex
from torture.checker.database import Database
from torture.checker.deletion import verify_deletions
from torture.checker.drafts import verify_drafts
from torture.checker.events import verify_events
from torture.checker.findings import Findings, Rule
from torture.checker.histories import verify_histories
from torture.checker.host_claims import verify_host_claims
from torture.checker.host_locks import verify_host_locks
from torture.checker.lock_responses import verify_lock_responses
from torture.checker.locks import verify_lock_changes
from torture.checker.placement import PeriodOracles
from torture.checker.reminders import verify_reminders
from torture.checker.revisions import verify_revisions
from torture.checker.saves import verify_saves
from torture.checker.stock import verify_stock
from torture.checker.tap_responses import TapResponseVerifier
from torture.checker.taps import TapVerifier
from torture.history import History

__all__ = ["Findings", "Rule", "verify_history"]


def verify_history(history: History) -> Findings:
    database, findings = Database(history), Findings()
    for path in database.find_differences(history.final_documents):
        findings.add_violation(Rule.COMPLETE_RECORDING, None, f"{path} differs from the replayed commits")
    verify_access(database, findings)
    ended_locks = verify_lock_changes(database, findings)
    verify_lock_responses(database, findings, ended_locks)
    verify_saves(database, findings, ended_locks)
    verify_revisions(database, findings)
    verify_drafts(database, findings)
    verify_host_locks(database, findings)
    checks, oracles = CheckIndex(database, "checks"), PeriodOracles(database)
    lifecycles = TapVerifier(database, findings, checks, oracles).verify_changes()
    TapResponseVerifier(database, findings, checks, oracles, lifecycles).verify_responses()
    verify_histories(database, findings, checks)
    verify_stock(database, findings)
    verify_reminders(database, findings, checks, oracles)
    verify_host_claims(database, findings)
    verify_deletions(database, findings)
    verify_events(database, findings, checks)
    return findings
