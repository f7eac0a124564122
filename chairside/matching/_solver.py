"""From a problem to its proved optimum: rounding, pins, feasibility and ties."""

import math
from dataclasses import replace

import numpy as np

from chairside._arrays import row_blocks
from chairside._pairs import Pairs
from chairside._progress import Progress, portion, silent
from chairside.matching._flow import Flow, Network
from chairside.matching._pricing import reduced_costs
from chairside.matching._problem import Costs, MatrixCosts, Problem, Solution
from chairside.matching._shortage import Names, check_pins, shortage
from chairside.matching._sparse import fullest_flow, optimise_from, optimise_with_slack

# Above this many pairs, costs are held as float32, whose whole numbers are exact up to 2^24.
_LARGE = 8_000_000
_STEPS_WHEN_LARGE = 1 << 24
_STEPS = 10**11
# Evening out tells loads apart up to this far above the heaviest.
_EVENING_HEADROOM = 16


def solve(problem: Problem, *, on_progress: Progress = silent) -> Solution:
    """Return the cheapest assignment, or raise `Infeasible` naming the papers or reviewers at fault."""
    return solve_named(problem, Names(range(problem.shape[0]), range(problem.shape[1])), on_progress)


def solve_named(problem: Problem, names: Names, on_progress: Progress) -> Solution:
    check_pins(problem, names)
    costs = MatrixCosts(problem.costs) if isinstance(problem.costs, np.ndarray) else problem.costs
    rng = np.random.default_rng(problem.seed)
    on_progress(0.0, "Computing costs")
    network, resolution = _network(problem, costs)
    chosen = Pairs()
    if network.costs.size:
        flow = optimise_with_slack(network, rng, portion(on_progress, 0.15, 0.7))
        if not flow.is_feasible:
            # Slack may only have been cheaper than a long chain of swaps.
            on_progress(0.7, "Checking whether any assignment exists")
            fullest = fullest_flow(network, rng)
            if not fullest.is_feasible:
                raise shortage(problem, network, fullest, names)
            flow = optimise_from(network, Pairs.union(fullest.pairs, flow.pairs), rng, silent)
        chosen = _break_ties(network, flow, problem.unwilling, rng, portion(on_progress, 0.7, 1.0))
    elif network.demands.any() or network.min_loads.any():
        nothing = Flow(
            pairs=chosen,
            paper_prices=np.zeros(0),
            reviewer_prices=np.zeros(0),
            unfilled=network.demands,
            underloaded=network.min_loads,
        )
        raise shortage(problem, network, nothing, names)
    pairs = Pairs.union(chosen, problem.pinned)
    cost = math.fsum(costs.at(pairs.papers, pairs.reviewers))
    return Solution(pairs=pairs, cost=cost, optimal=True, resolution=resolution)


def _network(problem: Problem, costs: Costs) -> tuple[Network, float]:
    """Whole-number costs with the pins taken out, and the size of one step of cost."""
    paper_count, reviewer_count = problem.shape
    low, high = costs.bounds
    if not math.isfinite(high - low):
        raise ValueError("costs must be finite; put pairs that may not be used in `forbidden`")
    if (problem.min_loads > problem.max_loads).any():
        raise ValueError("a minimum load is above its maximum")
    large = paper_count * reviewer_count > _LARGE
    # A power of ten keeps costs that were typed as decimals exact, and so keeps their ties.
    steps = _STEPS_WHEN_LARGE if large else _STEPS
    scale = 10.0 ** min(300, math.floor(math.log10(steps) - math.log10(high - low))) if high > low else 1.0
    matrix = np.empty(problem.shape, dtype=np.float32 if large else np.float64)
    for rows in row_blocks(problem.shape):
        block = np.subtract(costs.block(rows), low, dtype=np.float64)
        block *= scale
        matrix[rows] = np.rint(block, out=block)
    for closed in (problem.forbidden, problem.pinned):
        matrix[closed.papers, closed.reviewers] = np.inf
    pinned_loads = problem.pinned.per_reviewer(reviewer_count)
    min_loads = np.maximum(problem.min_loads - pinned_loads, 0)
    network = Network(
        costs=matrix,
        max_cost=round((high - low) * scale),
        demands=problem.demands - problem.pinned.per_paper(paper_count),
        min_loads=min_loads,
        max_loads=np.clip(problem.max_loads - pinned_loads, min_loads, np.maximum(min_loads, paper_count)),
        base_loads=pinned_loads,
        load_costs=np.zeros(1, dtype=np.int64),
    )
    return network, 1 / scale


def _break_ties(
    network: Network, flow: Flow, unwilling: Pairs, rng: np.random.Generator, on_progress: Progress
) -> Pairs:
    """Among the optimal assignments, the one with the fewest unwilling pairs and then the evenest loads.

    The optima are exactly the flows that keep every arc of negative reduced cost and add only arcs of zero
    reduced cost, so this is one more solve. It reuses the memory of `network.costs`.
    """
    on_progress(0.0, "Breaking ties")
    paper_count, reviewer_count = network.costs.shape
    pairs = flow.pairs
    pair_costs = network.costs[pairs.papers, pairs.reviewers]
    kept = pairs.where(pair_costs + flow.reviewer_prices[pairs.reviewers] < flow.paper_prices[pairs.papers])
    loads, kept_loads = pairs.per_reviewer(reviewer_count), kept.per_reviewer(reviewer_count)

    load_costs = np.arange(int((loads + network.base_loads).max()) + _EVENING_HEADROOM)
    # A cycle passes the source once, so this outweighs any gain in evenness.
    unwilling_cost = len(load_costs)
    for rows, reduced in reduced_costs(network, flow):
        network.costs[rows] = np.where(reduced == 0, 0, np.inf)
    network.costs[unwilling.papers, unwilling.reviewers] += unwilling_cost

    movable = flow.reviewer_prices == 0
    ties = replace(
        network,
        max_cost=unwilling_cost,
        demands=network.demands - kept.per_paper(paper_count),
        min_loads=np.maximum(np.where(movable, network.min_loads, loads) - kept_loads, 0),
        max_loads=np.where(movable, network.max_loads, loads) - kept_loads,
        base_loads=network.base_loads + kept_loads,
        load_costs=load_costs,
    )
    return Pairs.union(kept, optimise_from(ties, pairs.without(kept), rng, on_progress).pairs)
