"""The three objectives, as costs to minimise."""

import numpy as np

from chairside._arrays import Floats, Ints
from chairside._conference import Bid
from chairside._errors import InputError
from chairside._pairs import Pairs
from chairside._scores import Scores
from chairside.matching._loads import demands_of
from chairside.matching._options import Objective, Options
from chairside.matching._problem import Costs
from chairside.matching._signals import Signals, TopicMatch

_AFFINITY_DECAY = 0.1
_IRRITATION = 0.5


class SparseCosts:
    """A cost for each paper, and for some of its pairs another."""

    def __init__(self, usual: Floats, exceptions: Pairs, reviewer_count: int) -> None:
        self._usual, self._exceptions, self._reviewer_count = usual, exceptions, reviewer_count

    @property
    def bounds(self) -> tuple[float, float]:
        values = np.concatenate([self._usual, self._exceptions.values])
        return float(values.min(initial=0)), float(values.max(initial=0))

    def block(self, papers: slice) -> Floats:
        block = np.repeat(self._usual[papers, None], self._reviewer_count, axis=1)
        exceptions = self._exceptions.of_papers(papers)
        block[exceptions.papers - papers.start, exceptions.reviewers] = exceptions.values
        return block

    def at(self, papers: Ints, reviewers: Ints) -> Floats:
        return self._exceptions.lookup(papers, reviewers, self._usual[papers])


class NegatedScores:
    def __init__(self, scores: Scores) -> None:
        self._scores = scores

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self._scores.bounds
        return -max(high, 0), -min(low, 0)

    def block(self, papers: slice) -> Floats:
        block = self._scores.block(papers)
        block[np.isnan(block)] = 0
        return np.negative(block, out=block)

    def at(self, papers: Ints, reviewers: Ints) -> Floats:
        return -np.nan_to_num(self._scores.at(papers, reviewers))


class AffinityCosts:
    """PARA's exponential loss, stretched so that the best score costs 0 and the worst 1."""

    bounds = (0.0, 1.0)

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._means, self._unknown = scores.paper_means, ~scores.scored_reviewers

    def block(self, papers: slice) -> Floats:
        block = self._scores.block(papers)
        block[:, self._unknown] = self._means[papers, None]
        return self._loss(block)

    def at(self, papers: Ints, reviewers: Ints) -> Floats:
        scores = self._scores.at(papers, reviewers)
        return self._loss(np.where(self._unknown[reviewers], self._means[papers], scores))

    def _loss(self, scores: Floats) -> Floats:
        low, high = self._scores.bounds
        scaled = (np.fmax(scores, low, dtype=np.float64) - low) / (high - low or 1)
        at_best = np.exp(-_AFFINITY_DECAY)
        return np.clip((np.exp(-_AFFINITY_DECAY * scaled) - at_best) / (1 - at_best), 0, 1)


class TopicCosts:
    bounds = (0.0, 1.0)

    def __init__(self, match: TopicMatch) -> None:
        self._match = match

    def block(self, papers: slice) -> Floats:
        return 1.0 - self._match.block(papers)

    def at(self, papers: Ints, reviewers: Ints) -> Floats:
        return 1.0 - self._match.at(papers, reviewers)


class BlendCosts:
    """The weighted sum of the features that the conference has."""

    def __init__(self, signals: Signals, options: Options) -> None:
        self.features = blend_features(signals, options)
        self._weights = options.weights.shares()
        self._reviewer_count = signals.conference.shape[1]

    @property
    def bounds(self) -> tuple[float, float]:
        weighted = [np.multiply(f.bounds, self._weights[name]) for name, f in self.features.items()]
        low, high = sum(weighted, np.zeros(2))
        return float(low), float(high)

    def block(self, papers: slice) -> Floats:
        total = np.zeros((papers.stop - papers.start, self._reviewer_count))
        for name, feature in self.features.items():
            total += self._weights[name] * feature.block(papers)
        return total

    def at(self, papers: Ints, reviewers: Ints) -> Floats:
        total = np.zeros(len(papers))
        for name, feature in self.features.items():
            total += self._weights[name] * feature.at(papers, reviewers)
        return total


def blend_features(signals: Signals, options: Options) -> dict[str, Costs]:
    """The unweighted cost of each signal, under the names of `Weights`. An absent signal is left out."""
    conference = signals.conference
    paper_count, reviewer_count = conference.shape
    features: dict[str, Costs] = {}
    if conference.scores:
        features["affinity"] = AffinityCosts(conference.scores)
    if signals.topics.is_present:
        features["topic"] = TopicCosts(signals.topics)
    if len(signals.bids):
        features["bid"] = _bid_feature(signals.bids, demands_of(conference.papers, options), reviewer_count)
    if len(cited := conference.citations):
        free = Pairs(cited.papers, cited.reviewers, np.zeros(len(cited)))
        features["citation"] = SparseCosts(np.ones(paper_count), free, reviewer_count)
    return features


def _bid_feature(bids: Pairs, demands: Ints, reviewer_count: int) -> SparseCosts:
    """PARA's irritation at an unwanted paper, and disappointment at missing a wanted one."""
    keenness = np.maximum(bids.values - Bid.IN_A_PINCH, 0)
    total_keenness = np.bincount(bids.papers, weights=keenness, minlength=len(demands))
    disappointment = demands / np.maximum(total_keenness, 1)
    # A paper's disappointments sum to its demand, so each of its reviews carries 1 of that constant.
    constant = (total_keenness > 0).astype(np.float64)
    irritation = _IRRITATION * np.maximum(Bid.WILLING - bids.values, 0)
    costs = constant[bids.papers] + irritation - keenness * disappointment[bids.papers]
    return SparseCosts(constant + _IRRITATION, Pairs(bids.papers, bids.reviewers, costs), reviewer_count)


def costs_of(signals: Signals, options: Options) -> Costs:
    conference = signals.conference
    if options.objective is Objective.BLEND:
        return BlendCosts(signals, options)
    if options.objective is Objective.SCORE:
        if not conference.scores:
            raise InputError('The objective "score" needs scores, and this conference has none.')
        return NegatedScores(conference.scores)
    bids = signals.bids.where(signals.bids.values > Bid.UNWILLING)
    gains = Pairs(bids.papers, bids.reviewers, -(bids.values + 2.0))
    return SparseCosts(np.zeros(conference.shape[0]), gains, conference.shape[1])
