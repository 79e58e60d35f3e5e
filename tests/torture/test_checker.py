"""Mutation tests of the checker: each changes the history of the scripted races, and expects a violation."""

from dataclasses import replace

import pytest

from torture.checker import Rule, verify_history
from torture.history import Write

MUTATIONS = []


def expect_violation(rule, message):
    def register_mutation(mutate):
        MUTATIONS.append(pytest.param(mutate, rule, message, id=mutate.__name__))
        return mutate

    return register_mutation


class HistoryEditor:
    def __init__(self, history):
        commits = sorted(history.commits, key=lambda commit: commit.commit_time_ns)
        requests = sorted(history.requests, key=lambda request: request.id)
        self.history = replace(
            history,
            commits=[replace(commit, writes=list(commit.writes)) for commit in commits],
            requests=requests,
        )

    def find_write(self, path_prefix, **fields):
        """The first write under `path_prefix` that sets `fields`, and its commit."""
        return self._find_write(
            lambda write: write.path.startswith(path_prefix) and fields.items() <= write.fields.items()
        )

    def find_event(self, kind):
        return self._find_write(lambda write: write.fields.get("notice", {}).get("kind") == kind)

    def find_request(self, function, **arguments):
        return next(
            request
            for request in self.history.requests
            if request.function == function and arguments.items() <= request.arguments.items()
        )

    def replace_request(self, request, **changes):
        self.history.requests[self.history.requests.index(request)] = replace(request, **changes)

    def find_commits(self, function, **arguments):
        request_id = self.find_request(function, **arguments).id
        return [commit for commit in self.history.commits if commit.request_id == request_id]

    def _find_write(self, predicate):
        return next(
            (commit, write)
            for commit in self.history.commits
            for write in commit.writes
            if write.fields and predicate(write)
        )


def test_unmodified_history_has_no_violations(scripted_run):
    assert list(map(str, verify_history(HistoryEditor(scripted_run.history).history).violations)) == []


@expect_violation(Rule.VERSIONS, "version 1 became 3")
def skip_version(editor):
    commit, write = editor.find_write("documents/", content="replayed")
    commit.writes.append(Write(write.path, {"version": 3}))


@expect_violation(Rule.SAVES, "applied as None")
def drop_save(editor):
    commit, write = editor.find_write("documents/", content="replayed")
    commit.writes.remove(write)


@expect_violation(Rule.SAVES, "applied twice")
def apply_save_twice(editor):
    commit, write = editor.find_write("documents/", content="replayed")
    editor.history.commits.append(replace(commit, writes=[Write(write.path, {"version": 3})]))


@expect_violation(Rule.MUTUAL_EXCLUSION, "status acquired matches no state")
def return_acquired_to_loser(editor):
    response = editor.find_request("acquireLock", lockId="winner").response
    editor.replace_request(editor.find_request("acquireLock", lockId="loser"), response=response)


@expect_violation(Rule.ONE_CHECK, "already had a check")
def add_second_check_to_period(editor):
    commit, write = editor.find_write("checks/", tapId="winner")
    editor.history.commits.append(replace(commit, writes=[replace(write, path=f"{write.path}_2")]))


@expect_violation(Rule.ONE_CHECK, "its period is")
def change_period_of_check(editor):
    commit, write = editor.find_write("checks/", tapId="winner")
    commit.writes.append(Write(write.path, {"period.end": 0}))


@expect_violation(Rule.TAPS, "matches no stored state")
def drop_tap(editor):
    commit, write = editor.find_write("checks/", tapId="winner")
    commit.writes.remove(write)


@expect_violation(Rule.UNDO, "still recorded after its undo")
def drop_undo(editor):
    for commit in editor.find_commits("undoCheck", tapId="loser"):
        commit.writes.clear()


@expect_violation(Rule.NOTIFICATIONS, "missing task_checked event")
def drop_event(editor):
    commit, write = editor.find_event("task_checked")
    commit.writes.remove(write)


@expect_violation(Rule.NOTIFICATIONS, "unexpected lock_wanted event")
def duplicate_event(editor):
    commit, write = editor.find_event("lock_wanted")
    commit.writes.append(replace(write, path=f"{write.path}2"))


@expect_violation(Rule.NOTIFICATIONS, "task_checked was delivered to")
def drop_notification(editor):
    commit, write = editor.find_write("users/", kind="task_checked")
    commit.writes.remove(write)


@expect_violation(Rule.NOTIFICATIONS, "has no outbox entry")
def duplicate_notification(editor):
    commit, write = editor.find_write("users/", kind="task_checked")
    commit.writes.append(replace(write, path=f"{write.path}2"))


@expect_violation(Rule.NOTIFICATIONS, "got two reminders")
def duplicate_reminder(editor):
    commit, write = editor.find_event("task_due")
    commit.writes.append(replace(write, path=f"{write.path}2"))


@expect_violation(Rule.NOTIFICATIONS, "had no reminder")
def drop_reminder(editor):
    commit, write = editor.find_event("task_due")
    commit.writes.remove(write)


