"""`Locks.save` and `on_save` on a host app's collection: values, conflicts and hooks."""

from datetime import UTC, datetime

import pytest
from google.cloud import firestore
from google.cloud.firestore_v1.vector import Vector

import dibs
from tests.support.calls import acquire_lock, assert_rejected
from tests.support.host_app import NOTE, HostApp
from tests.support.in_process_backend import InProcessBackend

pytestmark = pytest.mark.usefixtures("dibs_emulators")

INITIAL = {"text": "first", "meta": {"owner": "Ann", "size": 1}, "tags": ["a", "b"], "count": 5}


def save_as_bob(app, fields, **data):
    return app.save_fields(app.bob, acquire_lock(app.bob, NOTE), fields, **data)


def remove_lock_fields_and_times(value):
    if isinstance(value, dict):
        return {
            name: remove_lock_fields_and_times(item) for name, item in value.items() if "editing" not in name
        }
    return "now" if isinstance(value, datetime) and value.year > 2020 else value


@pytest.mark.parametrize(
    "create_fields",
    [
        lambda _: {"meta.owner": "Bob", "meta.new.deep": 1, "`a.b`": [1.5, b"x", {}]},
        lambda _: {"meta": {"at": firestore.SERVER_TIMESTAMP, "size": firestore.Increment(2), "kept": None}},
        lambda _: {"meta": {"at": firestore.SERVER_TIMESTAMP}, "text": firestore.DELETE_FIELD},
        lambda _: {"meta.owner": firestore.DELETE_FIELD, "meta.size": firestore.Maximum(4)},
        lambda _: {"tags": firestore.ArrayUnion(["b", "c"]), "count": firestore.Minimum(2)},
        lambda _: {"tags": firestore.ArrayRemove(["a"]), "count": firestore.Increment(0.5), "meta": {}},
        lambda _: {"vector": Vector([1, 2]), "point": firestore.GeoPoint(1, 2), "set": {7}, "제목": "값"},
        lambda client: {"team": client.document("teams/blue"), "at": datetime(2001, 2, 3, tzinfo=UTC)},
    ],
    ids=range(8),
)
def test_a_save_has_the_same_effect_as_the_admin_sdks_update(create_fields):
    app = HostApp()
    client = firestore.Client(app.backend.store.project)
    app.backend.write_documents({NOTE: INITIAL, "oracle/note": INITIAL})
    client.document("oracle/note").update(create_fields(client))
    assert save_as_bob(app, create_fields(client))["status"] == "saved"
    expected = remove_lock_fields_and_times(client.document("oracle/note").get().to_dict())
    assert remove_lock_fields_and_times(client.document(NOTE).get().to_dict()) == expected


def test_document_data_has_the_admin_sdks_types():
    seen = {}
    app = HostApp(access=lambda _, note: seen.update(note.data) or dibs.Access.EDIT)
    client = firestore.Client(app.backend.store.project)
    client.document(NOTE).update(
        {"team": client.document("teams/blue"), "vector": Vector([1]), "at": firestore.SERVER_TIMESTAMP}
    )
    expected = client.document(NOTE).get().to_dict()
    acquire_lock(app.bob, NOTE)
    assert {name: type(value) for name, value in seen.items()} == {
        name: type(value) for name, value in expected.items()
    }
    assert (seen["at"], seen["team"].get().exists) == (expected["at"], True)


@pytest.mark.parametrize(
    ("fields", "field_name"),
    [
        ({"small": "x", "body": "x" * 1_100_000}, "body"),
        ({"first": "x" * 500_000, "second": "x" * 600_000}, "second"),
        ({"meta.owner": object()}, "meta.owner"),
        ({"count": 2**70}, "count"),
        ({"grid": [[1]]}, "grid"),
        ({"text": "\ud800"}, "text"),
        ({"meta": {"gone": firestore.DELETE_FIELD}}, "meta"),
        ({"meta": {}, "meta.owner": "Bob"}, "meta.owner"),
        ({"a..b": 1}, "a..b"),
        ({"editingBy.uid": 1}, "editingBy"),
    ],
    ids=range(10),
)
def test_a_value_that_cannot_be_stored_is_invalid_and_names_its_field(fields, field_name):
    app = HostApp()
    with assert_rejected("invalid", f"{field_name}: "):
        save_as_bob(app, fields)
    assert (app.read_note()["text"], app.read_note()["editingBy"]) == ("first", app.bob.uid)


@pytest.mark.parametrize(
    "options", [{}, {"version_field": "rev"}, {"fields": ["roles"], "tickets": True}], ids=str
)
def test_a_write_outside_the_lock_makes_a_save_of_that_field_conflict(options):
    app = HostApp(**options)
    save_as_bob(app, {"text": "first"}, baseVersion=0)  # with tickets, this creates the key
    lock = acquire_lock(app.bob, NOTE)
    data = {"baseVersion": lock["version"], "ticket": lock.get("ticket"), "baseFields": {"text": "first"}}
    app.backend.store.run_before_next_commit(lambda: app.backend.write_document(NOTE, text="imported"))
    assert app.save_fields(app.bob, lock, {"text": "Bob's"}, **data)["reason"] == "stale_version"
    assert app.read_note()["text"] == "imported"
    data["baseFields"] = {"text": "imported", "new": None}
    app.backend.write_document(NOTE, viewCount=1)
    assert app.save_fields(app.bob, lock, {"text": "merged", "new": 1}, **data)["status"] == "saved"


