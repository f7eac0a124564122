"""From a conference and options to its optimal assignment."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from chairside._conference import AssignedPair, Conference, Role
from chairside._errors import Infeasible, InputError
from chairside._pairs import Pairs
from chairside._progress import Progress, portion, silent
from chairside._wording import counted
from chairside.matching._committee import Committee
from chairside.matching._costs import costs_of
from chairside.matching._exact._flow_solver import FlowSolver
from chairside.matching._exact._problem import FairnessGain, Solution, WarmStart
from chairside.matching._exact._shortage import Shortage
from chairside.matching._late import binding_pairs
from chairside.matching._loads import UNLIMITED, has_tag
from chairside.matching._metrics import Metrics, load_histogram, metrics_of
from chairside.matching._options import Objective, Options
from chairside.matching._signals import Signals
from chairside.matching._widening import solve_widening


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """`objective` is minimised for `blend` and maximised otherwise. `notes` are for the chair to read."""

    pairs: list[AssignedPair]
    objective: float
    optimal: bool
    seconds: float
    metrics: Metrics
    notes: list[str]
    warm_start: WarmStart
    """Makes the next solve of much the same conference quicker."""
    gap: float = 0.0
    """If not `optimal`: the most by which the total can be worse than the optimum's."""
    loads: list[int] = field(default_factory=list)
    """How many reviewers have 0, 1, 2, ... papers."""
    loads_without_penalty: list[int] | None = None
    removed: list[AssignedPair] = field(default_factory=list)
    added: list[AssignedPair] = field(default_factory=list)
    unfilled: dict[int, int] = field(default_factory=dict)
    """How many reviews each paper lacks in a partial assignment."""
    fairness: FairnessGain | None = None
    """In the objective's own direction, except that `price` is a loss whichever that is."""
    lottery: Pairs | None = None
    """The probability with which each pair could be drawn."""


def assign(
    conference: Conference,
    options: Options | None = None,
    *,
    bans: Pairs | None = None,
    previous: Sequence[AssignedPair] | None = None,
    only: Collection[int] | None = None,
    warm_start: WarmStart | None = None,
    compare_loads: bool = False,
    on_progress: Progress = silent,
) -> Assignment:
    """The best assignment that keeps the pinned pairs of `conference.assignment` and avoids `bans`.

    `previous` is the assignment to rebalance, whose pinned and started pairs stay. With `only`, all other
    papers keep just their previous pairs. `compare_loads` solves once more without the load penalty.

    Raises `Infeasible`, naming those at fault, if there is no assignment.
    """
    started = time.perf_counter()
    options, bans = options or Options(), bans or Pairs()
    if not conference.papers or not conference.reviewers:
        raise InputError(f"There are no {'reviewers' if conference.papers else 'papers'} to assign.")
    if options.late and previous is None:
        raise InputError("Late changes need the previous assignment.")
    on_progress(0.0, "Computing costs")
    signals = Signals(conference)
    costs = costs_of(signals, options)
    pins, notes = binding_pairs(signals, options, bans, previous)
    before = {(pair.paper, pair.reviewer): pair for pair in previous or ()}
    fixed = np.zeros(conference.shape[0], dtype=bool)
    if only is not None:
        fixed = ~np.isin(np.arange(len(fixed)), list(only))
        staying = Pairs.of(key for key in before if fixed[key[0]]).without(
            Pairs.union(signals.conflicts, bans)
        )
        pins |= {key: before[key] for key in staying}
    roles = [role for role in Role if any(reviewer.role == role for reviewer in conference.reviewers)]
    solved: list[tuple[Committee, Solution]] = []
    chosen, prices, unpenalised = Pairs(), np.full(conference.shape[1], np.nan), None
    for turn, role in enumerate(roles):
        mutual = (
            _completing_mutual_reviews(conference, chosen, pins) if options.no_mutual_reviews else Pairs()
        )
        committee = Committee(
            signals,
            costs,
            options,
            role,
            bans=Pairs.union(bans, mutual),
            pinned=Pairs.of(pins),
            previous=Pairs.of(before),
            fixed=fixed,
        )
        progress = portion(on_progress, *((0.9, 1.0) if turn else (0.1, 0.9)))
        solution = _solve(committee, committee.own_start(warm_start), progress)
        if len(committee.own(mutual)):
            solution = replace(solution, optimal=False)
        if compare_loads and not turn and committee.problem.load_penalty:
            on_progress(0.9, "Solving without the load penalty, to compare")
            unpenalised = load_histogram(
                conference, committee.in_conference(_unpenalised(committee, solution))
            )
        solved.append((committee, solution))
        chosen = Pairs.union(chosen, committee.in_conference(solution.pairs))
        if not (len(committee.problem.previous) and committee.problem.change_cost):
            prices[committee.members] = solution.warm_start.prices
        notes += _notes(committee, solution)
    notes += _notes_on_input(conference, options, solved[0][0])

    kept = before | pins
    pairs = [
        replace(kept[paper, reviewer], role=conference.reviewers[reviewer].role)
        if (paper, reviewer) in kept
        else AssignedPair(paper=paper, reviewer=reviewer, role=conference.reviewers[reviewer].role)
        for paper, reviewer in chosen
    ]
    sign, now = 1.0 if options.objective is Objective.BLEND else -1.0, set(chosen) if before else set()
    lacking = sum(own.problem.demands for own, _ in solved) - chosen.per_paper(conference.shape[0])
    gain = solved[0][1].fairness
    lotteries = [own.in_conference(found.lottery) for own, found in solved if found.lottery is not None]
    return Assignment(
        pairs=pairs,
        objective=0.0 + sign * sum(found.cost for _, found in solved),
        optimal=all(found.optimal for _, found in solved),
        gap=sum(found.gap for _, found in solved),
        metrics=metrics_of(signals, chosen),
        notes=notes,
        warm_start=WarmStart(chosen, prices),
        loads=load_histogram(conference, chosen),
        loads_without_penalty=unpenalised,
        removed=[pair for key, pair in sorted(before.items()) if key not in now],
        added=[]
        if previous is None
        else [pair for pair in pairs if (pair.paper, pair.reviewer) not in before],
        unfilled={paper: int(lacking[paper]) for paper in np.flatnonzero(lacking).tolist()},
        fairness=gain and replace(gain, before=0.0 + sign * gain.before, after=0.0 + sign * gain.after),
        lottery=Pairs.union(*lotteries) if lotteries else None,
        seconds=time.perf_counter() - started,
    )


