"""Collects what the files say, by id, and resolves it into one conference."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np

from chairside._arrays import Floats, Ints
from chairside._conference import (
    NO_BID,
    AssignedPair,
    Conference,
    Paper,
    Publication,
    Review,
    Reviewer,
)
from chairside._errors import Fault, InputError
from chairside._pairs import Pairs
from chairside._scores import Scores
from chairside.formats._cells import CONFLICT

MAX_FAULTS = 100
MAX_SCORE_CELLS = 1_000_000_000
_EXACT_SCORE_CELLS = 8_000_000

Place = tuple[str, int | None]
"""A file's name and a row in it."""

_Entry = TypeVar("_Entry", Paper, Reviewer)


class Register(Generic[_Entry]):
    """The papers or the reviewers. Files may mention an id before another file defines it."""

    def __init__(self, noun: str, create: Callable[..., _Entry], report: Callable[[Fault], None]) -> None:
        self.noun = noun
        self.entries: dict[str, _Entry] = {}
        self.listed: dict[str, Place] = {}
        self._create: Callable[..., _Entry] = create
        self._report = report
        self._mentions: dict[str, int] = {}
        self._first_mentions: list[Place] = []

    def define(self, entry_id: str, place: Place, **fields: Any) -> None:
        """Add an entry, or set the given fields of one that is known already."""
        known = self.entries.get(entry_id)
        entry = replace(known, **fields) if known else self._create(id=entry_id, **fields)
        earlier = self.listed.setdefault(entry_id, place)
        if earlier[0] == place[0] and earlier != place and entry != known:
            self._report(Fault(f'{self.noun} "{entry_id}" differs from its row {earlier[1]}', *place))
        self.entries[entry_id] = entry

    def mention(self, entry_id: str, place: Place) -> int:
        """A provisional number, which `resolve` turns into a position."""
        number = self._mentions.get(entry_id)
        if number is None:
            number = self._mentions[entry_id] = len(self._mentions)
            self._first_mentions.append(place)
        return number

    def resolve(self, aliases: dict[str, str]) -> Ints:
        if not self.entries:
            self.entries = {entry_id: self._create(id=entry_id) for entry_id in self._mentions}
        positions = {entry_id: at for at, entry_id in enumerate(self.entries)}
        resolved = []
        for entry_id, place in zip(self._mentions, self._first_mentions, strict=True):
            resolved.append(positions.get(entry_id, positions.get(aliases.get(entry_id, ""), -1)))
            if resolved[-1] < 0:
                self._report(Fault(f'{self.noun} "{entry_id}" is not among the {self.noun}s', *place))
        return np.array(resolved, dtype=np.int64)


@dataclass
class _Links:
    """One kind of paper-reviewer rows, under provisional numbers."""

    noun: str
    papers: list[int] = field(default_factory=list)
    reviewers: list[int] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)


