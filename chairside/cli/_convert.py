from pathlib import Path

import click

from chairside._errors import Fault, InputError
from chairside._wording import counted, listed
from chairside.cli._io import input_paths, read_input, say, write_outputs
from chairside.formats._plain_writing import PLAIN_NAMES, plain_files


@click.command()
@input_paths
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@click.option("--score-question", metavar="WORDS", help="Words of the review form's question for the score.")
@click.option("--confidence-question", metavar="WORDS", help="Words of its question for the confidence.")
def convert(
    paths: tuple[Path, ...], out: Path, score_question: str | None, confidence_question: str | None
) -> None:
    """Turn the exports of CMT, EasyChair, HotCRP or OpenReview in PATH into the plain files."""
    questions = {"score": score_question, "confidence": confidence_question}
    conference = read_input(paths, questions={field: words for field, words in questions.items() if words})
    files = plain_files(conference)
    if stale := [name for name in PLAIN_NAMES if name not in files and (out / name).exists()]:
        cause = f"it already holds {listed(stale)}, which would be read too; choose an empty folder"
        raise InputError(Fault(cause, str(out)))
    write_outputs({out / name: content for name, content in files.items()})
    papers, reviewers = conference.shape
    say(f"Wrote {counted(papers, 'paper')} and {counted(reviewers, 'reviewer')} to {out}.")
