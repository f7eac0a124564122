"""A signal on disk: a float32 matrix, and beside it the ids of its rows and columns with its summary."""

import hashlib
import secrets
from pathlib import Path

import numpy as np

from apps.conferences.models import Conference
from apps.conferences.roster import Roster, positions_in
from apps.profiles.models import Signal
from chairside import Scores
from chairside._arrays import row_blocks
from chairside._scores import ScoreSummary


def _paths(conference: Conference, name: str) -> tuple[Path, Path]:
    folder = conference.folder / "signals"
    return folder / f"{name}.npy", folder / f"{name}.ids.npz"


def write_signal(conference: Conference, scores: Scores) -> tuple[str, str]:
    """Write the matrix, outside any transaction, and return its name and a digest of its values."""
    name, digest = secrets.token_hex(16), hashlib.sha256()
    path = _paths(conference, name)[0]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stream:
        np.lib.format.write_array_header_1_0(
            stream, {"descr": "<f4", "fortran_order": False, "shape": scores.shape}
        )
        for rows in row_blocks(scores.shape):
            block = scores.block(rows).astype("<f4").tobytes()
            stream.write(block)
            digest.update(block)
    summary = ScoreSummary.of(np.load(path, mmap_mode="r"))
    np.savez(path.with_suffix(".summary.npz"), **vars(summary))
    return name, digest.hexdigest()


def label_signal(conference: Conference, name: str, paper_ids: list[int], reviewer_ids: list[int]) -> None:
    """Say whose rows and columns they are. New papers and people get their ids only when they are stored."""
    np.savez(_paths(conference, name)[1], papers=paper_ids, reviewers=reviewer_ids)


def delete_signal_files(conference: Conference, name: str) -> None:
    for path in _paths(conference, name)[0].parent.glob(f"{name}.*"):
        path.unlink()


def read_signal(conference: Conference, signal: Signal, roster: Roster) -> Scores:
    matrix_path, ids_path = _paths(conference, signal.name)
    with np.load(ids_path) as ids, np.load(matrix_path.with_suffix(".summary.npz")) as stored:
        summary = ScoreSummary(
            float(stored["low"]), float(stored["high"]), stored["row_means"], stored["scored_columns"]
        )
        places = []
        for own, wanted in ((ids["papers"], roster.paper_ids), (ids["reviewers"], roster.reviewer_ids)):
            order = np.argsort(own)
            found = positions_in(own[order], wanted)
            places.append(np.where(found >= 0, order[found], -1))
    return Scores._stored(np.load(matrix_path, mmap_mode="r"), places[0], places[1], summary)
