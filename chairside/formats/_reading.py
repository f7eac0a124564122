"""Recognises each file and hands it to its reader."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path, PurePosixPath

import numpy as np

from chairside._conference import Conference
from chairside._errors import Fault, InputError
from chairside._progress import Progress, silent
from chairside.formats import _plain, _preflib
from chairside.formats._builder import MAX_FAULTS, Builder
from chairside.formats._files import InputFile, input_files

_DATA_SUFFIXES = {".csv", ".tsv", ".txt", ".cat", ".npy", ".pdf"}


@dataclass(frozen=True)
class FileReport:
    """What a file was taken for. `kind` is empty for a file that was passed over."""

    name: str
    kind: str
    rows: int


@dataclass(frozen=True)
class Reading:
    conference: Conference
    files: list[FileReport]


def read_conference(
    paths: Iterable[str | PathLike[str]], *, known: Conference | None = None, on_progress: Progress = silent
) -> Reading:
    """Read files, folders and zip archives that together describe one conference, or raise `InputError`.

    With `known`, the files may refer to its papers and reviewers. The result holds those too, updated by the
    files, but only the links (bids, conflicts and so on) that are in the files.
    """
    builder = Builder(known)
    reports = []
    try:
        files = list(input_files(Path(path) for path in paths))
        for done, file in enumerate(files):
            on_progress(done / len(files), f"Reading {file.name}")
            try:
                reports.append(FileReport(file.name, *_read(file, builder)))
            except InputError as error:
                if len(builder.faults) >= MAX_FAULTS:
                    raise
                builder.faults += error.faults
    except OSError as error:
        raise InputError(Fault(error.strerror or str(error), str(error.filename or ""))) from error
    if not builder.faults and not any(report.kind for report in reports):
        raise InputError("There are no files to read.")
    pdfs = {PurePosixPath(file.name).name: file for file in files if file.suffix == ".pdf"}
    if not builder.papers.entries:
        for name in pdfs:
            builder.papers.define(PurePosixPath(name).stem, (name, None))
    conference = builder.build()
    names = {paper.id: PurePosixPath(paper.file).name or f"{paper.id}.pdf" for paper in conference.papers}
    conference = replace(
        conference, pdfs={paper: pdfs[name] for paper, name in names.items() if name in pdfs}
    )
    if any(paper.withdrawn for paper in conference.papers):
        conference = conference.take(np.flatnonzero([not paper.withdrawn for paper in conference.papers]))
    return Reading(conference, reports)


def _read(file: InputFile, builder: Builder) -> tuple[str, int]:
    if not file.named_by_user and (file.suffix not in _DATA_SUFFIXES or file.stem == "readme"):
        return "", 0
    if file.suffix == ".pdf":
        return "PDF", 1
    if file.head(6) == b"\x93NUMPY":
        return _plain.read_matrix(file, builder)
    text = file.read_text()
    if not text.strip():
        raise file.error("the file is empty")
    if "\0" in text:
        raise file.error("this is not a text file")
    if _preflib.is_preflib(file, text):
        return _preflib.read_preflib(file, text, builder)
    return _plain.read_table(file, text, builder)
