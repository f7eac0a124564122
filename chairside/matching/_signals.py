"""The evidence about each pair, in the form that costs and metrics need."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from chairside._arrays import Bools, Floats, Ints
from chairside._conference import NO_BID, Conference
from chairside._pairs import Pairs


class TopicMatch:
    """Whether a paper and a reviewer share a subject area or, where either has none, a track."""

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
        self.is_present = bool(shared)
        self._papers = _bit_sets(paper_labels, shared)
        self._reviewers = _bit_sets(reviewer_labels, shared)

    def block(self, papers: slice) -> Bools:
        matches = np.zeros((papers.stop - papers.start, self._reviewers.shape[1]), dtype=bool)
        for paper_bits, reviewer_bits in zip(self._papers, self._reviewers, strict=True):
            matches |= (paper_bits[papers, None] & reviewer_bits) != 0
        return matches

    def at(self, papers: Ints, reviewers: Ints) -> Bools:
        return np.count_nonzero(self._papers[:, papers] & self._reviewers[:, reviewers], axis=0) > 0


def _labels(
    areas: Sequence[str], tracks: Sequence[str], *, always: str, if_no_areas: str
) -> set[tuple[str, str]]:
    """Each side's conditional track label meets the other side's unconditional one."""
    kinds = [always] if areas else [always, if_no_areas]
    return {("area", area.casefold()) for area in areas} | {
        (kind, track.casefold()) for kind in kinds for track in tracks
    }


def _bit_sets(label_sets: list[set[tuple[str, str]]], vocabulary: list[tuple[str, str]]) -> Ints:
    """Words × holders, with a bit for each label."""
    bit_of = {label: bit for bit, label in enumerate(vocabulary)}
    words = np.zeros((-(-len(vocabulary) // 32), len(label_sets)), dtype=np.uint32)
    for holder, labels in enumerate(label_sets):
        for label in labels & bit_of.keys():
            word, bit = divmod(bit_of[label], 32)
            words[word, holder] |= 1 << bit
    return words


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
