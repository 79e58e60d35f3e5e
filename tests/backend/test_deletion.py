"""Deleting a group or an account removes everything stored for it, and nothing else."""

import dataclasses
import tracemalloc
from collections import Counter

import pytest
from firebase_admin.exceptions import PermissionDeniedError
from google.api_core.exceptions import PermissionDenied
from google.cloud.firestore_v1 import FieldFilter

import dibs
from dibs.core.clock import MINUTE_MS
from dibs.firestore.paths import Namespace
from dibs.groups import purge
from dibs.groups.deletion import ACCOUNT_FINAL_PASS_DELAY_MS, GROUP_FINAL_PASS_DELAY_MS, MAX_SIGN_IN_AGE_MS
from dibs.groups.records import DELETIONS, GROUPS, MEMBERSHIPS
from dibs.locks.tickets import SECRETS
from dibs.runtime.deletion import flatten_owned_records
from dibs.runtime.idempotency import IDEMPOTENCY_RECORDS
from dibs.runtime.quotas import USAGE
from dibs.testing import race
from tests.support.calls import acquire_lock, assert_rejected, check_task, save_document
from tests.support.family import Family
from tests.support.format_1 import load_format_1_sample
from tests.support.in_process_backend import InProcessBackend, InProcessUser, create_app_backend

# Part of every name, title and text of the group under test.
MARKER = "MARKER"


class InterruptionError(Exception):
    pass


def populate_group(backend, members, text):
    """Returns the ID of a new group that has a record in every collection that a group can have one in."""
    owner, member, former_member = members
    group_id = owner.call("createGroup", name=text, timeZone="Asia/Seoul", memberName=f"{text} 1")["groupId"]
    code = owner.call("createInvite", groupId=group_id)["code"]
    for user in (member, former_member):
        user.call("joinGroup", code=code, memberName=text)
        user.call("registerDevice", fid=f"device-{user.uid}")
        user.call("updateNotificationSettings", quietHours={"from": "11:00", "to": "13:00"})
    doc_ids = [user.call("createDocument", groupId=group_id, title=text)["docId"] for user in members]
    for doc_id in doc_ids:
        save_document(owner, doc_id, acquire_lock(owner, doc_id), content=text)
        member.call(
            "saveDraft", docId=doc_id, draftId="a", sequence=1, title=text, content=text, baseVersion=2
        )
    acquire_lock(member, doc_ids[0])
    owner.call("deleteDocument", docId=doc_ids[1])
    task_ids = [
        user.call("createTask", groupId=group_id, title=text, schedule={"repeat": "daily"})["taskId"]
        for user in members
    ]
    backend.now += MINUTE_MS
    for task_id in task_ids:
        check_task(owner, task_id, note=text)
        owner.call("updateTask", taskId=task_id, schedule={"repeat": "weekly"})
    owner.call("deleteTask", taskId=task_ids[1])
    backend.deliver_events()
    owner.call("removeMember", groupId=group_id, uid=former_member.uid)
    backend.deliver_events()
    owner.call("setRole", groupId=group_id, uid=member.uid, role="owner")
    return group_id


def find_paths(backend, *texts):
    """The paths of the documents, in the whole database, whose path or fields contain any of `texts`."""
    return sorted(
        path
        for path, fields in backend.read_database().items()
        if any(text in f"{path} {fields}" for text in texts)
    )


def run_final_pass(backend, delay_ms=GROUP_FINAL_PASS_DELAY_MS):
    backend.now += delay_ms
    backend.run_job("finishDeletions")


@pytest.fixture
def members(backend):
    return [backend.sign_up(name) for name in ("Owner", "Member", "Former member")]


@pytest.fixture
def group_id(backend, members):
    return populate_group(backend, members, MARKER)


def list_declared_collections(attribute):
    declarations = [
        records for feature in create_app_backend().features for records in getattr(feature, attribute)
    ]
    return {records.collection for records in flatten_owned_records(declarations)}


def test_every_collection_of_the_app_is_deleted_with_a_group_or_an_account():
    collections = {
        collection for feature in create_app_backend().features for collection in feature.collections
    }
    declared = list_declared_collections("group_records") | list_declared_collections("account_records")
    deleted_by_groups_feature = {GROUPS, MEMBERSHIPS, DELETIONS, IDEMPOTENCY_RECORDS, USAGE}
    assert collections - declared - deleted_by_groups_feature == {SECRETS}


