"""The rules that `dibs sync` writes, on the Firestore emulator, through clients' own tokens."""

import dataclasses
import re
import uuid
from datetime import UTC, datetime, timedelta
from importlib import resources
from pathlib import Path

import pytest
from google.api_core.exceptions import PermissionDenied
from google.cloud.firestore_v1 import SERVER_TIMESTAMP, FieldFilter

import dibs
from dibs.emulator.config_files import TextFile
from dibs.locks.config import LOCK_TTL_MS
from dibs.locks.fields import LOCK_FIELDS
from dibs.sync.derivation import derive_plan
from dibs.sync.rules_merge import read_rules_file, write_block
from dibs.testing import Emulators, wait_until
from tests.cli.sync_project import create_locks, render_rules
from tests.support.calls import acquire_lock, check_task
from tests.support.family import Family
from tools.generate import derive_app_plan

# Listed here, not derived, so that a `read_rule` that is added by mistake fails a test.
GROUP_COLLECTIONS = [
    *("documents", "documentSummaries", "deletedDocuments"),
    *("tasks", "deletedTasks", "checks", "acts"),
]
OTHER_READABLE_COLLECTIONS = ["groups", "notifications", "notificationSettings"]
NOTES_RULE = """match /notes/{id} {
  allow create: if createsUnlocked();
  allow update: if savesUnderLock();
  allow delete: if isUnlocked();
}"""


def assert_denied(function, *arguments):
    with pytest.raises(PermissionDenied):
        function(*arguments)


def query_group(user, collection_id, group_id):
    collection = user.firestore.collection(collection_id)
    return collection.where(filter=FieldFilter("groupId", "==", group_id)).get()


@pytest.fixture(scope="module")
def populated_family(dibs_user):
    family = Family(dibs_user)
    acquire_lock(family.mum, family.create_document())
    check_task(family.mum, family.create_task())
    family.dad.call("deleteTask", taskId=family.create_task())
    family.dad.call("deleteDocument", docId=family.create_document())
    family.dad.call("updateNotificationSettings", language="ko")
    return family


@pytest.fixture(scope="module")
def non_member(dibs_user):
    return Family(dibs_user).dad


@pytest.mark.parametrize("collection_id", GROUP_COLLECTIONS)
def test_members_read_their_groups_data_and_nobody_writes(populated_family, non_member, collection_id):
    family = populated_family
    reference = query_group(family.mum, collection_id, family.id)[0].reference
    assert_denied(query_group, non_member, collection_id, family.id)
    assert_denied(non_member.firestore.document(reference.path).get)
    assert_denied(family.dad.firestore.collection(collection_id).get)
    assert_denied(reference.update, {"content": "direct"})
    assert_denied(reference.delete)
    assert_denied(family.dad.firestore.collection(collection_id).add, {"groupId": family.id})


def test_removed_member_cannot_read(http_family):
    member = http_family.kid
    paths = [f"groups/{http_family.id}", f"documents/{http_family.create_document()}"]
    assert all(member.firestore.document(path).get().exists for path in paths)
    http_family.dad.call("removeMember", groupId=http_family.id, uid=member.uid)
    for path in paths:
        assert_denied(member.firestore.document(path).get)


def test_only_the_owner_reads_an_inbox_and_its_settings(populated_family):
    owner = populated_family.dad
    for snapshot in (
        wait_until(owner.firestore.collection(f"users/{owner.uid}/notifications").get)[0],
        owner.firestore.document(f"notificationSettings/{owner.uid}").get(),
    ):
        assert_denied(populated_family.mum.firestore.document(snapshot.reference.path).get)
        assert_denied(snapshot.reference.update, {"read": True})


def test_every_other_collection_is_closed(populated_family, dibs_emulators):
    user = populated_family.dad
    paths = [
        re.sub(r"\{\w+\}", uuid.uuid4().hex, collection["document_path"])
        for collection in derive_app_plan()["collections"]
        if collection["collection_id"] not in GROUP_COLLECTIONS + OTHER_READABLE_COLLECTIONS
    ]
    assert len(paths) >= 9
    for path in paths:
        if not path.startswith("announcements/"):  # creating one would trigger its delivery
            dibs_emulators.firestore.document(path).set({"groupId": populated_family.id, "uid": user.uid})
        assert_denied(user.firestore.document(path).get)
        assert_denied(user.firestore.document(path).set, {"groups": {}})
        dibs_emulators.firestore.document(path).delete()


