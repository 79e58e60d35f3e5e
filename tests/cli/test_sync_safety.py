"""`dibs sync` never endangers the host app's documents, and never leaves Dibs's open."""

import pytest

import dibs
from dibs.emulator.errors import ToolingError
from tests.cli.sync_project import NOTES_RULE, create_locks, render_rules


def test_unprefixed_ids_are_refused_until_they_are_reserved(project):
    with pytest.raises(ToolingError, match=r"(?s)collection_prefix.*dibs sync --reserve (\S+)") as raised:
        project.sync_features(dibs.Checks())
    suggested_ids = str(raised.value).split()[-1].split(",")
    assert {"tasks", "groups", "announcements", "notifications", "devices"} <= set(suggested_ids)

    project.sync_features(dibs.Checks(), reserve=suggested_ids)
    assert project.read_overrides()["announcements", "expiresAt"]["ttl"]

    with pytest.raises(ToolingError, match="documentSummaries") as raised:
        project.sync_features(dibs.Checks(), dibs.Documents())
    assert "tasks" not in str(raised.value)


def test_empty_rules_do_not_prove_that_an_id_is_unused(project):
    project.write_file("firestore.rules", render_rules())
    with pytest.raises(ToolingError, match="--reserve"):
        project.sync_features(dibs.Checks())


def test_host_exemption_does_not_reserve_an_id_that_would_get_a_ttl_policy(project):
    exemption = {"collectionGroup": "announcements", "fieldPath": "*", "indexes": []}
    project.write_file("firestore.indexes.json", {"fieldOverrides": [exemption]})
    with pytest.raises(ToolingError, match=r"--reserve \S*announcements"):
        project.sync_features(create_locks(), dibs.Notifications())


def test_reserving_an_unknown_id_is_an_error(project):
    with pytest.raises(ToolingError, match="--reserve: Dibs has no collection taks"):
        project.sync_features(dibs.Checks(), reserve=["taks"])


@pytest.mark.parametrize(
    "host_rule",
    [
        "match /tasks/{id} { allow read, write: if request.auth != null; }",
        "match /clinics/{clinicId} { match /tasks/{id} { allow read: if true; } }",
        "match /{path=**}/tasks/{id} { allow read: if true; }",
    ],
)
def test_host_collection_with_a_dibs_id_cannot_be_reserved_but_works_with_a_prefix(project, host_rule):
    project.write_file("firestore.rules", render_rules(host_rule))
    with pytest.raises(ToolingError, match=r"(?s)tasks: firestore.rules:4.*collection_prefix"):
        project.sync_features(dibs.Checks(), reserve="all")

    project.sync_features(dibs.Checks(), collection_prefix="dibs_")
    assert all(collection_id.startswith("dibs_") for collection_id, _ in project.read_overrides())
    rules = project.read_text("firestore.rules")
    assert host_rule in rules
    assert "match /dibs_tasks/{documentId}" in rules
    assert "documents/dibs_memberships/" in rules


def test_locked_collection_with_a_dibs_id_is_refused(project):
    with pytest.raises(ToolingError, match=r"tasks: main.py passes teams/\{teamId\}/tasks"):
        project.sync_features(dibs.Checks(), create_locks("teams/{teamId}/tasks"), reserve="all")


def test_prefix_that_collides_with_a_host_collection_is_refused(project):
    project.write_file("firestore.rules", render_rules("match /a/{a}/app_tasks/{id} { allow read; }"))
    with pytest.raises(ToolingError, match=r"app_tasks: firestore\.rules:4"):
        project.sync_features(dibs.Checks(), collection_prefix="app_")


def test_adding_a_prefix_removes_the_overrides_of_the_released_ids(project):
    host_override = {"collectionGroup": "notes", "fieldPath": "body", "indexes": []}
    project.write_file("firestore.indexes.json", {"fieldOverrides": [host_override]})
    project.sync_features(dibs.Checks(), reserve="all")
    project.sync_features(dibs.Checks(), collection_prefix="dibs_")
    assert [key for key in project.read_overrides() if not key[0].startswith("dibs_")] == [("notes", "body")]
    assert "match /tasks/" not in project.read_text("firestore.rules")


