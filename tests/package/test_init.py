import pytest

from dibs.cli.install.init import create_project
from dibs.emulator.errors import ToolingError


def test_no_file_is_overwritten_and_conflicts_are_listed(tmp_path, capsys):
    (tmp_path / "functions").mkdir()
    (tmp_path / "functions/main.py").write_text("mine")
    (tmp_path / "firestore.rules").symlink_to(tmp_path / "elsewhere")
    create_project(tmp_path)
    output = capsys.readouterr().out
    assert (tmp_path / "functions/main.py").read_text() == "mine"
    assert not (tmp_path / "elsewhere").exists()
    assert (tmp_path / "firebase.json").is_file()
    assert "functions/main.py" in output
    assert "firestore.rules" in output


def test_second_run_writes_nothing(tmp_path, capsys):
    create_project(tmp_path)
    capsys.readouterr()
    create_project(tmp_path)
    output = capsys.readouterr().out
    assert "Wrote 0 files" in output
    assert "differ" not in output


def test_file_in_place_of_a_directory_is_rejected_before_any_write(tmp_path):
    (tmp_path / "functions").write_text("mine")
    with pytest.raises(ToolingError, match="functions is a file"):
        create_project(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["functions"]
