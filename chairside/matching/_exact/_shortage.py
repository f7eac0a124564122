"""Names who is at fault when no assignment exists, and the least change that would mend it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from chairside._arrays import Bools, Ints, row_blocks
from chairside._errors import Infeasible
from chairside._pairs import Pairs
from chairside._wording import counted, listed, named
from chairside.matching._exact._problem import Problem, Quota
from chairside.matching._flow._network import Flow, Network

_MOST_GROUPS = 5
_MOST_CELLS_SPLIT = 2_000_000


@dataclass(frozen=True)
class Names:
    papers: Sequence[object]
    reviewers: Sequence[object]

    def of_papers(self, papers: Sequence[int]) -> str:
        return named("paper", [str(self.papers[at]) for at in papers])

    def of_reviewers(self, reviewers: Sequence[int]) -> str:
        return named("reviewer", [str(self.reviewers[at]) for at in reviewers])


@dataclass(frozen=True)
class Mend:
    """New numbers, by position, with which an assignment exists. No smaller change would do."""

    max_loads: dict[int, int] = field(default_factory=dict)
    min_loads: dict[int, int] = field(default_factory=dict)
    reviews: dict[int, int] = field(default_factory=dict)

    def renumbered(self, reviewers: Ints) -> "Mend":
        raised, lowered = (
            {int(reviewers[at]): load for at, load in loads.items()}
            for loads in (self.max_loads, self.min_loads)
        )
        return Mend(raised, lowered, self.reviews)

    def describe(self, names: Names) -> str:
        steps = [
            f"{verb} of {_some(noun, [ids[at] for at in numbers if numbers[at] == number])} to {number:,}"
            for verb, noun, ids, numbers in (
                ("raise the maximum load", "reviewer", names.reviewers, self.max_loads),
                ("lower the minimum load", "reviewer", names.reviewers, self.min_loads),
                ("lower the reviews", "paper", names.papers, self.reviews),
            )
            for number in sorted(set(numbers.values()))
        ]
        return f"The least change that mends it: {'; '.join(steps)}." if steps else ""


class Shortage(Infeasible):
    """Demands, minimum loads or quotas that cannot all be met. `causes` has a sentence for each group.

    `full` are the reviewers whose maximum is in the way of the `missing` reviews, and `idle` those whose
    minimum loads are `unmet` papers too high.
    """

    def __init__(
        self, causes: list[str], mend: Mend, remedy: str, papers: Ints, full: Ints, idle: Ints
    ) -> None:
        self.causes, self.mend, self.remedy, self.full, self.idle = causes, mend, remedy, full, idle
        self.missing = self.unmet = 0
        message = " ".join(["No assignment is possible.", *causes, remedy]).strip()
        super().__init__(message, papers=papers.tolist(), reviewers=np.union1d(full, idle).tolist())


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


def shortage(network: Network, fullest: Flow, quotas: Sequence[Quota], names: Names) -> Shortage:
    """The smallest side of a minimum cut: leave anyone out of it, and it explains less than is missing."""
    unit, pairs = network.unit, fullest.pairs
    missing = -((fullest.received() - unit * network.demands) // unit)
    unmet = np.maximum(-((fullest.loads() - unit * network.min_loads) // unit), 0)
    papers, full = _competing(network, pairs, missing > 0, side=1)
    idle, scarce = _competing(network, pairs, unmet > 0, side=-1)
    if network.groups is None and unit == 1:
        causes = [*_uncovered(network, papers, full, missing, names)]
        mend = _least_mend(network, pairs, missing, unmet)
    else:
        # A rule or the cap may be what blocks a pair here, so the cut would name too many.
        papers, mend = np.flatnonzero(missing), Mend()
        limit = "the panel rules" if unit == 1 else "the cap on a pair's probability"
        cause = f"Conflicts, maximum loads and {limit} leave too few reviewers for "
        causes = [f"{cause}{names.of_papers(papers.tolist())}."] if len(papers) else []
    if len(idle):
        needed = int((network.min_loads + network.base_loads)[idle].sum())
        causes.append(
            f"{_capital(names.of_reviewers(idle.tolist()))} must get at least {counted(needed, 'paper')}, "
            f"but conflicts, bans and the reviews wanted leave only {needed - int(unmet.sum()):,}."
        )
    for quota in quotas:
        seats = np.bincount(pairs.papers, pairs.values * quota.members[pairs.reviewers], len(missing))
        seats = seats + unit * np.bincount(
            network.pinned.papers, quota.members[network.pinned.reviewers], len(missing)
        )
        lacking = np.flatnonzero((seats < unit * quota.count) & (network.demands > 0))
        if len(lacking):
            papers, full = np.union1d(papers, lacking), np.union1d(full, np.flatnonzero(quota.members))
            missing[lacking] = np.maximum(missing[lacking], 1)
            causes.append(
                f"At best, {names.of_papers(lacking.tolist())} would have fewer than "
                f'{counted(quota.count, "reviewer")} tagged "{quota.name}", a tag held by '
                f"{counted(int(quota.members.sum()), 'reviewer')}."
            )
    full = full[fullest.loads()[full] >= unit * network.max_loads[full]]
    found = Shortage(causes, mend, mend.describe(names), papers if len(papers) else scarce, full, idle)
    found.missing, found.unmet = int(missing.sum()), int(unmet.sum())
    return found


def _uncovered(network: Network, papers: Ints, full: Ints, missing: Ints, names: Names) -> Iterator[str]:
    groups = _independent_groups(network, papers, full)
    for group, reviewers in groups[:_MOST_GROUPS]:
        needed = int((network.demands + network.base_demands)[group].sum())
        possible, one = needed - int(missing[group].sum()), len(group) == 1
        if len(group) == network.shape[0] > 1 and len(reviewers) == network.shape[1]:
            few = len(reviewers) <= _MOST_GROUPS
            everyone = names.of_reviewers(reviewers.tolist()) if few else f"all {len(reviewers):,} reviewers"
            yield (
                f"The {len(group):,} papers need {needed:,} reviews, but the maximum loads of "
                f"{everyone} allow only {possible:,}."
            )
            continue
        free = np.zeros(network.shape[1], dtype=bool)
        for part in row_blocks((len(group), len(free))):
            free |= np.isfinite(network.costs[group[part]]).any(axis=0)
        free[network.pinned.reviewers[np.isin(network.pinned.papers, group)]] = True
        count = int(free.sum())
        who = f"only {counted(count, 'reviewer')} {'is' if count == 1 else 'are'}" if count else "nobody is"
        limits = f": no more can go to {names.of_reviewers(reviewers.tolist())}" if len(reviewers) else ""
        yield (
            f"{_capital(names.of_papers(group.tolist()))} need{'s' if one else ''} "
            f"{counted(needed, 'review')}, but {who} "
            f"eligible and free of conflicts with {'it' if one else 'them'}"
            + (f", and {possible:,} can be had{limits}." if limits or (count and not one) else ".")
        )
    if rest := [str(names.papers[at]) for group, _ in groups[_MOST_GROUPS:] for at in group.tolist()]:
        yield f"Also short of reviewers: {listed(rest)}."


def _independent_groups(network: Network, papers: Ints, full: Ints) -> list[tuple[Ints, Ints]]:
    """Split the papers at fault into those that compete for the same full reviewers, smallest first."""
    if not len(papers) or len(papers) * len(full) > _MOST_CELLS_SPLIT:
        return [(papers, full)] if len(papers) else []
    rows, columns = np.nonzero(np.isfinite(network.costs[papers[:, None], full]))
    size = len(papers) + len(full)
    links = coo_array((np.ones(len(rows)), (rows, len(papers) + columns)), (size, size))
    labels = connected_components(links, directed=False)[1]
    of_papers, of_reviewers = labels[: len(papers)], labels[len(papers) :]
    groups = [(papers[of_papers == label], full[of_reviewers == label]) for label in np.unique(of_papers)]
    return sorted(groups, key=lambda group: len(group[0]))


def _least_mend(network: Network, pairs: Pairs, missing: Ints, unmet: Ints) -> Mend:
    """One unit of change gains one review at most, and here each gains one."""
    limits = network.max_loads + network.base_loads
    raised, reviews = np.zeros(len(limits), dtype=np.int64), {}
    # A low maximum was probably asked for, and someone with no places has dropped out.
    reluctance = np.where(limits > 0, 1 / (limits + 1), missing.sum() + 1)
    for paper in np.flatnonzero(missing).tolist():
        free = np.isfinite(network.costs[paper])
        free[pairs.of_papers(slice(paper, paper + 1)).reviewers] = False
        able, lacking = np.flatnonzero(free), int(missing[paper])
        if len(able) > lacking:
            able = able[np.argpartition((raised + reluctance)[able], lacking - 1)[:lacking]]
        raised[able] += 1
        if len(able) < lacking:
            reviews[paper] = int(network.demands[paper] + network.base_demands[paper]) - lacking + len(able)
    floors = network.min_loads + network.base_loads - unmet
    return Mend(
        max_loads={at: int(limits[at] + raised[at]) for at in np.flatnonzero(raised).tolist()},
        min_loads={at: int(floors[at]) for at in np.flatnonzero(unmet).tolist()},
        reviews=reviews,
    )


def _competing(network: Network, used: Pairs, wanting: Bools, side: int) -> tuple[Ints, Ints]:
    """Those who want more or could give way to those who do, and the full others that they compete for.

    They are papers if `side` is 1, and reviewers if it is -1.
    """
    owners, others = (used.papers, used.reviewers)[::side]
    saturated = used.values == network.pair_capacity
    size = network.shape[::side][1]
    reached, competed = wanting.copy(), np.zeros(size, dtype=bool)
    frontier: Ints = np.flatnonzero(wanting)
    while len(frontier) and not competed.all():
        for part in row_blocks((len(frontier), size)):
            rows = frontier[part]
            free = np.isfinite(network.costs[(rows[:, None], np.arange(size))[::side]])
            own = np.isin(owners, rows) & saturated
            free[np.searchsorted(rows, owners[own]), others[own]] = False
            competed |= free.any(axis=0)
            if competed.all():
                break
        holders = np.unique(owners[competed[others]])
        frontier = holders[~reached[holders]]
        reached[frontier] = True
    return np.flatnonzero(reached), np.flatnonzero(competed)


def _some(noun: str, ids: Sequence[object]) -> str:
    if len(ids) <= _MOST_GROUPS:
        return named(noun, [str(one) for one in ids])
    return f"{counted(len(ids), noun)} (such as {ids[0]} and {ids[1]})"


def _capital(phrase: str) -> str:
    return phrase[0].upper() + phrase[1:]
