"""What `run_autograder` calls on Gradescope: it prints the results for the one submission."""

import sys
from functools import partial
from pathlib import Path

from derivant.course.classroom import Model, grade_each
from derivant.course.gradescope import MODEL
from derivant.course.overrides import Overrides
from derivant.course.roster import Student, Submission, recency
from derivant.course.uploads import Upload, uploads_at
from derivant.report.gradescope import render


def results(root: Path, visibility: str) -> str:
    model = Model.read(root / "source" / MODEL)
    uploads = sorted(uploads_at(root / "submission"), key=recency, reverse=True)
    nothing = Upload("", ("the submission",), trouble="has no .yaml, .yml or .txt file")
    submission = Submission(Student(""), tuple(uploads) or (nothing,))
    [text] = grade_each(model, [submission], partial(render, visibility=visibility), Overrides({}))
    return text


if __name__ == "__main__":
    print(results(Path(sys.argv[1]), sys.argv[2]))
