"""A draft as one user sees it, in arrays over the positions of their snapshot."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from apps.assignment.models import Draft, State
from apps.assignment.snapshot import snapshot_of
from apps.conferences.access import Access
from apps.conferences.cache import RecentValues
from chairside import AssignedPair, InputError, Pairs, Role
from chairside._arrays import Bools, Floats, Ints
from chairside.matching import Metrics, Objective, Options
from chairside.matching._costs import costs_of
from chairside.matching._exact._problem import Costs
from chairside.matching._loads import LoadBounds, demands_of, load_bounds
from chairside.matching._metrics import metrics_of, reviewer_quality


class Board:
    """Hidden papers are absent from everything here, loads and metrics too. `states` hold `State` flags."""

    def __init__(self, access: Access, options: Options, states: Pairs) -> None:
        self._access, snapshot = access, snapshot_of(access)
        self.roster, self.signals, self.conference = snapshot.roster, snapshot.signals, snapshot.conference
        self.suggested, self.options, self.states = snapshot.suggested, options, states

    def changed(self, states: Mapping[tuple[int, int], State], options: Options | None = None) -> "Board":
        """The board that these new states, by primary keys, would give."""
        merged = Pairs.union(self.roster.pairs((*pair, state) for pair, state in states.items()), self.states)
        return Board(self._access, options or self.options, merged.where(merged.values != State.NONE.value))

    def panel(self, paper: int) -> Pairs:
        return self.assigned.of_papers(slice(paper, paper + 1))

    def papers_of(self, reviewer: int) -> Pairs:
        return self.assigned.where(self.assigned.reviewers == reviewer)

    def having(self, flags: State) -> Pairs:
        return self.states.where(self.states.values & int(flags) > 0)

    @cached_property
    def assigned(self) -> Pairs:
        return self.having(State.ASSIGNED)

    @cached_property
    def conflicted(self) -> Pairs:
        """Assigned pairs whose conflict turned up later."""
        return self.assigned.where(
            self.signals.conflicts.contains(self.assigned.papers, self.assigned.reviewers)
        )

    @cached_property
    def loads(self) -> Ints:
        return self.assigned.per_reviewer(len(self.conference.reviewers))

    @cached_property
    def panel_sizes(self) -> Ints:
        return self.assigned.per_paper(len(self.conference.papers))

    @cached_property
    def demands(self) -> Ints:
        return self._demands_by_role.sum(axis=0)

    @cached_property
    def roles(self) -> Ints:
        """Each reviewer's position in `Role`."""
        return np.array([list(Role).index(person.role) for person in self.conference.reviewers], dtype=int)

    @cached_property
    def _demands_by_role(self) -> Ints:
        """Roles × papers. No senior PC member is wanted where there is none."""
        demands = np.array([demands_of(self.conference.papers, self.options, role) for role in Role])
        demands[1] *= self.roles.any()
        return demands

    @cached_property
    def bounds(self) -> LoadBounds:
        ordinary, senior = self._demands_by_role.sum(axis=1).tolist()
        return load_bounds(self.conference.reviewers, ordinary, self.options, senior)

    @cached_property
    def lacking(self) -> Ints:
        """Roles × papers: the reviews still wanted."""
        lacking = self._demands_by_role.copy()
        np.subtract.at(lacking, (self.roles[self.assigned.reviewers], self.assigned.papers), 1)
        return lacking

    @cached_property
    def short(self) -> Bools:
        return np.asarray((self.lacking > 0).any(axis=0))

    @cached_property
    def assigned_levels(self) -> Ints:
        return self.signals.bid_levels(self.assigned.papers, self.assigned.reviewers)

    @cached_property
    def assigned_scores(self) -> Floats:
        return self.signals.scores_at(self.assigned.papers, self.assigned.reviewers)

    @cached_property
    def lower_quartile_score(self) -> float | None:
        known = self.assigned_scores[~np.isnan(self.assigned_scores)]
        return float(np.quantile(known, 0.25)) if len(known) else None

    @cached_property
    def overloaded(self) -> Bools:
        return self.loads > self.bounds.high

    @cached_property
    def costs(self) -> Costs:
        try:
            return costs_of(self.signals, self.options)
        except InputError:  # the scores that the draft was solved with are gone
            return costs_of(self.signals, Options(objective=Objective.BLEND))

    @cached_property
    def metrics(self) -> Metrics:
        return metrics_of(self.signals, self.assigned)

    @cached_property
    def quality(self) -> Floats:
        return reviewer_quality(self.signals, self.assigned)

    def assigned_pairs(self) -> list[AssignedPair]:
        return [
            AssignedPair(
                paper=paper,
                reviewer=reviewer,
                role=self.conference.reviewers[reviewer].role,
                pinned=bool(state & State.PINNED.value),
                started=bool(state & State.STARTED.value),
            )
            for (paper, reviewer), state in zip(self.assigned, self.assigned.values.tolist(), strict=True)
        ]

    def ranked_free(self, papers: Ints, reviewers: Ints, *, most: int | None = None) -> Ints:
        """Which of these pairs could be added: the best fit first and, among equals, the lightest load."""
        taken = self.states.contains(papers, reviewers) | self.signals.conflicts.contains(papers, reviewers)
        free = np.flatnonzero(~taken)
        papers, reviewers = papers[free], reviewers[free]
        unwilling = self.signals.bid_levels(papers, reviewers) == 0
        return free[np.lexsort((self.loads[reviewers], unwilling, self.costs.at(papers, reviewers)))[:most]]


_boards: RecentValues[Board] = RecentValues(8)


def board_of(access: Access, draft: Draft) -> Board:
    def load() -> Board:
        states = snapshot_of(access).roster.pairs(draft.pairs.values_list("paper", "reviewer", "state"))
        return Board(access, Options.from_dict(draft.options), states)

    return _boards.get(
        (access.conference.revision, access.hidden_paper_ids, draft.pk, draft.updated_at), load
    )
