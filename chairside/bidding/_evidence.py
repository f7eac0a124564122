"""What speaks for a reviewer wanting a paper: the similarity of their texts, and the areas they share."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from chairside._arrays import Floats, Ints
from chairside._conference import Conference
from chairside._scores import Scores

# Neighbouring columns share cache lines, so reading several costs little more than reading one.
_COLUMNS_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Evidence:
    """For one reviewer, over all papers. `luck` orders papers that are equally good."""

    similarity: Floats
    shared: Ints
    luck: Ints

    def totals(self, alpha: float) -> Floats:
        return alpha * self.similarity + (self.shared - 1)

    def order(self, scores: Floats | Ints) -> Ints:
        """The papers from the highest score down."""
        return np.lexsort((self.luck, -scores))


class PaperIndex:
    """The papers' side of the evidence, which is the same for all reviewers."""

    def __init__(self, ids: Sequence[str], areas: Iterable[Sequence[str]]) -> None:
        self._hashes = np.array([zlib.crc32(paper.encode()) for paper in ids], dtype=np.uint32)
        holders = defaultdict(list)
        for paper, own in enumerate(areas):
            for area in set(map(str.casefold, own)):
                holders[area].append(paper)
        self._holders = {area: np.array(papers) for area, papers in holders.items()}

    def shared(self, areas: Iterable[str]) -> Ints:
        counts = np.zeros(len(self._hashes), dtype=np.int16)
        for area in set(map(str.casefold, areas)) & self._holders.keys():
            counts[self._holders[area]] += 1
        return counts

    def evidence(self, reviewer_id: str, areas: Iterable[str], similarity: Floats) -> Evidence:
        # By file order, ties would send everyone to the same few papers. Ids make the order lasting.
        luck = (self._hashes ^ np.uint32(zlib.crc32(reviewer_id.encode()))) * np.uint32(0x9E3779B1)
        return Evidence(similarity, self.shared(areas), luck)


def similarities(scores: Scores | None, papers: Ints, reviewers: Ints) -> Floats:
    """Reviewers × papers. A pair with no score has 0, or the lowest score if that is negative."""
    if not scores:
        return np.zeros((len(reviewers), len(papers)))
    values = np.ascontiguousarray(scores.at(papers[:, None], reviewers[None, :]).T)
    values[np.isnan(values)] = min(scores.bounds[0], 0)
    return values


def evidence_of(
    conference: Conference, reviewers: Ints, replaced: Mapping[int, Floats] | None = None
) -> Iterator[Evidence]:
    """That of each of these reviewers in turn. `replaced` has the similarities that supersede the scores."""
    index = PaperIndex([p.id for p in conference.papers], (p.topics for p in conference.papers))
    papers = np.arange(len(conference.papers))
    for start in range(0, len(reviewers), _COLUMNS_AT_ONCE):
        chosen = reviewers[start : start + _COLUMNS_AT_ONCE]
        for at, row in zip(chosen.tolist(), similarities(conference.scores, papers, chosen), strict=True):
            reviewer = conference.reviewers[at]
            yield index.evidence(reviewer.id, reviewer.topics, (replaced or {}).get(at, row))


def sample_of(positions: Ints, most: int) -> Ints:
    """All of them, or `most` chosen at random: always the same ones, in order."""
    if len(positions) <= most:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, most, replace=False))


def on_scale_of(values: Floats, scale: Floats) -> Floats:
    """Values in the order of `values`, but distributed like `scale`. Equal ones stay equal."""
    ranks = np.searchsorted(np.sort(values), values)
    return np.sort(scale)[ranks * (len(scale) - 1) // max(len(values) - 1, 1)]