@pytest.mark.parametrize(
    "host_rule",
    [
        "match /{document=**} { allow read, write: if request.auth != null; }",
        "match /{document=**} { allow read }",
        "match /{document=**} { allow write: if false || request.time < timestamp.date(2030, 1, 1); }",
        "match /{collection}/{id} { allow get: if collection != 'dibs_tasks'; }",
        "match /{collection}/{id} { allow read: if collection == 'notes' || request.auth != null; }",
        "match /{collection}/{id} { allow read: if collection == 'notes' && true ? false : true; }",
        "match /{collection}/{id} { allow read: if (collection == 'notes') == (id == 'x'); }",
        "match /{parent}/{uid} { match /{rest=**} { allow read: if request.auth.uid == uid; } }",
        "match /dibs_invites/{id} { allow read: if request.auth != null; }",
        "match /dibs_tasks/{id} { allow update: if request.auth != null; }",
    ],
)
def test_rule_that_opens_dibs_data_is_refused(project, host_rule):
    project.write_file("firestore.rules", render_rules(NOTES_RULE, host_rule))
    with pytest.raises(ToolingError, match=r"(?s)open Dibs's data.*firestore\.rules:5: match .* on dibs_"):
        project.sync_features(dibs.Checks(), collection_prefix="dibs_")


@pytest.mark.parametrize(
    "host_rule",
    [
        "match /{document=**} { allow read, write: if false; }",
        "match /users/{uid}/{document=**} { allow read, write: if request.auth.uid == uid; }",
        "match /{collection}/{id} { allow read: if request.auth != null && (collection in ['a', \"b\"]); }",
        "match /{collection}/{rest=**} { allow read: if !collection.matches('dibs.*') }",
        "match /{document=**} {\n allow read: if request.auth.token.admin; // dibs sync: ignore\n }",
        "// match /{document=**} { allow read; }",
        "/* match /{document=**} {\n allow read; } */",
        "match /links/{id} { allow create: if request.resource.data == {'url': '//a/*', 'match': '}'} }",
    ],
)
def test_rule_that_cannot_open_dibs_data_is_kept(project, host_rule):
    project.write_file("firestore.rules", render_rules(host_rule))
    assert project.sync_features(dibs.Checks(), collection_prefix="dibs_") == []
    assert host_rule in project.read_text("firestore.rules")


def test_catch_all_beneath_a_user_document_opens_the_inbox(project):
    host_rule = "match /users/{uid}/{document=**} { allow write: if request.auth.uid == uid; }"
    project.write_file("firestore.rules", render_rules(host_rule))
    with pytest.raises(ToolingError, match="allows write on notifications"):
        project.sync_features(dibs.Checks(), reserve="all")


@pytest.mark.parametrize(
    ("host_rule", "is_refused"),
    [
        (
            "match /games/{id}/players/{uid}/{document=**} { allow write: if request.auth.uid == uid; }",
            True,
        ),
        ("match /games/main/{document=**} { allow read: if request.auth != null; }", True),
        ("match /games/{id}/players/{uid}/dibsClaims/{claimId} { allow delete: if true; }", True),
        (
            "match /games/{id}/players/{uid}/dibsChecks/{checkId} { allow read: if request.auth != null; }",
            False,
        ),
        ("match /games/{id}/players/{uid}/items/{document=**} { allow write: if true; }", False),
        ("match /players/{document=**} { allow write: if true; }", False),
    ],
)
def test_claims_beneath_a_host_document_are_protected(project, host_rule, is_refused):
    project.write_file("firestore.rules", render_rules(host_rule))
    claims = dibs.Claims(
        "games/{gameId}/players",
        access=lambda *_: dibs.Access.NONE,
        display_name=lambda *_: "",
        get_schedule=lambda _: {"repeat": "daily"},
        get_time_zone=lambda _: "UTC",
    )
    if is_refused:
        with pytest.raises(ToolingError, match=r"(?s)open Dibs's data.*dibsClaims"):
            project.sync_features(claims)
    else:
        project.sync_features(claims)
        assert all(collection_id.startswith("dibs") for collection_id, _ in project.read_overrides())


def test_stricter_read_rule_of_the_host_is_not_widened(project):
    host_rule = "match /tasks/{id} { allow read: if request.auth.token.email_verified; }"
    project.write_file("firestore.rules", render_rules(host_rule))
    (warning,) = project.sync_features(dibs.Checks(), reserve="all")
    assert "Your own read rule for /tasks/" in warning
    assert project.read_text("firestore.rules").count("match /tasks/") == 1


def test_update_rule_that_bypasses_the_lock_gets_a_warning(project):
    project.write_file("firestore.rules", render_rules("match /notes/{id} { allow write: if isEditor(); }"))
    (warning,) = project.sync_features(create_locks())
    line_number = int(warning.split()[0].removeprefix("firestore.rules:"))
    assert "isEditor()" in project.read_text("firestore.rules").splitlines()[line_number - 1]

    project.write_file(
        "firestore.rules", render_rules("match /notes/{id} { allow update: if savesUnderLock() }")
    )
    assert project.sync_features(create_locks()) == []
