"""What `dibs sync` writes, and what it keeps of the files that it is given."""

import json

import pytest
from firebase_functions import https_fn
from hypothesis import given, settings
from hypothesis import strategies as st

import dibs
from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.sync import json_editor
from tests.cli.sync_project import CONFIG, NOTES_RULE, create_locks, render_rules

NESTED_PAGES = "teams/{teamId}/pages"
GROUP_INDEX = {"order": "ASCENDING", "queryScope": "COLLECTION_GROUP"}
COMMENTED_INDEXES = """\
{
  // Example:
  // "indexes": [{ "collectionGroup": "widgets" }],
  "indexes": [\t
    {"collectionGroup": "메모", "queryScope": "COLLECTION", "fields": []} // ours, with ] and "
  ], /* none yet */ "fieldOverrides": []
}"""
LOCKS = create_locks()


def saveNote(request):  # noqa: N802
    return LOCKS.save(request, {})


def test_top_level_locks_need_only_rules_functions_and_rewrites(project):
    project.sync_features(LOCKS, main_globals={"saveNote": https_fn.on_call()(saveNote)})
    rules = project.read_text("firestore.rules")
    for name in ("lockFields", "savesUnderLock", "createsUnlocked", "isUnlocked"):
        assert f"function {name}()" in rules
    assert not (project.root / "firestore.indexes.json").exists()
    names = ["acquireLock", "renewLock", "releaseLock", "saveNote"]
    assert project.read_rewrites() == [*((f"/api/{name}", name) for name in names), ("**", None)]


@pytest.mark.parametrize(
    ("host_overrides", "expected_count"),
    [
        ([], 4),  # the three automatic indexes are repeated
        ([{"collectionGroup": "pages", "fieldPath": "*", "indexes": []}], 1),
        ([{"collectionGroup": "pages", "fieldPath": "editingBy", "indexes": [{"order": "DESCENDING"}]}], 2),
    ],
)
def test_nested_locks_add_an_index_and_remove_none(project, host_overrides, expected_count):
    project.write_file("firestore.indexes.json", {"indexes": [], "fieldOverrides": host_overrides})
    project.sync_features(create_locks(NESTED_PAGES))
    indexes = project.read_overrides()["pages", "editingBy"]["indexes"]
    assert (len(indexes), indexes[-1]) == (expected_count, GROUP_INDEX)


def test_exported_composite_index_is_not_added_again(project):
    project.sync_features(dibs.Checks(), collection_prefix="dibs_")
    content = project.read_json("firestore.indexes.json")
    for index in content["indexes"]:
        index["fields"].append({"fieldPath": "__name__", "order": "ASCENDING"})
        index["density"] = "SPARSE_ALL"
    project.write_file("firestore.indexes.json", content)
    project.sync_features(dibs.Checks(), collection_prefix="dibs_")
    assert project.read_json("firestore.indexes.json") == content


def test_named_database_gets_its_own_files(project):
    with pytest.raises(ToolingError, match=r"database='clinic'.*names no rules file"):
        project.sync_features(create_locks(NESTED_PAGES), database="clinic")

    databases = [
        {"database": "(default)", **CONFIG["firestore"]},
        {"database": "clinic", "rules": "clinic.rules"},
    ]
    project.write_file("firebase.json", {"firestore": databases})
    project.sync_features(create_locks(NESTED_PAGES), database="clinic")
    assert "savesUnderLock" in project.read_text("clinic.rules")
    assert project.read_text("firestore.rules") == render_rules(NOTES_RULE)
    assert project.read_json(project.read_json("firebase.json")["firestore"][1]["indexes"])["fieldOverrides"]


def test_dispatcher_replaces_the_rewrites_of_functions_that_no_longer_exist(project):
    project.sync_features(create_locks())
    project.sync_features(create_locks(), dispatcher="api", standalone_operations=["renewLock"])
    assert project.read_rewrites() == [("/api/renewLock", "renewLock"), ("/api/**", "api"), ("**", None)]


@pytest.mark.parametrize("source", ["/api/**", "**", "/api{,/**}"])
def test_dispatcher_takes_no_url_from_a_server_of_the_host(project, source):
    rewrites = [{"source": source, "function": {"functionId": "server"}}]
    project.write_file("firebase.json", CONFIG | {"hosting": {"rewrites": rewrites}})
    project.sync_features(create_locks(), dispatcher="api")
    dibs_rewrites = [(f"/api/{verb}Lock", "api") for verb in ("acquire", "renew", "release")]
    assert project.read_rewrites() == [*dibs_rewrites, (source, "server")]


