"""Names who is at fault when no assignment exists."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chairside._arrays import Bools, Floats, Ints, row_blocks
from chairside._errors import Infeasible
from chairside._pairs import Pairs
from chairside._wording import counted, named
from chairside.matching._flow import Flow, Network
from chairside.matching._problem import Problem


@dataclass(frozen=True)
class Names:
    papers: Sequence[object]
    reviewers: Sequence[object]

    def of_papers(self, papers: Sequence[int]) -> str:
        return named("paper", [str(self.papers[at]) for at in papers])

    def of_reviewers(self, reviewers: Sequence[int]) -> str:
        return named("reviewer", [str(self.reviewers[at]) for at in reviewers])


class Shortage(Infeasible):
    """A group that needs `needed` pairs and can get only `possible`."""

    def __init__(self, papers: Ints, reviewers: Ints, needed: int, possible: int, names: Names) -> None:
        self.needed, self.possible = needed, possible
        super().__init__(
            self._describe(papers.tolist(), reviewers.tolist(), names),
            papers=papers.tolist(),
            reviewers=reviewers.tolist(),
        )

    def _describe(self, papers: list[int], reviewers: list[int], names: Names) -> str:
        if isinstance(self, UncoveredPapers):
            full = f" No more can go to {names.of_reviewers(reviewers)}." if reviewers else ""
            return (
                f"No assignment is possible: {names.of_papers(papers)} must get "
                f"{counted(self.needed, 'review')}, but conflicts, bans and maximum loads leave only "
                f"{self.possible:,}.{full}"
            )
        return (
            f"No assignment is possible: {names.of_reviewers(reviewers)} must get at least "
            f"{counted(self.needed, 'paper')}, but conflicts, bans and the reviews wanted leave only "
            f"{self.possible:,}."
        )


class UncoveredPapers(Shortage):
    """`papers` cannot all be covered; `reviewers` are those who could help but are full."""


class UnderloadedReviewers(Shortage):
    """`reviewers` cannot all reach their minimum loads."""


def check_pins(problem: Problem, names: Names) -> None:
    pinned = problem.pinned
    if len(clashing := pinned.where(problem.forbidden.contains(pinned.papers, pinned.reviewers))):
        paper, reviewer = next(iter(clashing))
        raise Infeasible(
            f"No assignment is possible: {names.of_reviewers([reviewer])} is pinned to "
            f"{names.of_papers([paper])}, but has a conflict with it or is banned from it.",
            papers=[paper],
            reviewers=[reviewer],
        )
    if papers := np.flatnonzero(pinned.per_paper(problem.shape[0]) > problem.demands).tolist():
        raise Infeasible(
            f"No assignment is possible: there are more pins than reviews for {names.of_papers(papers)}.",
            papers=papers,
        )
    if reviewers := np.flatnonzero(pinned.per_reviewer(problem.shape[1]) > problem.max_loads).tolist():
        raise Infeasible(
            f"No assignment is possible: pins exceed the maximum load of {names.of_reviewers(reviewers)}.",
            reviewers=reviewers,
        )


def shortage(problem: Problem, network: Network, fullest: Flow, names: Names) -> Shortage:
    """The side of the minimum cut that is left wanting by the fullest possible flow."""
    pairs = fullest.pairs
    if fullest.unfilled.any():
        papers, reviewers = _competing(network.costs, pairs, fullest.unfilled > 0)
        needed = int(problem.demands[papers].sum())
        return UncoveredPapers(papers, reviewers, needed, needed - int(fullest.unfilled.sum()), names)
    reviewers, papers = _competing(
        network.costs.T, Pairs(pairs.reviewers, pairs.papers), fullest.underloaded > 0
    )
    needed = int((network.min_loads + network.base_loads)[reviewers].sum())
    return UnderloadedReviewers(papers, reviewers, needed, needed - int(fullest.underloaded.sum()), names)


def _competing(costs: Floats, used: Pairs, wanting: Bools) -> tuple[Ints, Ints]:
    """The rows that want more or could give way to those that do, and the full columns they compete for."""
    reached, columns = wanting.copy(), np.zeros(costs.shape[1], dtype=bool)
    frontier: Ints = np.flatnonzero(wanting)
    while len(frontier):
        for part in row_blocks((len(frontier), costs.shape[1])):
            rows = frontier[part]
            free = np.isfinite(costs[rows])
            own = np.isin(used.papers, rows)
            free[np.searchsorted(rows, used.papers[own]), used.reviewers[own]] = False
            columns |= free.any(axis=0)
        holders = np.unique(used.papers[columns[used.reviewers]])
        frontier = holders[~reached[holders]]
        reached[frontier] = True
    return np.flatnonzero(reached), np.flatnonzero(columns)
