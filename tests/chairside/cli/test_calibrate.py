import csv
import json
import shutil
from functools import partial

import pytest
from click.testing import CliRunner

from chairside import calibration
from chairside.cli import main

REVIEWS = """paper,reviewer,score,confidence,Novelty
=1,ada,2,3,5
=1,bo,3,,5
2,ada,4,1,1
2,bo,5,2,2
3,ada,,,
"""


@pytest.fixture
def run(tmp_path):
    def invoke(*arguments, status=0):
        out = tmp_path / "out.csv"
        out.unlink(missing_ok=True)
        result = CliRunner().invoke(
            main, ["calibrate", *map(str, arguments), "--out", str(out)], catch_exceptions=False
        )
        assert result.exit_code == status, result.stderr
        assert out.exists() == (status == 0)
        return list(csv.DictReader(out.read_text().splitlines())) if out.exists() else None, result.stderr

    return invoke


@pytest.mark.parametrize("model", ["offset", "thresholds", "auto"])
def test_qualities_and_the_report(run, files, tmp_path, model):
    rows, said = run(
        files(reviews=REVIEWS), "--model", model, "--scale", "-1,6", "--report", tmp_path / "r.json"
    )
    assert list(rows[0])[:4] == ["paper", "mean", "quality", "sd"]
    assert [(row["paper"], row["mean"], row["rank"]) for row in rows] == [
        ("'=1", "2.5", "2"),
        ("2", "4.5", "1"),
        ("3", "", ""),
    ]
    assert "1 paper had no score" in said
    report = json.loads((tmp_path / "r.json").read_text())
    ada, bo = report["reviewers"]
    assert report["converged"] and report["scale"] == [-1, 6] and ada["harshness"] > bo["harshness"]


def test_the_question_and_direction_can_be_chosen(run, files):
    rows, said = run(files(reviews=REVIEWS), "--score-question", "novel", "--lower-is-better")
    assert [(row["mean"], row["rank"]) for row in rows[:2]] == [("5.0", "2"), ("1.5", "1")]
    assert "1 to 5 (taken from the scores) where lower is better" in said
    assert (
        "columns: score and Novelty" in run(files(reviews=REVIEWS), "--score-question", "merit", status=2)[1]
    )


def test_tracks_may_number_the_chosen_question_differently(run, exports, tmp_path):
    folder = shutil.copytree(exports / "cmt", tmp_path / "cmt")
    expected = run(folder)[0]
    form = folder / "Reviews.xls"
    form.write_bytes(form.read_bytes().replace(b"Recommendation", b"Overall score"))
    assert run(folder, "--score-question", "(Overall score")[0] == expected


def test_bare_scores_under_another_name_are_reviews(run, files):
    text = "paper,reviewer,score\n1,ada,2\n1,bo,3\n2,ada,0\n"
    assert run(files(marks=text))[0] == run(files(reviews=text))[0]


@pytest.mark.parametrize(
    ("scale", "cause"),
    [("1,4", "Paper 2 has the score 5 from bo"), ("5,1", "lowest number"), ("1-5", "as in 1,10")],
)
def test_a_wrong_scale_is_refused(run, files, scale, cause):
    assert cause in run(files(reviews=REVIEWS), "--scale", scale, status=2)[1]


def test_input_without_reviews_is_refused(run, files):
    assert "There are no reviews" in run(files(papers="id,title\n1,Socks\n"), status=2)[1]


def test_failure_to_converge_is_said(run, files, monkeypatch):
    monkeypatch.setattr(calibration, "Options", partial(calibration.Options, max_rounds=2))
    assert "did not converge in 2 rounds" in run(files(reviews=REVIEWS))[1]
