"""`dibs sync` and `dibs doctor` on a main.py, which they import in another process."""

import pytest

from dibs.cli.doctor import run_doctor
from dibs.cli.sync import run_sync
from dibs.emulator.errors import ToolingError
from dibs.emulator.project import Project
from tests.cli.sync_project import CONFIG

MAIN = """\
import dibs
print("main.py may print")
notes = dibs.Locks("notes", access=lambda *_: dibs.Access.NONE, display_name=lambda *_: "")
globals().update(dibs.functions({arguments}))
"""
SAVE_CALLABLE = """\
from firebase_functions import https_fn
@https_fn.on_call()
def saveNote(request):
    return notes.save(request, {})
"""


def write_main(project, arguments):
    (project.root / "functions").mkdir(exist_ok=True)
    project.write_file("firebase.json", CONFIG | {"functions": {"source": "functions"}})
    project.write_file("functions/requirements.txt", "")
    project.write_file("functions/main.py", MAIN.format(arguments=arguments))


def test_check_prints_the_changes_and_writes_nothing(project, run_module):
    write_main(project, "notes")
    initial_rules = project.read_text("firestore.rules")
    result = run_module("dibs.cli", "sync", "--check", cwd=project.root)
    assert result.returncode == 1, result.stderr
    assert "+    function savesUnderLock() {" in result.stdout
    assert project.read_text("firestore.rules") == initial_rules

    assert run_sync(Project.find(project.root), check_only=False, confirmed_ids=()) == 0
    assert run_sync(Project.find(project.root), check_only=True, confirmed_ids=()) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "notes, settings=dibs.Settings(collection_prefix='a/b')",
            "main.py:4: ValueError: collection_prefix",
        ),
        ("notes, settings=dibs.Settings(database='clinic')", "database='clinic'"),
        ("dibs.Checks()", "notes is not deployed"),
        ("notes", "firestore.rules does not match main.py"),
    ],
)
def test_doctor_names_the_mistake(project, capsys, arguments, message):
    write_main(project, arguments)
    assert run_doctor(project.root) == 1
    assert any(
        line.startswith("PROBLEM") and message in line for line in capsys.readouterr().out.splitlines()
    )


def test_save_callable_without_a_firebase_app_is_reported(project):
    write_main(project, "notes")
    project.write_file("functions/main.py", project.read_text("functions/main.py") + SAVE_CALLABLE)
    with pytest.raises(ToolingError, match=r"saveNote would reject every caller.*initialize_app"):
        run_sync(Project.find(project.root), check_only=True, confirmed_ids=())


def test_library_of_another_release_is_not_used(project):
    write_main(project, "notes")
    (project.root / "functions/dibs").mkdir()
    project.write_file("functions/dibs/__init__.py", "")
    with pytest.raises(ToolingError, match=r"has Dibs 0\.1\.0.*dibs upgrade"):
        run_sync(Project.find(project.root), check_only=True, confirmed_ids=())
