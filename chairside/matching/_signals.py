"""The evidence about each pair, in the form that costs and metrics need."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from chairside._arrays import Bools, Floats, Ints
from chairside._conference import NO_BID, Conference
from chairside._pairs import Pairs

_LEVEL_SEPARATOR = re.compile(r"\s*->\s*|\s+[>/]\s+|\s*::\s*|:\s+")
_Label = tuple[str, str]

FULL_GRADE = 4
_RELATED_GRADE = 1


class TopicMatch:
    """Whether a paper and a reviewer share a subject area or, where either has none, a track.

    The grade of a match is 4 of 4, less 1 for each side to whom the area is secondary. Two different areas
    under one heading ("Learning -> Kernels", "Learning -> Bandits") have grade 1, and are no match.
    """

    def __init__(self, conference: Conference) -> None:
        paper_labels = [
            _labels(paper.topics, [paper.track] if paper.track else [], always="a", if_no_areas="b")
            for paper in conference.papers
        ]
        reviewer_labels = [
            _labels(reviewer.topics, reviewer.tracks, always="b", if_no_areas="a")
            for reviewer in conference.reviewers
        ]
        shared = sorted(set().union(*paper_labels) & set().union(*reviewer_labels))
        self.is_present = any(kind != "heading" for kind, _ in shared)
        self.is_graded = bool(shared)
        # Row 0 matches nobody. A label then has a row for papers that hold it first, and one for the rest.
        row_of = {label: 1 + 2 * at for at, label in enumerate(shared)}
        self._grades = np.zeros((1 + 2 * len(shared), len(reviewer_labels)), dtype=np.uint8)
        for reviewer, labels in enumerate(reviewer_labels):
            for label in labels.keys() & row_of.keys():
                grade = FULL_GRADE - labels[label]
                both = (_RELATED_GRADE,) * 2 if label[0] == "heading" else (grade, grade - 1)
                self._grades[row_of[label] : row_of[label] + 2, reviewer] = both
        rows = [[row_of[label] + own[label] for label in own.keys() & row_of.keys()] for own in paper_labels]
        self._counts = np.array([len(own) for own in rows], dtype=np.int64)
        self._rows = np.zeros((len(rows), self._counts.max(initial=1)), dtype=np.int64)
        self._rows[np.arange(self._rows.shape[1]) < self._counts[:, None]] = list(chain.from_iterable(rows))

    def grades(self, papers: slice) -> Ints:
        return self._grades[self._rows[papers, : self._counts[papers].max(initial=1)]].max(axis=1)

    def grades_at(self, papers: Ints, reviewers: Ints) -> Ints:
        return self._grades[self._rows[papers], np.asarray(reviewers)[..., None]].max(axis=-1)

    def block(self, papers: slice) -> Bools:
        return self.grades(papers) > _RELATED_GRADE

    def at(self, papers: Ints, reviewers: Ints) -> Bools:
        return self.grades_at(papers, reviewers) > _RELATED_GRADE


def _labels(
    areas: Sequence[str], tracks: Sequence[str], *, always: str, if_no_areas: str
) -> dict[_Label, bool]:
    """Each label, and whether it is secondary.

    Each side's conditional track label meets the other side's unconditional one.
    """
    kinds = [always] if areas else [always, if_no_areas]
    labels = {(kind, track.casefold()): False for kind in kinds for track in tracks}
    for at, area in enumerate(map(str.casefold, areas)):
        labels.setdefault(("area", area), at > 0)
        labels["heading", _heading(area)] = False
    return labels


@lru_cache(maxsize=4096)
def _heading(area: str) -> str:
    return _LEVEL_SEPARATOR.split(area, maxsplit=1)[0]


class Signals:
    def __init__(self, conference: Conference) -> None:
        self.conference = conference

    @cached_property
    def conflicts(self) -> Pairs:
        return self.conference.all_conflicts()

    @cached_property
    def bids(self) -> Pairs:
        """A bid on a conflicted pair can never be met, so it does not count."""
        return self.conference.bids.without(self.conflicts)

    @cached_property
    def topics(self) -> TopicMatch:
        return TopicMatch(self.conference)

    def bid_levels(self, papers: Ints, reviewers: Ints) -> Ints:
        return self.bids.lookup(papers, reviewers, NO_BID)

    def scores_at(self, papers: Ints, reviewers: Ints) -> Floats:
        scores = self.conference.scores
        return scores.at(papers, reviewers) if scores else np.full(len(papers), np.nan)
