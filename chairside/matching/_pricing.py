"""Passes over the whole cost matrix that pick the pairs worth putting into the flow."""

from collections.abc import Iterator

import numpy as np

from chairside._arrays import Floats, Ints, row_blocks
from chairside._pairs import Pairs
from chairside.matching._flow import Flow, Network

_PER_PAPER = 12
_PER_UNIT_OF_LOAD = 3
_RANDOM_PER_PAPER = 2


def reduced_costs(network: Network, flow: Flow) -> Iterator[tuple[slice, Floats]]:
    for rows in row_blocks(network.costs.shape):
        reduced = network.costs[rows] + flow.reviewer_prices
        reduced -= flow.paper_prices[rows, None]
        yield rows, reduced


def first_candidates(network: Network, reviewer_prices: Floats, rng: np.random.Generator) -> Pairs:
    """Each paper's and each reviewer's best pairs at the given prices, and a few at random."""
    costs = network.costs
    paper_count, reviewer_count = costs.shape
    per_paper = _picks_per_paper(network)
    papers, reviewers = [], []
    paper_prices = np.zeros(paper_count)
    for rows in row_blocks(costs.shape):
        adjusted = costs[rows] + reviewer_prices
        at, best = _cheapest(adjusted, per_paper, rng)
        papers.append(rows.start + at)
        reviewers.append(best)
        shortlist = np.sort(adjusted[at, best].reshape(len(adjusted), -1))
        last_needed = np.clip(network.demands[rows], 1, shortlist.shape[1]) - 1
        paper_prices[rows] = np.nan_to_num(shortlist[np.arange(len(adjusted)), last_needed], posinf=0)

    mean_load = -(-network.demands.sum() // reviewer_count)
    per_reviewer = _PER_UNIT_OF_LOAD * int(max(mean_load, network.min_loads.max()))
    for columns in row_blocks(costs.shape[::-1]):
        at, best = _cheapest(np.ascontiguousarray(costs[:, columns].T) - paper_prices, per_reviewer, rng)
        papers.append(best)
        reviewers.append(columns.start + at)

    papers.append(np.repeat(np.arange(paper_count), _RANDOM_PER_PAPER))
    reviewers.append(rng.integers(reviewer_count, size=paper_count * _RANDOM_PER_PAPER))
    picked = Pairs(np.concatenate(papers), np.concatenate(reviewers))
    return picked.where(np.isfinite(costs[picked.papers, picked.reviewers]))


def improving_pairs(network: Network, flow: Flow, rng: np.random.Generator) -> Pairs:
    """Each paper's unused pairs of most negative reduced cost. If there is none, the flow is optimal."""
    per_paper = _picks_per_paper(network)
    papers: list[Ints] = [np.empty(0, dtype=np.int64)]
    reviewers = papers.copy()
    for rows, reduced in reduced_costs(network, flow):
        used = flow.pairs.of_papers(rows)
        reduced[used.papers - rows.start, used.reviewers] = np.inf
        improvable = np.flatnonzero(reduced.min(axis=1) < 0)
        if len(improvable):
            at, best = _cheapest(reduced[improvable], per_paper, rng)
            negative = reduced[improvable[at], best] < 0
            papers.append(rows.start + improvable[at[negative]])
            reviewers.append(best[negative])
    return Pairs(np.concatenate(papers), np.concatenate(reviewers))


def reviewer_prices_against(network: Network, papers: Ints, paper_prices: Floats) -> Floats:
    """The price at which each reviewer would win a load within their bounds from just these papers."""
    prices = np.zeros(network.costs.shape[1])
    last = len(papers) - 1
    for columns in row_blocks((len(prices), len(papers))):
        offers = np.sort(network.costs[papers, columns].T - paper_prices)
        each = np.arange(len(offers))
        floor = -offers[each, np.minimum(network.max_loads[columns], last)]
        ceiling = -offers[each, np.clip(network.min_loads[columns] - 1, 0, last)]
        ceiling[network.min_loads[columns] == 0] = np.inf
        prices[columns] = np.clip(0, floor, ceiling)
    return np.nan_to_num(prices, neginf=0)


def _picks_per_paper(network: Network) -> int:
    return max(_PER_PAPER, 2 * int(network.demands.max()))


def _cheapest(values: Floats, count: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Rows and columns of each row's `count` lowest values.

    The values are whole numbers, so noise below 1 decides only ties. Without it every paper would pick the
    same few reviewers among equals.
    """
    count = max(1, min(count, values.shape[1]))
    noisy = values + rng.random(values.shape, dtype=np.float32) / 2
    columns = np.argpartition(noisy, count - 1, axis=1)[:, :count]
    return np.repeat(np.arange(len(values)), count), columns.ravel()