class Builder:
    def __init__(self, known: Conference | None) -> None:
        self.faults: list[Fault] = []
        self.papers = Register("paper", Paper, self.report)
        self.reviewers = Register("reviewer", Reviewer, self.report)
        if known:
            self.papers.entries = {paper.id: paper for paper in known.papers}
            self.reviewers.entries = {reviewer.id: reviewer for reviewer in known.reviewers}
        self.bids = _Links("bid")
        self.conflicts = _Links("conflict")
        self.scores = _Links("score")
        self.citations = _Links("citation")
        self.assignment = _Links("assignment")
        self.reviews = _Links("review")
        self.matrix: tuple[str, Floats] | None = None
        self._publications: list[Publication] = []

    def report(self, fault: Fault) -> None:
        self.faults.append(fault)
        if len(self.faults) == MAX_FAULTS:
            raise InputError(*self.faults, f"Reading stopped after these {MAX_FAULTS} problems.")

    def link(self, links: _Links, paper: str, reviewer: str, value: Any, place: Place) -> None:
        links.papers.append(self.papers.mention(paper, place))
        links.reviewers.append(self.reviewers.mention(reviewer, place))
        links.values.append(value)
        links.places.append(place)

    def add_bid(self, paper: str, reviewer: str, level: int, place: Place) -> None:
        if level == CONFLICT:
            self.link(self.conflicts, paper, reviewer, "declared in the bids", place)
        else:
            self.link(self.bids, paper, reviewer, level, place)

    def add_publication(self, reviewer: str, place: Place, **fields: Any) -> None:
        self._publications.append(Publication(reviewer=self.reviewers.mention(reviewer, place), **fields))

    def build(self) -> Conference:
        # A row that failed to define an id would otherwise be blamed again at each mention.
        self._stop_at_faults()
        matrix_scores = self._matrix_scores()
        self._paper_at = self.papers.resolve({})
        self._reviewer_at = self.reviewers.resolve(self._address_owners())
        self._stop_at_faults()
        bids = self._pairs(self.bids, np.int8)
        conference = Conference(
            papers=list(self.papers.entries.values()),
            reviewers=[_with_own_address(reviewer) for reviewer in self.reviewers.entries.values()],
            bids=bids.where(bids.values != NO_BID),
            conflicts=self._pairs(self.conflicts, object, must_agree=False),
            citations=self._pairs(self.citations, np.int8),
            scores=matrix_scores or self._listed_scores(),
            publications=[
                replace(publication, reviewer=int(self._reviewer_at[publication.reviewer]))
                for publication in self._publications
            ],
            assignment=self._records(self.assignment, AssignedPair),
            reviews=self._records(self.reviews, Review),
        )
        self._check_pins(conference)
        self._stop_at_faults()
        return conference

    def _stop_at_faults(self) -> None:
        if self.faults:
            raise InputError(*self.faults)

    def _address_owners(self) -> dict[str, str]:
        owners: dict[str, str] = {}
        for reviewer in self.reviewers.entries.values():
            for email in _with_own_address(reviewer).emails:
                if (owner := owners.setdefault(email, reviewer.id)) != reviewer.id:
                    place = self.reviewers.listed.get(reviewer.id) or self.reviewers.listed[owner]
                    self.report(Fault(f'reviewers "{owner}" and "{reviewer.id}" both have {email}', *place))
        return owners

    def _pairs(self, links: _Links, dtype: Any, *, must_agree: bool = True) -> Pairs:
        papers, reviewers = self._paper_at[links.papers], self._reviewer_at[links.reviewers]
        values = np.array(links.values, dtype=dtype)
        pairs = Pairs(papers, reviewers, values)
        if must_agree and len(pairs) < len(values):
            for at in np.flatnonzero(pairs.lookup(papers, reviewers, 0) != values):
                first = np.argmax((papers == papers[at]) & (reviewers == reviewers[at]))
                file, row = links.places[first]
                self.report(
                    Fault(f"this pair has another {links.noun} in {file}, row {row}", *links.places[at])
                )
        return pairs

    def _records(self, links: _Links, create: Callable[..., Any]) -> list[Any]:
        pairs = self._pairs(links, object)
        return [
            create(paper=paper, reviewer=reviewer, **fields)
            for (paper, reviewer), fields in zip(pairs, pairs.values, strict=True)
        ]

    def _listed_scores(self) -> Scores | None:
        if not self.scores.values:
            return None
        shape = len(self.papers.entries), len(self.reviewers.entries)
        if shape[0] * shape[1] > MAX_SCORE_CELLS:
            cause = f"papers × reviewers may be {MAX_SCORE_CELLS:,} at most"
            raise InputError(Fault(cause, self.scores.places[0][0]))
        pairs = self._pairs(self.scores, np.float64)
        dtype = np.float64 if shape[0] * shape[1] <= _EXACT_SCORE_CELLS else np.float32
        matrix = np.full(shape, np.nan, dtype=dtype)
        matrix[pairs.papers, pairs.reviewers] = pairs.values
        return Scores(matrix)

    def _matrix_scores(self) -> Scores | None:
        if not self.matrix:
            return None
        name, matrix = self.matrix
        if self.scores.values:
            raise InputError(Fault(f"{self.scores.places[0][0]} has scores too; give only one of them", name))
        registers: list[Register[Any]] = [self.papers, self.reviewers]
        for register, size in zip(registers, matrix.shape, strict=True):
            if not register.entries:
                for number in range(1, size + 1):
                    register.define(str(number), (name, None))
        paper_ids, reviewer_ids = (list(r.listed or r.entries) for r in registers)
        expected = len(paper_ids), len(reviewer_ids)
        if matrix.shape != expected:
            hint = "; transpose it" if matrix.shape == expected[::-1] else ""
            raise InputError(
                Fault(
                    f"the matrix is {matrix.shape[0]} × {matrix.shape[1]}, but there are "
                    f"{expected[0]} papers × {expected[1]} reviewers{hint}",
                    name,
                )
            )
        return Scores(
            matrix,
            rows=_places(list(self.papers.entries), paper_ids),
            columns=_places(list(self.reviewers.entries), reviewer_ids),
        )

    def _check_pins(self, conference: Conference) -> None:
        links = self.assignment
        if not links.values:
            return
        papers, reviewers = self._paper_at[links.papers], self._reviewer_at[links.reviewers]
        reasons = conference.all_conflicts().lookup(papers, reviewers, "")
        for reason, fields, place in zip(reasons, links.values, links.places, strict=True):
            if reason and fields.get("pinned"):
                self.report(Fault(f"this pair is pinned, but has a conflict ({reason})", *place))


def _with_own_address(reviewer: Reviewer) -> Reviewer:
    if "@" not in reviewer.id or reviewer.id in reviewer.emails:
        return reviewer
    return replace(reviewer, emails=(*reviewer.emails, reviewer.id))


def _places(ids: list[str], order: list[str]) -> Ints:
    place = {entry_id: at for at, entry_id in enumerate(order)}
    return np.array([place.get(entry_id, -1) for entry_id in ids], dtype=np.int64)