def _solve(committee: Committee, start: WarmStart | None, on_progress: Progress) -> Solution:
    solver = FlowSolver(committee.problem, committee.names, start)
    try:
        return solve_widening(solver, committee.problem, committee.bounds, on_progress)
    except Infeasible as failure:
        failure.reviewers = committee.members[failure.reviewers].tolist()
        if isinstance(failure, Shortage):
            raised, lowered = (
                {int(committee.members[at]): load for at, load in loads.items()}
                for loads in (failure.mend.max_loads, failure.mend.min_loads)
            )
            failure.mend = replace(failure.mend, max_loads=raised, min_loads=lowered)
        if committee.role is Role.SENIOR:
            failure.args = (f"{failure} This concerns the senior PC members.",)
        raise


def _unpenalised(committee: Committee, penalised: Solution) -> Pairs:
    bounds = committee.bounds
    loads, movable = penalised.pairs.per_reviewer(len(bounds.low)), bounds.low < bounds.high
    in_band = ((bounds.low <= loads) & (loads <= bounds.high)).all()
    if in_band and (not movable.any() or bounds.high[movable].max() - bounds.low[movable].min() <= 1):
        return penalised.pairs  # loads that differ by one at most cost the same however they fall
    problem = replace(committee.problem, load_penalty=0.0, fairness=0.0)
    return solve_widening(FlowSolver(problem, committee.names), problem, bounds, silent).pairs


def _completing_mutual_reviews(
    conference: Conference, chosen: Pairs, pins: dict[tuple[int, int], AssignedPair]
) -> Pairs:
    """The pairs in which someone would judge a paper by one who already reviews a paper of theirs."""
    authors: dict[int, list[int]] = {}
    written: dict[int, list[int]] = {}
    for paper, author in conference.authorships():
        authors.setdefault(paper, []).append(author)
        written.setdefault(author, []).append(paper)
    return Pairs.of(
        (theirs, author)
        for paper, reviewer in [*chosen, *pins]
        for author in authors.get(paper, ())
        if conference.reviewers[author].role != conference.reviewers[reviewer].role
        for theirs in written.get(reviewer, ())
        if (theirs, author) not in pins
    )


def _notes(committee: Committee, solution: Solution) -> Iterator[str]:
    problem, bounds, names, pairs = committee.problem, committee.bounds, committee.names, solution.pairs
    loads = pairs.per_reviewer(problem.shape[1])
    outside = ((loads < bounds.low) & (loads >= bounds.floor)) | (loads > bounds.high)
    if isinstance(lack := solution.shortage, Shortage):
        who = "senior PC members' assignment" if committee.role is Role.SENIOR else "assignment"
        yield " ".join([f"The {who} is partial.", *lack.causes, lack.remedy]).strip()
    elif outside.any():
        yield (
            "Conflicts, bans, pins or rules do not allow even loads, so the band was widened for "
            f"{names.of_reviewers(np.flatnonzero(outside).tolist())}."
        )
    wished = problem.rules.wished
    content = pairs.reviewers[wished.contains(pairs.papers, pairs.reviewers)]
    bidders = wished.reviewers[bounds.ceiling[wished.reviewers] > 0]
    if passed_over := np.setdiff1d(bidders, content).tolist():
        yield f"None of the papers that they bid for could go to {names.of_reviewers(passed_over)}."


def _notes_on_input(conference: Conference, options: Options, first: Committee) -> Iterator[str]:
    if conference.publications and not conference.scores:
        yield "There are publications but no scores, so text affinity was not used."
    if first.role is Role.SENIOR:
        yield "Everyone is a senior PC member, so no ordinary reviews were assigned."
    elif options.senior_reviews and len(first.members) == conference.shape[1]:
        yield "There are no senior PC members to assign."
    if options.reserve and (unlimited := int((first.bounds.ceiling >= UNLIMITED).sum())):
        yield f"No places were reserved with the {counted(unlimited, 'reviewer')} without a maximum load."
    if options.reserve_tag and not has_tag(conference.reviewers, options.reserve_tag).any():
        yield f'Nobody has the tag "{options.reserve_tag}", so nobody was kept in reserve.'