def test_a_deleted_group_leaves_no_record_and_changes_no_other_group(dibs_emulators):
    prefix = "dibs_"
    backend = InProcessBackend(namespace=Namespace(prefix))
    members = [backend.sign_up(name) for name in ("Owner", "Member", "Former member")]
    other_group_id = populate_group(backend, members, "Other")
    backend.deliver_events()
    paths_before = backend.read_database().keys()
    group_id = populate_group(backend, members, MARKER)
    populated_collections = {path.split("/")[-2] for path in backend.read_database().keys() - paths_before}
    assert {prefix + collection.name for collection in list_declared_collections("group_records")} <= (
        populated_collections
    )
    other_group_paths = find_paths(backend, other_group_id)
    host_path = f"projects/one/{prefix}notifications/first"
    backend.write_document(host_path, groupId=group_id)

    members[0].call("deleteGroup", groupId=group_id)
    assert find_paths(backend, MARKER) == []

    run_final_pass(backend)
    assert find_paths(backend, group_id) == [host_path]
    assert find_paths(backend, other_group_id) == other_group_paths
    remaining = {path: fields for path, fields in backend.read_database().items() if path not in paths_before}
    # Only the records that recognise a repeated deleteDocument and deleteGroup remain, and they are empty.
    assert [fields.get("result") for path, fields in remaining.items() if path != host_path] == [{}, {}]


def test_only_an_owner_deletes_a_group_and_only_they_can_repeat_the_request(backend, family):
    with assert_rejected("forbidden"):
        family.mum.call("deleteGroup", groupId=family.id)
    backend.store.drop_next_commit_response()
    family.dad.call("deleteGroup", groupId=family.id)
    run_final_pass(backend)
    family.dad.call("deleteGroup", groupId=family.id)
    with assert_rejected("forbidden"):
        family.mum.call("deleteGroup", groupId=family.id)
    assert find_paths(backend, family.id) == []


def test_the_last_members_leaving_deletes_the_group(backend, members, group_id):
    owner, member, _ = members
    for user in (member, owner, owner):
        user.call("removeMember", groupId=group_id, uid=user.uid)
    run_final_pass(backend)
    assert find_paths(backend, MARKER, group_id) == []


def test_leaving_with_keep_group_is_rejected_if_the_other_members_leave_first(backend, family):
    family.dad.call("setRole", groupId=family.id, uid=family.mum.uid, role="owner")
    family.kid.call("removeMember", groupId=family.id, uid=family.kid.uid, keepGroup=True)
    backend.store.run_before_next_commit(
        lambda: family.mum.call("removeMember", groupId=family.id, uid=family.mum.uid)
    )
    with assert_rejected("invalid", "uid: is the last member"):
        family.dad.call("removeMember", groupId=family.id, uid=family.dad.uid, keepGroup=True)
    assert backend.read_document(f"groups/{family.id}")["memberUids"] == [family.dad.uid]


def test_nobody_can_read_or_change_a_group_after_the_first_commit(dibs_emulators, http_family, monkeypatch):
    doc_id, task_id = http_family.create_document(), http_family.create_task()
    backend = InProcessBackend(project=dibs_emulators.project)
    monkeypatch.setattr(purge, "_STEPS_PER_REQUEST", 0)
    InProcessUser(backend, http_family.dad.uid, "Dad").call("deleteGroup", groupId=http_family.id)

    assert backend.read_document(f"documents/{doc_id}")["content"] == "first"
    for user in (http_family.dad, http_family.mum):
        for path in (f"groups/{http_family.id}", f"documents/{doc_id}", f"tasks/{task_id}"):
            with pytest.raises(PermissionDenied):
                user.firestore.document(path).get()
        with pytest.raises(PermissionDenied):
            user.firestore.collection("tasks").where(
                filter=FieldFilter("groupId", "==", http_family.id)
            ).get()
        for name, arguments in [
            ("acquireLock", {"docId": doc_id}),
            ("listRevisions", {"docId": doc_id}),
            ("checkTask", {"taskId": task_id, "tapId": "late"}),
            ("previewInvite", {"code": http_family.code}),
        ]:
            with assert_rejected("forbidden"):
                user.call(name, **arguments)


