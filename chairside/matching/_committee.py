"""The problem of one role: reviewers and senior PC members are assigned separately."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chairside._arrays import Bools, Floats, Ints, new_positions
from chairside._conference import Bid, Paper, Reviewer, Role
from chairside._errors import InputError
from chairside._pairs import Pairs
from chairside.matching._exact._problem import Costs, Eligibility, Problem, Quota, Rules, WarmStart
from chairside.matching._exact._shortage import Names
from chairside.matching._loads import LoadBounds, demands_of, has_tag, load_bounds
from chairside.matching._options import Options
from chairside.matching._signals import Signals


@dataclass(frozen=True)
class _Columns:
    costs: Costs
    reviewers: Ints

    @property
    def bounds(self) -> tuple[float, float]:
        return self.costs.bounds

    def block(self, papers: slice) -> Floats:
        return self.costs.block(papers).take(self.reviewers, axis=1)

    def at(self, papers: Ints, reviewers: Ints) -> Floats:
        return self.costs.at(papers, self.reviewers[reviewers])


class Committee:
    """`members` are positions in the conference; `problem` numbers them from 0.

    The `fixed` papers get their pins and no more.
    """

    def __init__(
        self,
        signals: Signals,
        costs: Costs,
        options: Options,
        role: Role,
        *,
        bans: Pairs,
        pinned: Pairs,
        previous: Pairs,
        fixed: Bools | None = None,
    ) -> None:
        conference = signals.conference
        self.role, self._everyone = role, conference.shape[1]
        self.members = np.flatnonzero([reviewer.role == role for reviewer in conference.reviewers])
        self._papers, self._places = (
            np.arange(conference.shape[0]),
            new_positions(self.members, self._everyone),
        )
        people = [conference.reviewers[at] for at in self.members.tolist()]
        self.names = Names([paper.id for paper in conference.papers], [person.id for person in people])
        pinned, previous, bids = self.own(pinned), self.own(previous), self.own(signals.bids)

        demands = demands_of(conference.papers, options, role)
        if role is Role.SENIOR or len(previous):
            demands = np.maximum(demands, pinned.per_paper(len(demands)))
        if options.late and role is Role.SENIOR and options.senior_reviews is None and not len(previous):
            demands = pinned.per_paper(len(demands))  # this assignment was made without them
        elif options.late:
            # A reviewer whom the chair added beyond the usual number stays.
            demands = np.where(demands > 0, np.maximum(demands, previous.per_paper(len(demands))), 0)
        if fixed is not None:
            demands = np.where(fixed, pinned.per_paper(len(demands)), demands)
        self.bounds = load_bounds(people, int(demands.sum()), options, int(demands.sum()))
        held = pinned.per_reviewer(len(people))
        if options.late:
            self.bounds = _late_bounds(self.bounds, previous.per_reviewer(len(people)), held)
        elif fixed is not None and fixed.any():
            self.bounds = _part_bounds(self.bounds, held)
        elif len(previous):  # the chair has seen these pins overload someone, and kept them
            self.bounds = replace(self.bounds, ceiling=np.maximum(self.bounds.ceiling, held))
        elif options.reserve or options.reserve_tag:
            self.bounds = _sparing_pins(self.bounds, held, people, options)
        wanted = options.bid_for_everyone and not options.late
        rules = Rules(
            quotas=_quotas(people, options) if role is Role.REVIEWER else (),
            institutions=_institutions(people) if options.one_per_institution else None,
            authorships=self.own(conference.authorships()) if options.no_mutual_reviews else Pairs(),
            wished=bids.where(bids.values >= Bid.WILLING) if wanted else Pairs(),
        )
        self.problem = Problem(
            costs=costs if len(people) == self._everyone else _Columns(costs, self.members),
            demands=demands,
            min_loads=self.bounds.low,
            max_loads=self.bounds.high,
            forbidden=self.own(Pairs.union(signals.conflicts, bans)),
            pinned=pinned,
            unwilling=bids.where(bids.values == Bid.UNWILLING),
            seed=options.seed,
            eligibility=_track_eligibility(conference.papers, people) if options.within_tracks else None,
            load_penalty=options.load_penalty_in_force,
            previous=previous,
            change_cost=np.inf if options.late else options.change_cost,
            rules=rules,
            max_probability=1.0 if options.late else options.max_probability,
            fairness=0.0 if options.late else options.fairness,
            partial=options.partial or (role is Role.SENIOR and options.senior_reviews is None),
        )

    def own(self, pairs: Pairs) -> Pairs:
        """The members' pairs, in the problem's numbering."""
        return pairs if len(self.members) == self._everyone else pairs.moved(self._papers, self._places)

    def in_conference(self, pairs: Pairs) -> Pairs:
        return Pairs(pairs.papers, self.members[pairs.reviewers], pairs.values)

    def own_start(self, start: WarmStart | None) -> WarmStart | None:
        return WarmStart(self.own(start.pairs), start.prices[self.members]) if start else None


def _late_bounds(bounds: LoadBounds, loads: Ints, held: Ints) -> LoadBounds:
    """Nothing is moved just to even loads out, and a started review outlasts a lowered maximum."""
    ceiling, nothing = np.maximum(bounds.ceiling, held), np.zeros_like(loads)
    return LoadBounds(nothing, np.clip(loads, bounds.high, ceiling), nothing, ceiling)


def _part_bounds(bounds: LoadBounds, held: Ints) -> LoadBounds:
    """Some of the papers cannot answer for minimum loads, nor for an overload on the others."""
    return LoadBounds(bounds.low, bounds.high, np.zeros_like(held), np.maximum(bounds.ceiling, held))


def _sparing_pins(bounds: LoadBounds, held: Ints, people: Sequence[Reviewer], options: Options) -> LoadBounds:
    """A pin may use reserved places."""
    stated = load_bounds(people, 0, Options(max_load=options.max_load)).ceiling
    ceiling = np.maximum(bounds.ceiling, np.minimum(held, stated))
    return LoadBounds(bounds.low, bounds.high, bounds.floor, ceiling)


def _quotas(people: Sequence[Reviewer], options: Options) -> tuple[Quota, ...]:
    quotas = tuple(Quota(tag, has_tag(people, tag), count) for tag, count in options.quotas.items() if count)
    if unknown := [quota.name for quota in quotas if not quota.members.any()]:
        raise InputError(
            *(
                f'No reviewer has the tag "{tag}". Senior PC members are assigned apart, and do not count.'
                for tag in unknown
            )
        )
    return quotas


def _institutions(people: Sequence[Reviewer]) -> Ints:
    """Someone with several institutions counts for the one that has most reviewers."""
    # Only this rule needs the name matching, which is slow to import.
    from chairside.conflicts import Rules as ConflictRules
    from chairside.conflicts._institutions import Institutions

    known = Institutions(
        ConflictRules(), [(email, one.affiliation) for one in people for email in one.emails]
    )
    ties = [known.ties(emails=person.emails[:1], affiliation=person.affiliation) for person in people]
    sizes = Counter(name for own in ties for name in own)
    numbers = {name: at for at, name in enumerate(sorted(sizes, key=lambda name: (sizes[name], name)))}
    return np.array([max((numbers[name] for name in own), default=-1) for own in ties], dtype=np.int64)


def _track_eligibility(papers: Sequence[Paper], people: Sequence[Reviewer]) -> Eligibility:
    """A paper with no track is open to all, and a reviewer with none serves every track."""
    tracks, kinds = np.unique([paper.track.casefold() for paper in papers], return_inverse=True)
    served = [{track.casefold() for track in person.tracks} for person in people]
    allowed = [[not track or not own or track in own for own in served] for track in tracks.tolist()]
    return Eligibility(kinds, np.array(allowed, dtype=bool))
