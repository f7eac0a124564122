"""The exact optimum of a dense network, found by solving sparse ones until no left-out pair would help."""

from dataclasses import replace
from itertools import count

import numpy as np

from chairside._arrays import Floats
from chairside._pairs import Pairs
from chairside._progress import Progress, silent
from chairside.matching._flow import Flow, Network, solve_flow
from chairside.matching._pricing import first_candidates, improving_pairs, reviewer_prices_against

_SAMPLE_SHARE = 4
_SMALLEST_SAMPLED = 400
_SLACK_FACTOR = 4


def optimise_with_slack(network: Network, rng: np.random.Generator, on_progress: Progress = silent) -> Flow:
    """The optimum when demands and minimum loads may be missed at a high price."""
    on_progress(0.0, "Estimating prices")
    prices = _estimated_prices(network, rng)
    on_progress(0.3, "Picking candidates")
    slack_cost = _SLACK_FACTOR * max(1, network.max_cost + int(network.load_costs[-1]))
    return _improve(network, first_candidates(network, prices, rng), slack_cost, rng, on_progress)


def optimise_from(network: Network, feasible: Pairs, rng: np.random.Generator, on_progress: Progress) -> Flow:
    """The optimum with no slack, given pairs that hold a feasible assignment."""
    candidates = first_candidates(network, np.zeros(network.costs.shape[1]), rng)
    return _improve(network, Pairs.union(feasible, candidates), None, rng, on_progress)


def fullest_flow(network: Network, rng: np.random.Generator) -> Flow:
    """A flow that misses as few reviews and minimum loads as possible, whatever it costs."""
    free = np.where(np.isfinite(network.costs), np.float32(0), np.float32(np.inf))
    return optimise_with_slack(
        replace(network, costs=free, max_cost=0, load_costs=np.zeros(1, np.int64)), rng
    )


def _improve(
    network: Network,
    candidates: Pairs,
    slack_cost: int | None,
    rng: np.random.Generator,
    on_progress: Progress,
) -> Flow:
    rounds = count(1)
    while True:
        round_number = next(rounds)
        on_progress(1 - 0.5**round_number, f"Round {round_number}: {len(candidates):,} candidate pairs")
        flow = solve_flow(network, candidates, slack_cost, rng)
        improving = improving_pairs(network, flow, rng)
        if not len(improving):
            return flow
        candidates = Pairs.union(candidates, improving)


def _estimated_prices(network: Network, rng: np.random.Generator) -> Floats:
    """Reviewer prices from the optimum of a random quarter of the papers and reviewers."""
    paper_count, reviewer_count = network.costs.shape
    if min(paper_count, reviewer_count) < _SMALLEST_SAMPLED:
        return np.zeros(reviewer_count)
    reviewers = np.sort(rng.permutation(reviewer_count)[: reviewer_count // _SAMPLE_SHARE])
    # Take as many papers as these reviewers can serve, or slack would distort the prices.
    reviews = np.clip(
        network.demands.sum() // _SAMPLE_SHARE,
        network.min_loads[reviewers].sum(),
        network.max_loads[reviewers].sum(),
    )
    shuffled = rng.permutation(paper_count)
    papers = np.sort(shuffled[np.cumsum(network.demands[shuffled]) <= reviews])
    if not len(papers):
        return np.zeros(reviewer_count)
    sample = replace(
        network,
        costs=network.costs[np.ix_(papers, reviewers)],
        demands=network.demands[papers],
        min_loads=network.min_loads[reviewers],
        max_loads=network.max_loads[reviewers],
        base_loads=network.base_loads[reviewers],
    )
    return reviewer_prices_against(network, papers, optimise_with_slack(sample, rng).paper_prices)
