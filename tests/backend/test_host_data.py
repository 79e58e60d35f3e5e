"""Dibs leaves a host app's own collections and IDs alone."""

import pytest

import dibs
from dibs.core.clock import HOUR_MS
from dibs.firestore.paths import Namespace
from tests.support.calls import acquire_lock, check_task, save_document
from tests.support.family import Family
from tests.support.host_app import NOTE, HostApp
from tests.support.in_process_backend import InProcessBackend

pytestmark = pytest.mark.usefixtures("dibs_emulators")


def list_written_collections(backend):
    return {name for write in backend.store.committed_writes for name in write.path.split("/")[::2]}


def test_locks_alone_write_no_collection_of_their_own():
    app = HostApp()
    acquire_lock(app.bob, NOTE)
    app.save_fields(app.ann, acquire_lock(app.ann, NOTE, takeOver=app.backend.now), {"text": "second"})
    assert list_written_collections(app.backend) == {"teams", "notes"}


def test_the_prefix_covers_every_collection_in_a_named_database():
    backend = InProcessBackend(namespace=Namespace("dibs_"), database="clinic")
    family = Family(backend.sign_up)
    family.mum.call("registerDevice", fid="phone")
    doc_id = family.create_document()
    save_document(family.dad, doc_id, acquire_lock(family.dad, doc_id))
    check_task(family.dad, family.create_task())
    backend.now += HOUR_MS
    backend.run_job_and_messages("sweepNotifications")
    collection_names = list_written_collections(backend)
    assert {"dibs_notifications", "dibs_devices", "dibs_documents", "dibs_checks"} <= collection_names
    assert [name for name in collection_names if not name.startswith("dibs_")] == []
    assert "/databases/clinic/" in backend.store.root


@pytest.mark.parametrize("other_features", [[], [dibs.Checks]], ids=["without groups", "with groups"])
@pytest.mark.parametrize("team_id", ["blue", "teams/blue"])
def test_watchers_are_notified_when_group_field_has_the_hosts_own_id(other_features, team_id):
    app = HostApp(dibs.Notifications(), *(feature() for feature in other_features), group_field="teamId")
    app.backend.write_document(NOTE, teamId=team_id)
    acquire_lock(app.bob, NOTE)
    app.ann.call("watchLock", docId=NOTE)
    app.bob.call("releaseLock", docId=NOTE)
    (notification,) = app.backend.read_inbox(app.ann)
    assert (notification["kind"], notification["groupId"]) == ("lock_free", team_id)


def test_a_hosts_document_in_the_outbox_collection_is_ignored(backend, family):
    backend.write_document("announcements/sale", text="Half price")
    check_task(family.dad, family.create_task())
    backend.now += HOUR_MS
    backend.run_job_and_messages("sweepNotifications")
    assert backend.read_collection("announcements") == {"sale": {"text": "Half price"}}
    assert backend.read_inbox_kinds(family.mum) == ["task_checked"]
    assert backend.read_document("announcements/sale") == {"text": "Half price"}