def test_a_deletion_that_is_interrupted_after_every_second_commit_finishes(backend, members, group_id):
    def raise_interruption():
        raise InterruptionError

    def run_interrupted(action):
        backend.store.clear_commit_actions()
        for commit_action in (lambda: None, lambda: None, raise_interruption):
            backend.store.run_before_next_commit(commit_action)
        try:
            action()
        except InterruptionError:
            return True
        return False

    assert run_interrupted(lambda: members[0].call("deleteGroup", groupId=group_id))
    interruption_count = 0
    while run_interrupted(lambda: run_final_pass(backend)):
        interruption_count += 1
        assert interruption_count < 100
    assert interruption_count > 10
    assert find_paths(backend, MARKER, group_id) == []
    assert backend.read_collection("eras") == {}


@pytest.mark.parametrize("operation", ["checkTask", "saveDocument", "createTask", "saveDraft", "joinGroup"])
def test_a_write_that_races_the_deletion_is_rejected(backend, family, operation):
    doc_id, task_id = family.create_document(), family.create_task()
    acquire_lock(family.dad, family.create_document())  # creates the key that encrypts tickets
    lock = acquire_lock(family.mum, doc_id)
    draft = {"draftId": "a", "sequence": 1, "title": MARKER, "content": MARKER, "baseVersion": 1}
    calls = {
        "checkTask": lambda: check_task(family.mum, task_id, note=MARKER),
        "saveDocument": lambda: save_document(family.mum, doc_id, lock, MARKER, ticket=lock["ticket"]),
        "createTask": lambda: family.create_task(title=MARKER),
        "saveDraft": lambda: family.mum.call("saveDraft", docId=doc_id, **draft),
        "joinGroup": lambda: family.add_member(MARKER),
    }
    backend.store.run_before_next_commit(lambda: family.dad.call("deleteGroup", groupId=family.id))
    with assert_rejected("forbidden"):
        calls[operation]()
    assert find_paths(backend, MARKER) == []


def test_a_member_who_joins_during_the_deletion_loses_access_too(backend, family):
    backend.store.run_before_next_commit(lambda: family.add_member(MARKER))
    family.dad.call("deleteGroup", groupId=family.id)
    assert find_paths(backend, MARKER) == []


def test_a_record_that_a_job_writes_after_the_first_pass_is_deleted_by_the_final_pass(backend, family):
    family.dad.call("deleteGroup", groupId=family.id)
    backend.run_job("finishDeletions")
    backend.write_document("pushes/late", uid=family.mum.uid, notice={"groupId": family.id, "title": MARKER})
    run_final_pass(backend)
    assert find_paths(backend, MARKER, family.id) == []


def test_a_large_group_is_deleted_in_pages_and_constant_memory(backend, monkeypatch):
    monkeypatch.setattr(purge, "_STEPS_PER_REQUEST", 1)

    def measure_peak_bytes(act_count):
        family = Family(backend.sign_up)
        acts = {f"acts/{family.id}_{index}": {"groupId": family.id} for index in range(act_count)}
        backend.write_documents(acts)
        family.dad.call("deleteGroup", groupId=family.id)
        assert len(backend.read_collection("acts")) == act_count - 100
        # The plain store, because the instrumented one keeps everything that it reads.
        runtime = create_app_backend(lambda: backend.admin_store)
        tracemalloc.start()
        purge.finish_deletions(runtime)
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert backend.read_collection("acts") == {}
        return peak_bytes

    small_peak_bytes = measure_peak_bytes(200)
    assert measure_peak_bytes(1_000) < 1.5 * small_peak_bytes


def test_a_format_1_group_is_deleted_completely(backend):
    ids = load_format_1_sample(backend)
    InProcessUser(backend, "dad", "dad").call("deleteGroup", groupId=ids["group"])
    run_final_pass(backend)
    assert find_paths(backend, *ids.values(), "우리 집", "아빠") == []


def test_a_group_that_was_abandoned_under_format_1_stays_until_an_operator_deletes_it(backend):
    ids = load_format_1_sample(backend)
    backend.write_document(f"groups/{ids['group']}", members={}, memberUids=[], invites={})
    backend.write_documents({f"memberships/{uid}": {"groups": {}} for uid in ("dad", "mum", "kid")})
    run_final_pass(backend)
    assert backend.read_document(f"documents/{ids['doc']}")
    with assert_rejected("forbidden"):
        backend.sign_up("New").call("joinGroup", code=ids["code"], memberName="New")

    backend.write_document(f"pendingDeletions/group_{ids['group']}", dueAt=0)
    run_final_pass(backend)
    assert find_paths(backend, "우리 집", "아빠", "강아지 밥", "둘째 판") == []


