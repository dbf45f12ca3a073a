import dataclasses
import pickle

import pytest

import derivant
from derivant import api
from derivant.document.load import load

TEXT = "title: Twice\ndefine: d = 2a\nassume: a > 0\nsteps: [a + a, d]\n"


def test_a_file_its_text_and_its_source_give_one_report(tmp_path):
    path = tmp_path / "twice.yaml"
    path.write_bytes(TEXT.encode("utf-16"))
    report = derivant.verify(path)
    assert (
        report == derivant.verify_text(TEXT, str(path)) == derivant.verify_source(load(TEXT), str(path), TEXT)
    )
    assert (report.verdict, report.title) == ("proved", "Twice")
    assert len(report.definitions) == len(report.assumptions) == 1
    assert isinstance(report, derivant.Report)
    assert pickle.loads(pickle.dumps(report)) == report
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.title = ""


@pytest.mark.parametrize("name", ["missing.yaml", ".", "nul\0"])
def test_what_cannot_be_opened_is_invalid(tmp_path, name):
    (error,) = derivant.verify(tmp_path / name).errors
    assert "cannot be opened" in error.message


def test_errors_of_structure_and_of_notation_come_together():
    report = derivant.verify_text("steps:\n- (a\n- - b\n- c +\nasume: a > 0\n")
    assert [error.place.line for error in report.errors] == [2, 3, 4, 5]


def test_a_fault_of_ours_is_owned_up_to(monkeypatch):
    monkeypatch.setattr(api, "explained", lambda derivation: 1 / 0)
    (error,) = derivant.verify_text(TEXT).errors
    assert "derivant failed" in error.message


def test_every_exported_name_exists():
    assert [getattr(derivant, name).__name__ for name in derivant.__all__] == derivant.__all__
