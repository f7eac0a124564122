"""Chairside's own plain files."""

import io
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from chairside._arrays import row_blocks
from chairside._conference import Author
from chairside._errors import Fault
from chairside._wording import listed
from chairside.formats import _cells as cells
from chairside.formats._builder import Builder, Place
from chairside.formats._files import InputFile
from chairside.formats._table import Table, find_table

Record = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    kind: str
    required: Mapping[str, Callable[[str], Any]]
    optional: Mapping[str, Callable[[str], Any]]
    add: Callable[[Builder, Record, Place], None]

    def fits(self, header: list[str]) -> bool:
        return all(column in header for column in self.required)

    def is_named_by(self, file: InputFile) -> bool:
        return bool({self.kind, self.kind.removesuffix("s"), f"{self.kind}s"} & _name_words(file))


def _name_words(file: InputFile) -> set[str]:
    return set(re.findall("[a-z]+", file.stem))


def _author_names(cell: str) -> list[str]:
    return [name.strip() for name in cells.text(cell).split(";")]


def _author_emails(cell: str) -> list[str]:
    return [cells.email(address) for address in cell.split(";")]


def _domains(cell: str) -> tuple[str, ...]:
    return cells.items(cell.lower())


def _add_paper(builder: Builder, record: Record, place: Place) -> None:
    paper_id = record.pop("id")
    if record.keys() & {"authors", "author_emails", "author_affiliations"}:
        known = builder.papers.entries.get(paper_id)
        earlier = known.authors if known else ()
        names = record.pop("authors", [author.name for author in earlier])
        emails = record.pop("author_emails", [author.email for author in earlier])
        places = record.pop("author_affiliations", [author.affiliation for author in earlier])
        record["authors"] = tuple(
            Author(name=name, email=email, affiliation=affiliation)
            for name, email, affiliation in zip_longest(names, emails, places, fillvalue="")
            if name or email or affiliation
        )
    builder.papers.define(paper_id, place, **record)


def _add_reviewer(builder: Builder, record: Record, place: Place) -> None:
    if "email" in record:
        record["emails"] = record.pop("email")
    low, high = record.get("min_load"), record.get("max_load")
    if low is not None and high is not None and low > high:
        builder.report(Fault(f"min_load {low} is above max_load {high}", *place))
    builder.reviewers.define(record.pop("id"), place, **record)


def _add_bid(builder: Builder, record: Record, place: Place) -> None:
    builder.add_bid(record["paper"], record["reviewer"], record["bid"], place)


def _add_conflict(builder: Builder, record: Record, place: Place) -> None:
    reason = record.get("reason") or "declared"
    builder.link(builder.conflicts, record["paper"], record["reviewer"], reason, place)


def _add_score(builder: Builder, record: Record, place: Place) -> None:
    if record["score"] is not None:
        builder.link(builder.scores, record["paper"], record["reviewer"], record["score"], place)


def _add_citation(builder: Builder, record: Record, place: Place) -> None:
    builder.link(builder.citations, record["paper"], record["reviewer"], 1, place)


def _add_publication(builder: Builder, record: Record, place: Place) -> None:
    if not record["title"]:
        builder.report(Fault("title is empty", *place))
    builder.add_publication(record.pop("reviewer"), place, **record)


def _add_assigned(builder: Builder, record: Record, place: Place) -> None:
    builder.link(builder.assignment, record.pop("paper"), record.pop("reviewer"), record, place)


def _add_review(builder: Builder, record: Record, place: Place) -> None:
    builder.link(builder.reviews, record.pop("paper"), record.pop("reviewer"), record, place)


_ID = {"id": cells.identifier}
_PAIR = {"paper": cells.identifier, "reviewer": cells.identifier}