def test_base_fields_cannot_probe_a_field_that_is_not_being_saved():
    app = HostApp()
    app.backend.write_document(NOTE, secret="x")
    assert save_as_bob(app, {"text": "second"}, baseFields={"secret": "guess"})["status"] == "saved"


def test_an_edited_field_may_have_the_name_of_a_lock_argument():
    app = HostApp()
    lock = acquire_lock(app.bob, NOTE)
    fields = {"docId": "DOC-7", "ticket": 42}
    lock_data = {"docId": NOTE, "lockId": lock["lockId"], "saveId": "one"}
    assert app.save_fields(app.bob, lock, fields, **fields, dibs=lock_data)["status"] == "saved"
    assert app.read_note().items() >= fields.items()


def test_a_save_id_is_bound_to_its_content():
    app = HostApp()
    lock = acquire_lock(app.bob, NOTE)
    for ticket in ("one", "another"):
        fields = {"text": "second", "at": datetime.now(UTC)}
        assert (
            app.save_fields(app.bob, lock, fields, saveId="s", text="second", ticket=ticket)["status"]
            == "saved"
        )
    with assert_rejected("invalid", "saveId: s was already used"):
        app.save_fields(app.bob, lock, {"text": "third"}, saveId="s", text="third")


def test_a_version_field_that_is_not_an_integer_is_named_at_the_acquire():
    app = HostApp(version_field="rev")
    app.backend.write_document(NOTE, rev="2.1")
    with assert_rejected("invalid", "rev: is the `version_field`"):
        acquire_lock(app.bob, NOTE)


def test_require_lock_rejects_a_save_that_has_only_the_right_version():
    app = HostApp(version_field="rev", require_lock=True)
    assert app.save_fields(app.bob, {"lockId": "none"}, {"text": "x"}, baseVersion=0)["reason"] == "lock_lost"
    assert save_as_bob(app, {"text": "x"}, baseVersion=0)["status"] == "saved"


def test_on_save_commits_once_with_each_save_and_never_for_a_conflict_or_a_repeat():
    def record_save(transaction, note, fields):
        transaction.update(note.path, {"saveCount": firestore.Increment(1)})
        transaction.update("teams/blue", {"stats.saves": firestore.Increment(1)})
        entry = {"by": transaction.display_name, "from": note.data["text"], "to": fields["text"]}
        transaction.create(f"{note.path}/audit/{fields['text']}", entry)

    app = HostApp(on_save=record_save)
    lock = acquire_lock(app.bob, NOTE)
    assert app.save_fields(app.ann, {"lockId": "other"}, {"text": "lost"})["status"] == "conflict"
    app.backend.store.reset_counters()
    app.backend.store.drop_next_commit_response()
    for _ in range(2):
        assert app.save_fields(app.bob, lock, {"text": "second"}, saveId="once")["status"] == "saved"
    assert app.backend.store.round_trips["commit"] == 1
    assert app.read_note().items() >= {"text": "second", "saveCount": 1, "editingBy": None}.items()
    assert app.backend.read_document("teams/blue")["stats"] == {"saves": 1}
    assert app.backend.read_collection("audit", NOTE) == {
        "second": {"by": "Bob", "from": "first", "to": "second"}
    }


def test_a_hook_is_run_again_when_a_document_that_it_read_changes():
    def reject_when_frozen(transaction, _note, _fields):
        if transaction.get("config/freeze"):
            raise dibs.DibsError("frozen", "Editing is frozen.")

    app = HostApp(on_save=reject_when_frozen)
    lock = acquire_lock(app.bob, NOTE)
    app.backend.store.run_before_next_commit(lambda: app.backend.write_document("config/freeze", on=True))
    with assert_rejected("frozen"):
        app.save_fields(app.bob, lock, {"text": "second"})
    assert app.read_note()["text"] == "first"


def test_a_hooks_set_and_delete_have_the_admin_sdks_meaning():
    def write_documents(transaction, _note, _fields):
        transaction.set("copies/replaced", {"a.b": 1})
        transaction.update("copies/replaced", {"c": 2})
        transaction.set("copies/merged", {"meta": {"size": 2}}, merge=True)
        transaction.delete("copies/deleted")

    app = HostApp(on_save=write_documents)
    app.backend.write_documents({f"copies/{name}": INITIAL for name in ("replaced", "merged", "deleted")})
    save_as_bob(app, {"text": "second"})
    assert app.backend.read_collection("copies") == {
        "replaced": {"a.b": 1, "c": 2},
        "merged": INITIAL | {"meta": {"owner": "Ann", "size": 2}},
    }


@pytest.mark.parametrize(("method", "path"), [("update", "teams/absent"), ("create", "teams/blue")])
def test_a_hook_whose_precondition_can_never_hold_fails_at_once(method, path):
    app = HostApp(on_save=lambda transaction, *_: getattr(transaction, method)(path, {"x": 1}))
    with pytest.raises(LookupError, match=path):
        save_as_bob(app, {"text": "second"})
    assert app.read_note()["text"] == "first"


def test_summaries_copy_only_the_chosen_fields():
    locks = dibs.Locks(
        "notes",
        access=lambda *_: dibs.Access.EDIT,
        display_name=lambda *_: "Bob",
        fields=["salary"],
        summaries="noteSummaries",
        summary_fields=["meta"],
    )
    backend = InProcessBackend(locks)
    backend.write_document("notes/plan", text="first")
    with locks.hold_lock("notes/plan", display_name="Import") as lock:
        lock.save_document({"salary": 1, "text": "second", "meta.owner": "Bob"})
    assert remove_lock_fields_and_times(backend.read_document("noteSummaries/plan")) == {
        "meta": {"owner": "Bob"}
    }
