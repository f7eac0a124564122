"""From a conference and options to its optimal assignment."""

import time
from dataclasses import dataclass, replace

import numpy as np

from chairside._conference import AssignedPair, Bid, Conference
from chairside._errors import InputError
from chairside._pairs import Pairs
from chairside._progress import Progress, silent
from chairside.matching._costs import costs_of
from chairside.matching._loads import LoadBounds, demands_of, load_bounds
from chairside.matching._metrics import Metrics, metrics_of
from chairside.matching._options import Objective, Options
from chairside.matching._problem import Problem, Solution
from chairside.matching._shortage import Names, Shortage, UncoveredPapers
from chairside.matching._signals import Signals
from chairside.matching._solver import solve_named


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """`objective` is minimised for `blend` and maximised otherwise. `notes` are for the chair to read."""

    pairs: list[AssignedPair]
    objective: float
    optimal: bool
    seconds: float
    metrics: Metrics
    notes: list[str]


def assign(
    conference: Conference,
    options: Options | None = None,
    *,
    bans: Pairs | None = None,
    on_progress: Progress = silent,
) -> Assignment:
    """The best assignment that keeps the pinned pairs of `conference.assignment` and avoids `bans`.

    Raises `Infeasible`, naming the papers or reviewers at fault, if there is none.
    """
    started = time.perf_counter()
    options = options or Options()
    if not conference.papers or not conference.reviewers:
        raise InputError(f"There are no {'reviewers' if conference.papers else 'papers'} to assign.")
    signals = Signals(conference)
    pins = {(pair.paper, pair.reviewer): pair for pair in conference.assignment if pair.pinned}
    demands = demands_of(conference.papers, options)
    bounds = load_bounds(conference.reviewers, int(demands.sum()), options)
    problem = Problem(
        costs=costs_of(signals, options),
        demands=demands,
        min_loads=bounds.low,
        max_loads=bounds.high,
        forbidden=Pairs.union(signals.conflicts, bans or Pairs()),
        pinned=Pairs.of(pins),
        unwilling=signals.bids.where(signals.bids.values == Bid.UNWILLING),
        seed=options.seed,
    )
    names = Names([paper.id for paper in conference.papers], [person.id for person in conference.reviewers])
    solution = _solve_widening(problem, bounds, names, on_progress)

    loads = solution.pairs.per_reviewer(len(conference.reviewers))
    notes = []
    if outside := np.flatnonzero((loads < bounds.low) | (loads > bounds.high)).tolist():
        notes.append(
            "Conflicts, bans or pins rule out even loads, so the band was widened for "
            f"{names.of_reviewers(outside)}."
        )
    if conference.publications and not conference.scores:
        notes.append("There are publications but no scores, so text affinity was not used.")
    return Assignment(
        pairs=[
            pins.get((paper, reviewer))
            or AssignedPair(paper=paper, reviewer=reviewer, role=conference.reviewers[reviewer].role)
            for paper, reviewer in solution.pairs
        ],
        objective=solution.cost if options.objective is Objective.BLEND else 0.0 - solution.cost,
        optimal=solution.optimal,
        metrics=metrics_of(signals, solution.pairs),
        notes=notes,
        seconds=time.perf_counter() - started,
    )


def _solve_widening(problem: Problem, bounds: LoadBounds, names: Names, on_progress: Progress) -> Solution:
    """Loosen the even band, for just the reviewers who stand in the way, until an assignment exists."""
    paper_count, reviewer_count = problem.shape
    eligible = paper_count - problem.forbidden.per_reviewer(reviewer_count)
    low = np.clip(eligible, bounds.floor, bounds.low)
    high = np.clip(problem.pinned.per_reviewer(reviewer_count), bounds.high, bounds.ceiling)
    while True:
        try:
            return solve_named(replace(problem, min_loads=low, max_loads=high), names, on_progress)
        except Shortage as shortage:
            at_fault = np.isin(np.arange(reviewer_count), shortage.reviewers)
            uncovered = isinstance(shortage, UncoveredPapers)
            free = at_fault & (
                high < np.minimum(bounds.ceiling, eligible) if uncovered else low > bounds.floor
            )
            if not free.any():
                raise
            step = free * max(1, (shortage.needed - shortage.possible) // int(free.sum()))
            if uncovered:
                high = np.minimum(high + step, bounds.ceiling)
            else:
                low = np.maximum(low - step, bounds.floor)