LAYOUTS = [
    Layout(
        "papers",
        _ID,
        {
            **dict.fromkeys(["title", "abstract", "track", "file"], cells.text),
            "topics": cells.items,
            "authors": _author_names,
            "author_emails": _author_emails,
            "reviews": cells.count,
            "author_affiliations": _author_names,
            "conflict_domains": _domains,
            "collaborators": cells.items,
            "withdrawn": cells.flag,
        },
        _add_paper,
    ),
    Layout(
        "reviewers",
        _ID,
        {
            **dict.fromkeys(
                ["name", "affiliation", "dblp", "orcid", "easychair_id", "openreview_id"], cells.text
            ),
            **dict.fromkeys(["tracks", "topics", "tags"], cells.items),
            **dict.fromkeys(["min_load", "max_load"], cells.count),
            **dict.fromkeys(["semantic_scholar", "openalex", "publications_page"], cells.text),
            "conflict_domains": _domains,
            "collaborators": cells.items,
            "email": cells.emails,
            "role": cells.role,
        },
        _add_reviewer,
    ),
    Layout("bids", {**_PAIR, "bid": cells.bid}, {}, _add_bid),
    Layout("conflicts", _PAIR, {"reason": cells.text}, _add_conflict),
    Layout("scores", {**_PAIR, "score": cells.number}, {}, _add_score),
    Layout("citations", _PAIR, {"evidence": cells.text}, _add_citation),
    Layout(
        "publications",
        {"reviewer": cells.identifier, "title": cells.text},
        {"abstract": cells.text, "year": cells.count, "authors": cells.items},
        _add_publication,
    ),
    Layout(
        "assignment", _PAIR, {"role": cells.role, "pinned": cells.flag, "started": cells.flag}, _add_assigned
    ),
    Layout("reviews", _PAIR, {"score": cells.number, "confidence": cells.number}, _add_review),
]


def read_table(file: InputFile, text: str, builder: Builder) -> tuple[str, int]:
    """Read one plain file, and return its kind and its number of rows."""
    table = find_table(file, text, lambda header: any(layout.fits(header) for layout in LAYOUTS))
    if table is None:
        raise file.error(_missing_header(file))
    layout = _layout_of(table)
    rows = 0
    for row, record in table.records({**layout.required, **layout.optional}, builder.report):
        layout.add(builder, record, (file.name, row))
        rows += 1
    return layout.kind, rows


def _missing_header(file: InputFile) -> str:
    for layout in LAYOUTS:
        if layout.is_named_by(file):
            return f"there is no header row with the columns {listed(list(layout.required))}"
    return "no known header was found; a table needs the column id, or the columns paper and reviewer"


def _layout_of(table: Table) -> Layout:
    """The name decides; failing that, the columns must point to one layout."""
    file, header = table.file, table.header
    fitting = [layout for layout in LAYOUTS if layout.fits(header)]
    named = [layout for layout in fitting if layout.is_named_by(file)]
    if not named and any(file.stem == layout.kind for layout in LAYOUTS):
        raise file.error(_missing_header(file), table.header_row)
    candidates = named or fitting
    known = [sum(name in header for name in (*each.required, *each.optional)) for each in candidates]
    best = [layout for layout, count in zip(candidates, known, strict=True) if count == max(known)]
    # A bare score column means affinities; reviews are known by their name or their confidence column.
    if len(best) == 1 or [layout.kind for layout in best] == ["scores", "reviews"]:
        return best[0]
    names = " or ".join(f"{layout.kind}.csv" for layout in best)
    raise file.error(f"its columns do not say what it holds; rename it to {names}", table.header_row)


def read_matrix(file: InputFile, builder: Builder) -> tuple[str, int]:
    """Read `scores.npy`."""
    try:
        if isinstance(file.content, bytes):
            matrix = np.load(io.BytesIO(file.content))
        else:
            matrix = np.load(file.content, mmap_mode="r")
    except (ValueError, EOFError, OSError) as error:
        raise file.error(f"this NumPy file cannot be read ({error})") from error
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub" or not matrix.size:
        raise file.error("scores must be a papers × reviewers matrix of numbers")
    if builder.matrix:
        raise file.error(f"{builder.matrix[0]} is a score matrix too; give only one of them")
    if matrix.dtype not in (np.float32, np.float64):
        matrix = matrix.astype(np.float32 if matrix.dtype.itemsize < 4 else np.float64)
    for rows in row_blocks(matrix.shape):
        if (infinite := np.isinf(matrix[rows]).any(axis=1)).any():
            raise file.error(
                "a score is infinite; list conflicts in conflicts.csv",
                rows.start + int(infinite.argmax()) + 1,
            )
    builder.matrix = file.name, matrix
    return "scores", len(matrix)
