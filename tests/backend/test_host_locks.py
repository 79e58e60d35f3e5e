"""`dibs.Locks` on an app's own collection."""

import pytest

import dibs
from dibs.core.clock import MINUTE_MS, to_datetime
from dibs.firestore.snapshot import FieldNotReadError
from tests.support.calls import (
    acquire_lock,
    assert_rejected,
)
from tests.support.host_app import NOTE, HostApp, get_display_name


@pytest.fixture
def app(dibs_emulators):
    return HostApp()


def test_locking_adds_only_the_lock_fields(dibs_emulators):
    app = HostApp(dibs.Notifications())
    assert acquire_lock(app.bob, NOTE)["version"] is None
    assert acquire_lock(app.ann, NOTE)["holder"]["name"] == "Bob"
    app.ann.call("watchLock", docId=NOTE)
    app.bob.call("releaseLock", docId=NOTE)
    assert [name for name in app.backend.read_document(NOTE) if not name.startswith("editing")] == ["text"]
    (reported,) = app.backend.read_inbox(app.ann)
    assert (reported["kind"], reported["docId"], reported["groupId"]) == ("lock_free", NOTE, None)


def test_the_access_function_decides_who_edits_and_who_takes_over(app):
    with assert_rejected("forbidden"):
        acquire_lock(app.backend.sign_up("Stranger"), NOTE)
    acquire_lock(app.bob, NOTE)
    assert acquire_lock(app.ann, NOTE, takeOver=app.backend.now)["status"] == "acquired"
    assert (
        acquire_lock(app.bob, NOTE, takeOver=acquire_lock(app.bob, NOTE)["holder"]["since"])["status"]
        == "held"
    )


def test_access_that_ends_before_the_commit_is_noticed(app):
    app.backend.store.run_before_next_commit(lambda: app.backend.write_document("teams/blue", roles={}))
    with assert_rejected("forbidden"):
        acquire_lock(app.bob, NOTE)


def test_a_ban_that_appears_before_the_commit_is_noticed(dibs_emulators):
    app = HostApp(access=lambda _, note: dibs.Access.NONE if note.read("bans/all") else dibs.Access.EDIT)
    app.backend.store.run_before_next_commit(lambda: app.backend.write_document("bans/all", on=True))
    with assert_rejected("forbidden"):
        acquire_lock(app.bob, NOTE)
    assert app.backend.read_document("bans/all") == {"on": True}


def test_nothing_is_permitted_by_default_or_by_mistake(dibs_emulators):
    with pytest.raises(TypeError, match="access"):
        dibs.Locks("notes", display_name=get_display_name)
    with pytest.raises(TypeError, match=r"dibs\.Access"):
        acquire_lock(HostApp(access=lambda *_: "no").bob, NOTE)


@pytest.mark.parametrize("doc_id", ["plan", "teams/blue", "other/blue/notes/plan", "teams/../notes/plan"])
def test_a_doc_id_outside_the_collection_is_invalid(app, doc_id):
    with assert_rejected("invalid", "docId: must be a path"):
        acquire_lock(app.ann, doc_id)


@pytest.mark.parametrize("to_stored_time", [to_datetime, int], ids=["Timestamp", "milliseconds"])
def test_a_lock_that_the_app_wrote_itself_is_honoured(app, to_stored_time):
    since = app.backend.now - 10 * MINUTE_MS
    app.backend.write_document(
        NOTE, editingBy=app.bob.uid, editingByName="Bob", editingAt=to_stored_time(since)
    )
    assert acquire_lock(app.ann, NOTE)["holder"].items() >= {"name": "Bob", "since": since}.items()
    assert app.bob.call("releaseLock", docId=NOTE)["status"] == "released"


def test_cleanup_ignores_same_named_collections_under_other_parents(app):
    expired = {"editingBy": "someone", "editingAt": to_datetime(app.backend.now - 31 * MINUTE_MS)}
    app.backend.write_documents(
        {NOTE: expired, "notes/namesake": expired, "clubs/red/notes/namesake": expired}
    )
    assert app.backend.run_job("cleanupExpiredLocks") == 1
    assert app.backend.read_document(NOTE)["editingBy"] is None


def test_save_cannot_forge_the_lock(app):
    with assert_rejected("invalid", "editingBy"):
        app.save_fields(app.bob, acquire_lock(app.bob, NOTE), {"editingBy": app.ann.uid})


def test_without_versions_a_save_needs_its_lock(app):
    lock = acquire_lock(app.bob, NOTE)
    app.backend.now += 31 * MINUTE_MS
    app.save_fields(app.ann, acquire_lock(app.ann, NOTE), {"text": "Ann's"})
    assert app.save_fields(app.bob, lock, {"text": "Bob's"})["reason"] == "lock_lost"
    assert app.backend.read_document(NOTE)["text"] == "Ann's"


def test_with_a_version_field_a_save_needs_the_version(dibs_emulators):
    app = HostApp(version_field="rev")
    lock = acquire_lock(app.bob, NOTE)
    with assert_rejected("invalid", "baseVersion"):
        app.save_fields(app.bob, lock, {"text": "second"})
    assert app.save_fields(app.bob, lock, {"text": "second"}, baseVersion=lock["version"])["version"] == 1
    assert app.backend.read_document(NOTE)["rev"] == 1


def test_related_documents_come_in_the_same_read(dibs_emulators):
    app = HostApp(fields=["roles"], related=lambda _, params: [f"teams/{params['teamId']}"])
    acquire_lock(app.bob, NOTE)
    assert app.backend.store.round_trips == {"read": 1, "commit": 1}


@pytest.mark.parametrize(
    "is_suspended",
    [
        lambda note: note.data.get("suspended"),
        lambda note: "suspended" in note.data,
        lambda note: dict(note.data).get("suspended"),
        lambda note: note.read("teams/blue").get("suspended"),
    ],
    ids=["get", "in", "copy", "related"],
)
def test_reading_a_field_outside_the_mask_is_an_error_and_never_grants_access(dibs_emulators, is_suspended):
    app = HostApp(
        access=lambda _, note: dibs.Access.NONE if is_suspended(note) else dibs.Access.EDIT,
        fields=["roles"],
        related=lambda *_: ["teams/blue"],
    )
    app.backend.write_documents({NOTE: {"suspended": True}, "teams/blue": {"suspended": True}})
    with pytest.raises(FieldNotReadError, match="`fields`"):
        acquire_lock(app.bob, NOTE)
    assert "editingBy" not in app.backend.read_document(NOTE)
