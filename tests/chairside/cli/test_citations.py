import csv

from click.testing import CliRunner

from chairside.cli import main
from tests.pdfs import make_pdf

REVIEWERS = "id,name\nada,Ada Okafor\nben,Ben Okafor\n"
REFERENCE = "[1] A. Okafor. Darning. 2020."


def run(folder):
    out = folder.parent / "out.csv"
    result = CliRunner().invoke(main, ["citations", str(folder), "--out", str(out)], catch_exceptions=False)
    return result, list(csv.reader(out.read_text().splitlines())) if out.exists() else None


def test_unreadable_pdfs_are_reported_and_the_rest_go_on(files):
    folder = files(reviewers=REVIEWERS)
    pdfs = {
        "1": b"%PDF-1.4 and no more",
        "2": make_pdf("Secret", password="word"),
        "3": make_pdf("", scanned=True),
        "4": make_pdf("An abstract alone."),
        "5": make_pdf("By Ben Okafor", f"References\n{REFERENCE}"),
    }
    for stem, content in pdfs.items():
        (folder / f"{stem}.pdf").write_bytes(content)
    result, rows = run(folder)
    assert result.exit_code == 0
    assert rows == [["paper", "reviewer", "evidence", "strength"], ["5", "ada", REFERENCE, "1.0"]]
    for stem, cause in zip("1234", ["damaged", "encrypted", "scan", "no reference list"], strict=True):
        assert any(line.startswith(f"{stem}.pdf") and cause in line for line in result.stderr.splitlines())


def test_the_papers_file_can_name_a_papers_pdf(files):
    folder = files(reviewers=REVIEWERS, papers="id,file\n7,socks.pdf\n8,\n")
    (folder / "socks.pdf").write_bytes(make_pdf(f"References\n{REFERENCE}"))
    result, rows = run(folder)
    assert rows[1][:2] == ["7", "ada"]
    assert "no PDF for paper 8" in result.stderr


def test_without_any_pdf_the_input_is_bad(files):
    result, rows = run(files(reviewers=REVIEWERS, papers="id\n7\n"))
    assert (result.exit_code, rows) == (2, None)
    assert "No paper has a PDF" in result.stderr
