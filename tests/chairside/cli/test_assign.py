import csv
import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from chairside.cli import main
from tests.oracles import linear_optimum

BIDS = "paper,reviewer,bid\n1,a@example.org,3\n1,b@example.org,1\n2,b@example.org,2\n2,a@example.org,-1\n"


@pytest.fixture
def run(tmp_path):
    def invoke(*arguments):
        outputs = ["--out", tmp_path / "out", "--report", tmp_path / "report.json"]
        result = CliRunner().invoke(
            main, ["assign", *map(str, [*arguments, *outputs])], catch_exceptions=False
        )
        if result.exit_code == 0:
            result.report = json.loads((tmp_path / "report.json").read_text())
        return result

    return invoke


def test_cmt_xml(run, files, tmp_path):
    result = run(files(bids=BIDS), "--reviews", 1, "--objective", "bids", "--format", "cmt")
    assert (result.stdout, result.report["objective"], result.report["optimal"]) == ("", 9, True)
    root = ElementTree.parse(tmp_path / "out").getroot()
    assert root.tag == "assignments"
    assert [(s.get("submissionId"), [u.get("email") for u in s.findall("user")]) for s in root] == [
        ("1", ["a@example.org"]),
        ("2", ["b@example.org"]),
    ]


@pytest.mark.parametrize(
    ("bids", "options", "status", "message"),
    [
        (BIDS, ["--reviews", 2], 3, "paper 2 "),
        (BIDS + "3,a@example.org,7\n", [], 2, "bids.csv, row 6"),
        ("paper,reviewer,bid\n1,a,3\n", ["--reviews", 1, "--format", "cmt"], 2, "email"),
        (BIDS, ["--objective", "score"], 2, "needs scores"),
        (BIDS, ["--min-load", 3, "--max-load", 2], 2, "above"),
        (BIDS, ["--weights", "absent.json"], 2, "absent.json"),
    ],
)
def test_failures_explain_themselves_and_write_nothing(run, files, tmp_path, bids, options, status, message):
    result = run(files(bids=bids), *options)
    assert result.exit_code == status
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["input0"]


def test_assign_does_not_import_django(files, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "chairside", "assign", files(bids=BIDS)]
    done = subprocess.run(
        [*command, "--reviews=1", "--out", tmp_path / "out"], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "ortools" in done.stderr
    assert not re.search(r"\| +django", done.stderr)


@pytest.mark.parametrize("name", ["00037-00000001.cat", "00037-00000003.cat"])
def test_aamas_reaches_the_optimum_of_highs(run, reference_data, tmp_path, name):
    path = reference_data / "preflib-bids" / name
    text = path.read_text()
    categories = [category.lower() for category in re.findall(r"CATEGORY NAME \d+: (.*)", text)]
    lines = [line.split(":")[1] for line in text.splitlines() if not line.startswith("#")]
    gains = np.full((int(re.search(r"ALTERNATIVES: (\d+)", text)[1]), len(lines)), np.nan)
    for reviewer, line in enumerate(lines):
        groups = json.loads(f"[{line}]".replace("{", "[").replace("}", "]"))
        for category, papers in zip(categories, groups, strict=True):
            gain = {"yes": 5, "maybe": 4, "conflict": np.nan}.get(category, 0)
            gains[np.array(papers, dtype=int) - 1, reviewer] = gain
    load = 3 * len(gains) // len(lines)
    conflicts = map(tuple, np.argwhere(np.isnan(gains)))
    optimum = -linear_optimum(-np.nan_to_num(gains), 3, load, load + 1, conflicts)

    assert run(path, "--objective", "bids").report["objective"] == pytest.approx(optimum)
    rows = list(csv.DictReader((tmp_path / "out").read_text().splitlines()))
    assert sum(gains[int(row["paper"]) - 1, int(row["reviewer"]) - 1] for row in rows) == pytest.approx(
        optimum
    )


@pytest.mark.parametrize(("options", "published"), [([], "201.884880"), (["--min-load", 2], "150.043125")])
def test_midl_reaches_the_published_totals(run, reference_data, tmp_path, options, published):
    np.save(tmp_path / "scores.npy", np.load(reference_data / "midl-affinity" / "scores.npy").T)
    result = run(tmp_path / "scores.npy", "--objective", "score", "--max-load", 4, *options)
    assert f"{result.report['objective']:.6f}" == published


SCORES = "paper,reviewer,score\n1,a,9\n1,b,5\n1,c,1\n2,a,9\n2,b,6\n2,c,2\n"
BY_SCORE = ["--objective", "score", "--reviews", 1, "--max-load", 2]


@pytest.mark.parametrize(
    ("options", "objective", "removed"),
    [
        (["--change-cost", 3.5], 18, [["1", "b"], ["2", "c"]]),
        (["--change-cost", 4.5], 14, [["2", "c"]]),
        (["--change-cost", 1e9], 7, []),
        ([], 7, []),
        (["--drop", "b"], 11, [["1", "b"]]),
        (["--lower", "c=0", "--withdraw", "1"], 9, [["1", "b"], ["2", "c"]]),
        (["--only-paper", "2"], 14, [["2", "c"]]),
        (["--one-more", "2"], 16, []),
    ],
)
def test_rebalancing_and_late_changes(run, files, options, objective, removed):
    previous = files(old="paper,reviewer\n1,b\n2,c\n3,a\n") / "old.csv"
    result = run(files(scores=SCORES), *BY_SCORE, "--previous", previous, *options)
    assert (result.report["objective"], result.report["removed"]) == (objective, [["3", "a"], *removed])
    assert "paper 3: remove a" in result.stderr


def test_the_objective_leaves_out_the_load_penalty(run, files):
    result = run(files(scores=SCORES), *BY_SCORE, "--load-penalty", 3.5, "--compare-loads")
    assert result.report["objective"] == 15
    assert (result.report["loads"], result.report["loads_without_penalty"]) == ([1, 2], [2, 0, 1])


def test_a_quota_and_a_partial_assignment(run, files):
    folder = files(scores=SCORES, reviewers="id,tags\na,\nb,\nc,theory\n")
    assert run(folder, *BY_SCORE, "--require", "theory").report["objective"] == 3
    report = run(folder, "--reviews", 4, "--partial").report
    assert report["unfilled"] == {"1": 1, "2": 1}