@expect_violation(Rule.ACCESS, "a non-member wrote")
def replace_caller_with_non_member(editor):
    editor.replace_request(editor.find_request("acquireLock", lockId="winner"), uid="non-member")


@expect_violation(Rule.ACCESS, "the removed member kept a lock")
def keep_lock_of_removed_member(editor):
    path = f"documents/{editor.find_request('acquireLock', lockId='removed').arguments['docId']}"
    for commit in editor.find_commits("removeMember"):
        commit.writes[:] = [write for write in commit.writes if write.path != path]


@expect_violation(Rule.RESPONSES, "status not_held matches no state")
def drop_early_release(editor):
    for commit in editor.find_commits("releaseLock", lockId="released"):
        commit.writes.clear()


@expect_violation(Rule.TRASH, "differs from the deleted one")
def restore_other_content(editor):
    (commit,) = editor.find_commits("restoreDocument")
    commit.writes.append(
        Write(f"documents/{editor.find_request('restoreDocument').arguments['docId']}", {"content": "other"})
    )


@expect_violation(Rule.TRASH, "remains after its purge")
def keep_drafts_after_purge(editor):
    for commit in editor.find_commits("purgeDocument"):
        commit.writes[:] = [write for write in commit.writes if not write.path.startswith("documentDrafts/")]


@expect_violation(Rule.DRAFTS, "outdated or foreign text")
def overwrite_draft_with_older_upload(editor):
    commit, write = editor.find_write("documentDrafts/", content="newer")
    request_id = editor.find_request("saveDraft", content="older").id
    writes = [Write(write.path, {"sequence": 1, "content": "older"})]
    editor.history.commits.append(replace(commit, request_id=request_id, writes=writes))


@expect_violation(Rule.HOOKS, "one save and one audit entry")
def duplicate_audit_entry(editor):
    commit, write = editor.find_write("protocols/", text="client")
    commit.writes.append(Write(f"{write.path}/audit/duplicate", {"text": "client"}))


@expect_violation(Rule.MUTUAL_EXCLUSION, "it saved without the lock")
def save_from_job_under_client_lock(editor):
    commit, write = editor.find_write("protocols/", editingLockId="client")
    request_id = editor.find_request("importProtocol").id
    editor.history.commits.append(
        replace(commit, request_id=request_id, writes=[Write(write.path, {"text": "job"})])
    )


@expect_violation(Rule.HOOKS, "is off by 1")
def commit_claim_hook_twice(editor):
    commit, write = editor.find_write("rewards/", claimCount=1)
    commit.writes.append(Write(write.path, {"claimCount": 2}))


@expect_violation(Rule.TAPS, "its recorded time is")
def backdate_reward(editor):
    commit, write = editor.find_write("rewards/", tapId="reward", skipped=False, alsoBy=[])
    tapped_at = editor.find_request("checkTaskReward").arguments["tappedAt"]
    commit.writes.append(Write(write.path, {"checkedAt": tapped_at}))


@expect_violation(Rule.HISTORY, "is listed 0 times")
def omit_check_from_history(editor):
    request = [request for request in editor.history.requests if request.function == "getHistory"][-1]
    entries = [entry for entry in request.response["entries"] if not entry["check"]]
    editor.replace_request(request, response=request.response | {"entries": entries})


@expect_violation(Rule.ENDED_PERIODS, "without naming it")
def close_ended_period_without_key(editor):
    request = editor.find_request("checkTask", tapId="named")
    arguments = {name: value for name, value in request.arguments.items() if name != "periodKey"}
    editor.replace_request(request, arguments=arguments)


@expect_violation(Rule.DELETION, "of another group")
def delete_record_of_other_group(editor):
    _, write = editor.find_write("acts/", tapId="named")
    editor.find_commits("deleteGroup")[0].writes.append(Write(write.path, None))


@expect_violation(Rule.DELETION, "remains")
def keep_draft_of_deleted_account(editor):
    commit, write = editor.find_write("documentDrafts/", content="before the deletion")
    last_commit = editor.history.commits[-1]
    editor.history.commits.append(replace(commit, commit_time_ns=last_commit.commit_time_ns, writes=[write]))


@expect_violation(Rule.RESPONSES, "HTTP 500")
def return_server_error(editor):
    editor.replace_request(editor.find_request("acquireLock", lockId="loser"), http_status=500, response={})


@expect_violation(Rule.COMPLETE_RECORDING, "checks/unrecorded")
def add_unrecorded_document(editor):
    editor.history.final_documents = editor.history.final_documents | {"checks/unrecorded": {"tapId": "tap"}}


@pytest.mark.parametrize(("mutate", "rule", "message"), MUTATIONS)
def test_checker_detects_mutation(scripted_run, mutate, rule, message):
    editor = HistoryEditor(scripted_run.history)
    mutate(editor)
    violations = verify_history(editor.history).violations
    assert any(violation.rule == rule and message in violation.message for violation in violations), list(
        map(str, violations)
    )
