"""One minimum-cost flow on a chosen set of pairs, with its prices.

The source feeds reviewers, and reviewers feed papers. A minimum load is supply at the reviewer's node.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

from chairside._arrays import Floats, Ints
from chairside._pairs import Pairs


@dataclass(frozen=True, kw_only=True)
class Network:
    """`costs` is papers × reviewers: whole numbers from 0 to `max_cost`, or infinity where forbidden.

    A reviewer's d-th paper, counting `base_loads`, costs `load_costs[d]` more; the last entry repeats.
    """

    costs: Floats
    max_cost: int
    demands: Ints
    min_loads: Ints
    max_loads: Ints
    base_loads: Ints
    load_costs: Ints


@dataclass(frozen=True, kw_only=True)
class Flow:
    """Prices are relative to the source. A pair's reduced cost is `cost + reviewer price - paper price`."""

    pairs: Pairs
    paper_prices: Floats
    reviewer_prices: Floats
    unfilled: Ints
    underloaded: Ints

    @property
    def is_feasible(self) -> bool:
        return not self.unfilled.any() and not self.underloaded.any()


def solve_flow(network: Network, candidates: Pairs, slack_cost: int | None, rng: np.random.Generator) -> Flow:
    """With a `slack_cost`, each missing review and each paper short of a minimum load costs that much."""
    paper_count, reviewer_count = network.costs.shape
    # Numbering nodes and arcs at random keeps file order out of the choice between equal flows.
    nodes = rng.permutation(paper_count + reviewer_count + 1)
    paper_nodes, reviewer_nodes, source = nodes[:paper_count], nodes[paper_count:-1], nodes[-1]
    pair_costs = network.costs[candidates.papers, candidates.reviewers].astype(np.int64)
    loaded, load_capacities, load_costs = _load_arcs(network)
    groups: list[tuple[ArrayLike, ...]] = [
        (reviewer_nodes[candidates.reviewers], paper_nodes[candidates.papers], 1, pair_costs),
        (source, reviewer_nodes[loaded], load_capacities, load_costs),
    ]
    if slack_cost is not None:
        groups.append((source, paper_nodes, network.demands, slack_cost))
        groups.append((reviewer_nodes, source, network.min_loads, slack_cost))
    tails, heads, capacities, costs = (
        np.concatenate(column)
        for column in zip(*(np.broadcast_arrays(*group) for group in groups), strict=True)
    )
    supplies = np.concatenate(
        [-network.demands, network.min_loads, [network.demands.sum() - network.min_loads.sum()]]
    )

    solver = SimpleMinCostFlow()
    order = rng.permutation(len(tails))
    common_factor = max(1, int(np.gcd.reduce(costs)))
    arcs = solver.add_arcs_with_capacity_and_unit_cost(
        tails[order], heads[order], capacities[order], costs[order] // common_factor
    )
    solver.set_nodes_supplies(nodes, supplies)
    if (status := solver.solve()) != solver.OPTIMAL:
        raise RuntimeError(f"the flow solver ended with {status.name}")
    flows = np.empty(len(tails), dtype=np.int64)
    flows[order] = solver.flows(arcs)

    forward, backward = flows < capacities, flows > 0
    prices = _potentials(
        len(nodes),
        np.concatenate([tails[forward], heads[backward]]),
        np.concatenate([heads[forward], tails[backward]]),
        np.concatenate([costs[forward], -costs[backward]]),
    )
    prices = (prices - prices[source]).astype(np.float64)
    used = flows[: len(candidates)] > 0
    pairs = candidates.where(used)
    reviewer_prices = prices[reviewer_nodes]
    unfilled = network.demands - pairs.per_paper(paper_count)
    # The lowest valid paper prices leave the fewest pairs outside the candidates looking attractive.
    paper_prices = np.where(unfilled > 0, float(slack_cost or 0), reviewer_prices.min(initial=0))
    np.maximum.at(paper_prices, pairs.papers, pair_costs[used] + reviewer_prices[pairs.reviewers])
    return Flow(
        pairs=pairs,
        paper_prices=np.minimum(paper_prices, prices[paper_nodes]),
        reviewer_prices=reviewer_prices,
        unfilled=unfilled,
        underloaded=np.maximum(network.min_loads - pairs.per_reviewer(reviewer_count), 0),
    )


def _load_arcs(network: Network) -> tuple[Ints, Ints, Ints]:
    """Reviewers, capacities and costs of the arcs that carry loads above the minimum."""
    last = len(network.load_costs) - 1
    first, stop = network.base_loads + network.min_loads, network.base_loads + network.max_loads
    singles = np.clip(np.minimum(stop, last) - first, 0, None)
    reviewers = np.repeat(np.arange(len(first)), singles)
    steps = first[reviewers] + _counting_up(singles)
    return (
        np.concatenate([reviewers, np.arange(len(first))]),
        np.concatenate([np.ones(len(steps), dtype=np.int64), stop - first - singles]),
        np.concatenate([network.load_costs[steps], np.full(len(first), network.load_costs[last])]),
    )


def _counting_up(lengths: Ints) -> Ints:
    """0, 1, ... up to each length in turn."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def _potentials(node_count: int, tails: Ints, heads: Ints, costs: Ints) -> Ints:
    """Bellman-Ford from all nodes at once. It ends because an optimal flow leaves no negative cycle."""
    order = np.argsort(tails)
    heads, costs = heads[order], costs[order]
    degrees = np.bincount(tails, minlength=node_count)
    starts = np.cumsum(degrees) - degrees
    distances = np.zeros(node_count, dtype=np.int64)
    changed = np.arange(node_count)
    while len(changed):
        fan = degrees[changed]
        arcs = np.repeat(starts[changed], fan) + _counting_up(fan)
        before = distances.copy()
        np.minimum.at(distances, heads[arcs], np.repeat(before[changed], fan) + costs[arcs])
        changed = np.flatnonzero(distances < before)
    return distances