def test_a_deleted_account_leaves_only_its_entries_in_the_history_of_shared_groups(
    backend, members, group_id
):
    owner, member, _ = members
    own_group_id = member.call("createGroup", name="Private", timeZone="UTC", memberName="Me")["groupId"]
    member.call("createDocument", groupId=own_group_id, title="Private")
    similar_user = InProcessUser(backend, f"{member.uid}_b", "Similar uid")
    similar_user.call("createGroup", name="Similar", timeZone="UTC", memberName="Similar")
    similar_paths = find_paths(backend, similar_user.uid)

    backend.store.drop_next_commit_response()
    member.call("deleteAccount")
    member.call("deleteAccount")
    assert backend.read_document(f"groups/{group_id}")["memberUids"] == [owner.uid]
    assert {document["editingBy"] for document in backend.read_collection("documents").values()} == {None}

    # The ID token stays valid for an hour.
    with assert_rejected("forbidden"):
        member.call("createGroup", name="Late", timeZone="UTC", memberName="Me")
    backend.run_job("finishDeletions")
    member.call("registerDevice", fid="late")
    backend.deliver_events()
    run_final_pass(backend, ACCOUNT_FINAL_PASS_DELAY_MS)

    assert find_paths(backend, "Private", own_group_id) == []
    assert find_paths(backend, similar_user.uid) == similar_paths
    remaining_paths = set(find_paths(backend, member.uid)) - set(similar_paths)
    assert all(backend.read_document(path)["groupId"] == group_id for path in remaining_paths)
    assert {path.split("/")[0] for path in remaining_paths} <= {
        "documents",
        "documentRevisions",
        "deletedDocuments",
    }


def test_the_only_owner_of_a_shared_group_cannot_delete_their_account(backend, family):
    family.dad.call("createGroup", name="Private", timeZone="UTC", memberName="Me")
    database = backend.read_database()
    with assert_rejected("invalid", 'account: is the only owner of the group "우리 집"'):
        family.dad.call("deleteAccount")
    assert backend.read_database() == database


def test_two_owners_who_delete_their_accounts_at_once_leave_one_owner(backend, family):
    family.dad.call("setRole", groupId=family.id, uid=family.mum.uid, role="owner")

    def delete_account(user):
        try:
            return user.call("deleteAccount") and "deleted"
        except dibs.DibsError as error:
            return error.reason

    results = race(lambda: delete_account(family.dad), lambda: delete_account(family.mum))
    assert sorted(results) == ["deleted", "invalid"]
    roles = Counter(
        member["role"] for member in backend.read_document(f"groups/{family.id}")["members"].values()
    )
    assert roles == {"owner": 1, "member": 1}


def test_deleting_an_account_needs_a_recent_sign_in(backend, family):
    with assert_rejected("recent_sign_in_required"):
        dataclasses.replace(family.kid, signed_in_at=backend.now - MAX_SIGN_IN_AGE_MS - 1000).call(
            "deleteAccount"
        )
    assert family.kid.uid in backend.read_document(f"groups/{family.id}")["members"]
    dataclasses.replace(family.kid, signed_in_at=backend.now - MAX_SIGN_IN_AGE_MS).call("deleteAccount")


def test_an_accounts_records_are_deleted_even_if_its_auth_user_cannot_be(backend, family, monkeypatch):
    def deny_deletion(*_arguments):
        raise PermissionDeniedError("The service account lacks the role.")

    monkeypatch.setattr("firebase_admin.auth.Client.delete_user", deny_deletion)
    family.kid.call("registerDevice", fid="phone")
    with pytest.raises(PermissionDeniedError):
        family.kid.call("deleteAccount")
    assert backend.read_collection("notificationSettings") == {}
    assert backend.read_document(f"pendingDeletions/account_{family.kid.uid}")["authUser"] is not None


def test_deleting_an_account_deletes_its_auth_user(dibs_emulators, dibs_user):
    user = dibs_user("Leaver")

    def sign_in():
        path = "/identitytoolkit.googleapis.com/v1/accounts:signInWithPassword?key=demo"
        credentials = {"email": user.email, "password": user.password}
        return dibs_emulators.send_request("POST", "auth", path, json=credentials)

    assert sign_in().ok
    user.call("deleteAccount")
    assert sign_in().json()["error"]["message"] == "EMAIL_NOT_FOUND"
