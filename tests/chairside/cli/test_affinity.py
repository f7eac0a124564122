import csv
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from click.testing import CliRunner

from chairside.cli import main
from chairside.formats import read_conference
from tests.models import make_model

CONFERENCE = {
    "papers": 'id,title\n"1,%s",The cat\n=2,A star\n',
    "reviewers": "id\n100%d\nsky\nnew\n",
    "publications": "reviewer,title\n100%d,Cat and kitten\nsky,Star and galaxy\n",
}


@pytest.fixture
def run(tmp_path, files, monkeypatch):
    monkeypatch.setenv("CHAIRSIDE_MODEL", make_model(tmp_path / "model"))
    monkeypatch.setenv("CHAIRSIDE_CACHE_DIR", str(tmp_path / "cache"))

    def invoke(command, *options, out="scores.csv", **texts):
        arguments = [command, files(**CONFERENCE | texts), "--out", tmp_path / out, *options]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return invoke


@pytest.mark.parametrize("method", ["hybrid", "tfidf", "superdoc", "lm", "embedding"])
def test_both_kinds_of_file_hold_every_pair_and_can_be_read_back(run, files, tmp_path, method):
    assert "No publications for reviewer new" in run("affinity", "--method", method).stderr
    run("affinity", "--method", method, out="scores.npy")
    matrix = np.load(tmp_path / "scores.npy")
    assert matrix.argmax(axis=1).tolist() == [0, 1]
    np.testing.assert_allclose(matrix[:, 2], matrix[:, :2].mean(axis=1), atol=1e-6)
    read = read_conference([files(**CONFERENCE), tmp_path / "scores.csv"]).conference
    np.testing.assert_allclose(read.scores.block(slice(None)), matrix, atol=1e-6)
    assert "\n=" not in (tmp_path / "scores.csv").read_text()


@pytest.mark.parametrize(
    ("options", "first"), [([], "100%d"), (["--mix", "0.1"], "100%d"), (["--mix", "0.9"], "sky")]
)
def test_assign_computes_the_scores_or_mixes_them_with_the_given_ones(run, tmp_path, options, first):
    contrary = 'paper,reviewer,score\n"1,%s",sky,9\n"1,%s",100%d,1\n=2,sky,1\n=2,100%d,9\n'
    result = run("assign", "--reviews", 1, "--affinity", "hybrid", *options, scores=contrary, out="pairs.csv")
    assert ("are replaced" in result.stderr) == (not options)
    with (tmp_path / "pairs.csv").open() as file:
        assert next(csv.DictReader(file))["reviewer"] == first


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        (["--model", "/no/such/folder"], {}, "choose the method tfidf"),
        (["--mix", "0.5"], {}, "the input has none"),
        (["--mix", "nan"], {"scores": "paper,reviewer,score\n=2,sky,1\n"}, "from 0 to 1"),
        (["--clustered"], {}, "goes with --method superdoc"),
        ([], {"publications": "reviewer,title\n"}, "no publications"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(run, tmp_path, options, texts, message):
    result = run("affinity", *options, **texts)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not list(tmp_path.glob("*scores*"))


def test_a_hub_that_refuses_is_reported_and_no_other_method_is_used(files, tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        result = subprocess.run(
            [sys.executable, "-m", "chairside", "affinity", files(**CONFERENCE), "--out", tmp_path / "out"],
            env=os.environ | settings | {"CHAIRSIDE_MODEL": ""},
            capture_output=True,
            text=True,
        )
        hub.shutdown()
    assert result.returncode == 2
    assert "could not be downloaded" in result.stderr and "tfidf" in result.stderr
    assert not (tmp_path / "out").exists()


def test_assign_starts_without_the_libraries_of_affinity():
    check = "import sys, chairside.cli._assign; sys.exit('chairside.text' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
