from pathlib import Path

import pytest

from derivant.course.folder import Folder
from derivant.course.uploads import BadInput

NAMES = ["grades.csv", "feedback/a.html"]


def run(root, data):
    with Folder.opened(root, NAMES) as folder:
        for name in NAMES:
            folder.write(name, data)
        folder.publish()


def contents(root):
    return [(root / name).read_bytes() for name in NAMES]


def test_our_files_are_replaced_and_others_kept(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    run(tmp_path, b"1")
    run(tmp_path, b"2")
    assert contents(tmp_path) == [b"2", b"2"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["grades.csv", "feedback"])
def test_a_file_that_is_not_ours_stops_the_run(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(BadInput, match=name):
        run(tmp_path, b"1")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_edited_during_the_run_is_kept(tmp_path):
    run(tmp_path, b"1")
    with Folder.opened(tmp_path, NAMES) as folder, pytest.raises(BadInput, match="changed by someone"):
        folder.write("grades.csv", b"2")
        (tmp_path / "grades.csv").write_bytes(b"edited")
        folder.publish()
    assert contents(tmp_path) == [b"edited", b"1"]


@pytest.mark.parametrize("moves", range(4))
def test_a_run_cut_short_at_any_move_can_be_repeated(tmp_path, monkeypatch, moves):
    run(tmp_path, b"1")
    allowed, move = [True] * moves, Path.replace

    def move_or_stop(source, target):
        if not allowed:
            raise KeyboardInterrupt
        allowed.pop()
        return move(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", move_or_stop)
        run(tmp_path, b"2")
    assert contents(tmp_path).count(b"2") == max(moves - 1, 0)
    run(tmp_path, b"3")
    assert contents(tmp_path) == [b"3", b"3"]
    assert not list(tmp_path.glob(".derivant-drafts*"))