@pytest.fixture(scope="module")
def adopter(dibs_emulators):
    """Another project on the same emulator, with its own locked collection and a collection prefix."""
    settings = dibs.Settings(collection_prefix="dibs_")
    plan = derive_plan(dibs.functions(create_locks(), dibs.Checks(), settings=settings))
    file = TextFile(Path("firestore.rules"), render_rules(NOTES_RULE), "")
    write_block(read_rules_file(file, plan), plan, omitted_paths=())
    project = Emulators("demo-adopter", dibs_emulators.hosts)
    path = f"/emulator/v1/projects/{project.project}:securityRules"
    body = {"rules": {"files": [{"content": file.text}]}}
    project.send_request("PUT", "firestore", path, json=body).raise_for_status()
    return project


@pytest.fixture
def adopter_users(adopter, dibs_user):
    return [dataclasses.replace(dibs_user(name), suite=adopter) for name in ("Ann", "Bob")]


def test_rules_follow_the_collection_prefix(adopter, adopter_users):
    member, other_user = adopter_users
    adopter.firestore.document("dibs_memberships", member.uid).set({"groups": {"g1": {}}})
    adopter.firestore.document("memberships", other_user.uid).set({"groups": {"g1": {}}})
    for path in ("dibs_tasks/t1", "tasks/t1"):
        adopter.firestore.document(path).set({"groupId": "g1"})
    assert member.firestore.document("dibs_tasks/t1").get().exists
    assert_denied(member.firestore.document("tasks/t1").get)
    assert_denied(other_user.firestore.document("dibs_tasks/t1").get)


def test_client_saves_only_under_its_own_lock(adopter, adopter_users):
    holder, other_user = adopter_users
    admin_note, holder_note, other_note = (
        client.firestore.document("notes", holder.uid) for client in (adopter, holder, other_user)
    )
    fields = {"text": "second", "editingSavedWith": "tab-1", "editingAt": SERVER_TIMESTAMP}
    assert_denied(holder_note.create, {"editingBy": holder.uid})
    holder_note.create({"text": "first"})
    assert_denied(holder_note.update, fields)
    admin_note.update({"editingBy": holder.uid, "editingLockId": "tab-1", "editingAt": datetime.now(UTC)})
    assert_denied(other_note.update, fields)
    assert_denied(holder_note.update, fields | {"editingSavedWith": "tab-2"})
    assert_denied(holder_note.update, fields | {"editingBy": None})
    assert_denied(holder_note.update, fields | {"editingTtlMs": 10**12})
    holder_note.update(fields)
    assert_denied(holder_note.update, {"text": "from code that does not use the lock"})
    assert admin_note.get().get("text") == "second"


@pytest.mark.parametrize("stored_ttl_ms", [None, 120_000, 4 * LOCK_TTL_MS])
@pytest.mark.parametrize("is_epoch_ms", [False, True])
def test_document_can_be_deleted_once_its_own_ttl_has_passed(
    adopter, adopter_users, stored_ttl_ms, is_epoch_ms
):
    user = adopter_users[0]

    def write_lock(age):
        renewed_at = datetime.now(UTC) - age
        lock = {
            "editingBy": "ann",
            "editingAt": int(renewed_at.timestamp() * 1000) if is_epoch_ms else renewed_at,
        }
        adopter.firestore.document("notes", user.uid).set(lock | {"editingTtlMs": stored_ttl_ms})

    ttl = timedelta(milliseconds=stored_ttl_ms or LOCK_TTL_MS)
    write_lock(ttl - timedelta(minutes=1))
    assert_denied(user.firestore.document("notes", user.uid).delete)
    write_lock(ttl + timedelta(seconds=1))
    user.firestore.document("notes", user.uid).delete()


def test_rules_protect_every_lock_field():
    source = resources.files("dibs.locks").joinpath("locks.rules").read_text()
    protected_fields = set(re.findall(r"'(\w+)'", source.partition("}")[0]))
    assert protected_fields == set(LOCK_FIELDS) - {"editingAt"}
