import io
import os
import zipfile

import pytest

from derivant.course import uploads
from derivant.course.roster import collect
from derivant.course.uploads import BadInput, Limits


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name in files:
            entry = zipfile.ZipInfo(name)
            archive.writestr(entry, files[name] if isinstance(files, dict) else "- a", method)
    return buffer.getvalue()


@pytest.fixture(params=["zip", "folder"])
def arrive(request, tmp_path):
    """A download means the same whether or not it was unpacked."""

    def arrive(files):
        path = tmp_path / "download.zip"
        path.write_bytes(zipped(files))
        if request.param == "folder":
            with zipfile.ZipFile(path) as archive:
                archive.extractall(path := tmp_path / "download")
            for file in path.rglob("*"):
                os.utime(file, (1e9, 1e9))
        return collect([path])

    return arrive


def files_of(submissions):
    return {each.student.name: [upload.route[-1] for upload in each.uploads] for each in submissions}


def test_canvas(arrive):
    submissions = arrive(
        [
            "studenta_41_900_hw.yaml",
            "studenta_41_1000_hw-1.yaml",
            "studentb_LATE_42_902_hw_2026_01_final.yml",
            "studentc_43_903_scan.pdf",
            "studentd_44_text.html",
            "studentd_45_904_hw.txt",
            "LATE_anon_Ab3xZ_905_hw.yaml",
            "__MACOSX/._studenta_41_900_hw.yaml",
            ".DS_Store",
        ]
    )
    assert [(s.student.name, s.student.id, s.student.late) for s in submissions] == [
        ("anon_Ab3xZ", "", True),
        ("studenta", "41", False),
        ("studentb", "42", True),
        ("studentc", "43", False),
        ("studentd (44)", "44", False),
        ("studentd (45)", "45", False),
    ]
    assert files_of(submissions)["studenta"] == ["studenta_41_1000_hw-1.yaml", "studenta_41_900_hw.yaml"]


def test_moodle(arrive):
    submissions = arrive(
        {
            "Student A_51_assignsubmission_file/hw.yaml": "",
            "Student A_51_assignsubmission_file/deep/hw (2).yaml": "",
            "Student A_51_assignsubmission_onlinetext/onlinetext.html": "",
            "Student B_52_assignsubmission_file_/Student A_51_assignsubmission_file_hw.yaml": "",
            "Participant_53_assignsubmission_file_hw_1_2_b.yaml": "",
            "Student E\u0301_54_assignsubmission_file/work.zip": zipped(["work/hw.yaml", "work/.DS_Store"]),
        }
    )
    assert [(s.student.name, s.student.id, len(s.uploads)) for s in submissions] == [
        ("Participant", "53", 1),
        ("Student A", "51", 3),
        ("Student B", "52", 1),
        ("Student É", "54", 1),
    ]
    assert submissions[-1].uploads[0].data == b"- a"


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["a.yaml", "a.pdf", "b.yaml.txt", "c.pdf", "README.md", "Thumbs.db", "~$b.txt"], "a b c"),
        (["class/a.yaml", "class/b.pdf"], "a b"),
        (["all/a/hw.yaml", "all/a/scan.pdf", "all/b/week/own.yaml", "all/c/scan.pdf"], "a b c"),
        (["a/hw.yaml"], "a"),
        (["am/a.yaml", "am/b.yaml", "pm/a.yaml", "pm/c.yaml"], "am/a am/b pm/a pm/c"),
        (["hw_2026_01_a.yaml", "hw_2026_01_b.yaml"], "hw_2026_01_a hw_2026_01_b"),
        (["stat_101_2026_hw/a.yaml", "stat_101_2026_hw/b.yaml"], "a b"),
        (["a.b.yaml", "a.c.yaml"], "a.b a.c"),
        ({"a.zip": zipped(["hw.yaml"]), "b.zip": b"torn", "c.zip": zipped([])}, "a b c"),
    ],
)
def test_plain_names(arrive, files, students):
    assert list(files_of(arrive(files))) == students.split()


def test_files_of_one_name_in_two_places_are_two_students(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = [tmp_path.joinpath(name).relative_to(tmp_path) for name in ("a/hw.yaml", "b/hw.yaml")]
    for path in paths:
        path.parent.mkdir()
        path.write_text("- a")
    assert list(files_of(collect([*paths, paths[0], paths[1].parent]))) == ["a/hw", "b/hw"]


def test_an_archive_chooses_no_place(tmp_path):
    (path := tmp_path / "class.zip").write_bytes(zipped(["../../a.yaml", "/b.yaml", "..\\c.yaml"]))
    assert files_of(collect([path])) == {"a": ["a.yaml"], "b": ["b.yaml"], "c": ["c.yaml"]}
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_past_a_limit_costs_only_itself(tmp_path):
    swollen = zipped({f"{k}.yaml": " " * 999_000 for k in range(25)})
    files = {
        "a.yaml": "- a",
        "b.yaml": " " * 5_000_000,
        "c.zip": swollen,
        "d.zip": zipped({"e.zip": swollen}),
    }
    (path := tmp_path / "class.zip").write_bytes(zipped(files))
    assert {each.student.name: each.uploads[0].trouble for each in collect([path])} == {
        "a": "",
        "b": "is larger than 1 MB",
        "c": "holds more than 1,000 files or 20 MB of text",
        "d": "is not a .yaml, .yml or .txt file",
    }


def test_a_damaged_entry_costs_only_itself(tmp_path):
    data = zipped({"a.yaml": "- first", "b.yaml": "- second"}, zipfile.ZIP_STORED)
    (path := tmp_path / "class.zip").write_bytes(data.replace(b"first", b"worst"))
    assert [each.uploads[0].trouble for each in collect([path])] == ["is damaged in its archive", ""]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped(["a.yaml"])[:-30], "class.zip is not a whole zip archive"),
        (zipped(["a.yaml", "b.yaml", "c.yaml"]), "more than 2 files"),
        (zipped({"a.yaml": " " * 600_000, "b.yaml": " " * 600_000}), "or 1 MB"),
        (zipped(["__MACOSX/a.yaml"]), "no submissions"),
    ],
    ids=["cut short", "many", "large", "empty"],
)
def test_refused_archives(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(uploads, "CLASS_ARCHIVE", Limits(files=2, megabytes=1))
    (path := tmp_path / "class.zip").write_bytes(data)
    with pytest.raises(BadInput, match=message):
        collect([path])


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_and_pipes_are_not_read(tmp_path):
    (folder := tmp_path / "class").mkdir()
    (model := folder / "model.yaml").write_text("- the answer")
    (tmp_path / "private.txt").write_text("private")
    (folder / "a.yaml").symlink_to(model)
    (folder / "b.yaml").symlink_to(tmp_path / "private.txt")
    os.mkfifo(folder / "c.yaml")
    submissions = collect([folder], leave_out=[model.resolve()])
    assert list(files_of(submissions)) == ["a", "b", "c"]
    assert all(upload.trouble and not upload.data for each in submissions for upload in each.uploads)