def test_rewrite_of_the_same_url_to_a_host_function_is_refused(project):
    rewrites = [{"source": "/api/renewLock", "function": "renewBikeLock"}]
    project.write_file("firebase.json", CONFIG | {"hosting": {"rewrites": rewrites}})
    with pytest.raises(ToolingError, match="already rewrites /api/renewLock"):
        project.sync_features(create_locks())


def test_only_the_site_that_calls_dibs_gets_rewrites(project):
    sites = [{"site": "blog"}, {"site": "app"}]
    project.write_file("firebase.json", CONFIG | {"hosting": sites})
    assert "several Hosting sites" in project.sync_features(create_locks())[0]

    sites[1]["rewrites"] = [{"source": "/api/renewLock", "function": "renewLock"}]
    project.write_file("firebase.json", CONFIG | {"hosting": sites})
    project.sync_features(create_locks())
    assert [len(site.get("rewrites", [])) for site in project.read_json("firebase.json")["hosting"]] == [0, 3]


def test_comments_crlf_bom_and_trailing_spaces_are_kept(project):
    originals = {
        "firestore.indexes.json": COMMENTED_INDEXES,
        "firestore.rules": render_rules(f"{NOTES_RULE}  // 메모  ").replace("{database}", "{db}"),
        "firebase.json": "// Our app\n" + json.dumps(CONFIG, indent="\t"),
    }
    for name, text in originals.items():
        project.write_file(name, "\ufeff" + text.replace("\n", "\r\n"))
    project.sync_features(dibs.Checks(), collection_prefix="dibs_", dispatcher="api")
    for name, original_text in originals.items():
        text = project.read_text(name)
        assert text.startswith("\ufeff")
        assert text.count("\n") == text.count("\r\n") > original_text.count("\n")
        characters = iter(text)
        assert all(character in characters for character in original_text), "Text may only be inserted."
    assert "/databases/$(db)/" in project.read_text("firestore.rules")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "firestore.rules",
            render_rules("match /a/{b} {"),
            r"rules:2 cannot be parsed: this service is not closed",
        ),
        ("firestore.rules", render_rules("}"), r"rules:6 cannot be parsed"),
        ("firestore.rules", render_rules("<<<<<<< HEAD"), r"rules:4 cannot be parsed"),
        ("firestore.rules", render_rules().replace("'2'", "'1'"), "rules_version = '2'"),
        ("firestore.rules", render_rules("// BEGIN dibs sync"), "END dibs sync"),
        (
            "firestore.rules",
            render_rules("function isUnlocked() { return true; }"),
            r"rules:4 defines isUnlocked",
        ),
        ("firestore.rules", render_rules().encode("utf-16"), "is not UTF-8"),
        ("firestore.indexes.json", '{\n"indexes": [],\n}', "trailing comma.*line 2"),
        ("firestore.indexes.json", '{"fieldOverrides": [{}]}', r"fieldOverrides\[0\] has no valid"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_invalid_file_gets_a_message_with_the_cause(project, name, content, message):
    (project.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ToolingError, match=message):
        project.sync_features(create_locks())


@settings(derandomize=True, deadline=None, database=None)
@given(st.data())
def test_json_edits_have_the_same_result_as_list_operations(data):
    gaps = st.sampled_from(["", " ", "\n  ", " // a, ]\n", "/* [,\n */", "\n// b\n  "])
    expected = data.draw(st.lists(st.sampled_from([1, "//", {"a": [2]}]), max_size=3))
    elements = (data.draw(gaps) + json.dumps(element) + data.draw(gaps) for element in expected)
    text = f'{{"list": [{",".join(elements)}{data.draw(gaps)}]{data.draw(gaps)}}}'
    file = TextFile("test.json", text, text)
    for _ in range(3):
        index = data.draw(st.integers(0, len(expected)))
        if index < len(expected) and data.draw(st.booleans()):
            json_editor.remove_element(file, ("list",), index)
            del expected[index]
        else:
            json_editor.insert_element(file, ("list",), "new", index)
            expected.insert(index, "new")
    json_editor.set_value(file, ("other",), 3)
    assert file.parse_json() == {"list": expected, "other": 3}
    for comment in ("// a, ]", "/* [,\n */", "// b"):
        assert file.text.count(comment) == text.count(comment)
