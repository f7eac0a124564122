"""The three-way merge of one draft's changes into another, paper by paper.

The base is the source's first version or, if the target is its fork, the version that was forked. For a paper
that was merged before, in either direction, it is the version merged then.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from django.db import transaction
from django.db.models import Q

from apps.assignment.board import Board, board_of
from apps.assignment.changes import (
    PairId,
    States,
    apply_change,
    conflicted,
    lock,
    states_in,
    visible_among,
    wound_back,
)
from apps.assignment.models import Change, Draft, MergedPaper, State
from apps.conferences.access import Access, Refused
from apps.conferences.bulk import insert_rows

Panel = dict[int, State]
"""One paper's states, by reviewer id."""


class Choice(StrEnum):
    OURS = "ours"
    THEIRS = "theirs"


@dataclass(frozen=True)
class PaperMerge:
    base: Panel
    ours: Panel
    theirs: Panel

    def combined(self) -> Panel | None:
        """Both sides' changes, or None where they disagree."""
        merged = dict(self.ours)
        for reviewer in self.base.keys() | self.theirs.keys():
            base, ours, theirs = (
                panel.get(reviewer, State.NONE) for panel in (self.base, self.ours, self.theirs)
            )
            if theirs != base:
                if ours not in (base, theirs):
                    return None
                merged[reviewer] = theirs
        # Two different changes to one panel would add up to a third that nobody chose.
        panels = {frozenset(_assigned(panel)) for panel in (self.base, self.ours, self.theirs)}
        return None if len(panels) == 3 else merged


@dataclass(frozen=True)
class Decisions:
    """By paper id, whose panel to take; by reviewer id, the overloads that are accepted."""

    papers: Mapping[int, Choice]
    overloads: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Plan:
    """`overloads` has, for each reviewer whom only the merge overloads, the papers that it gives them."""

    papers: dict[int, PaperMerge]
    disagreements: list[int]
    overloads: dict[int, list[int]]
    conflicts: dict[PairId, str]
    states: States
    result: Board
    undecided: int


def plan_merge(access: Access, source: Draft, target: Draft, decisions: Decisions) -> Plan:
    if source == target:
        raise Refused("A draft cannot be merged into itself.")
    papers = _incoming(access, source, target)
    states: dict[PairId, State] = {}
    disagreements = []
    for paper, merge in papers.items():
        panel = merge.combined()
        if panel is None:
            disagreements.append(paper)
        choice = decisions.papers.get(paper)
        if panel is None or choice is Choice.OURS:
            panel = merge.theirs if choice is Choice.THEIRS else merge.ours
        for reviewer in panel.keys() | merge.ours.keys():
            if (state := panel.get(reviewer, State.NONE)) != merge.ours.get(reviewer, State.NONE):
                states[paper, reviewer] = state
    conflicts = conflicted(pair for pair, state in states.items() if State.ASSIGNED in state)
    states = {pair: state for pair, state in states.items() if pair not in conflicts}

    ours = board_of(access, target)
    result = ours.changed(states)
    overloaded = set(
        result.roster.reviewer_ids[np.flatnonzero(result.overloaded & (result.loads > ours.loads))].tolist()
    )
    overloads = defaultdict(list)
    for (paper, reviewer), state in states.items():
        if (
            reviewer in overloaded
            and State.ASSIGNED in state
            and reviewer not in _assigned(papers[paper].ours)
        ):
            overloads[reviewer].append(paper)
    undecided = len(set(disagreements) - decisions.papers.keys()) + len(
        overloads.keys() - decisions.overloads
    )
    return Plan(papers, disagreements, dict(overloads), conflicts, states, result, undecided)


@transaction.atomic
def merge(
    access: Access, source: Draft, target: Draft, decisions: Decisions, *, seen_versions: tuple[int, int]
) -> Change | None:
    """`seen_versions` are the source's and the target's when the decisions were made."""
    for draft in sorted([source, target], key=lambda draft: draft.pk):
        lock(draft)
    if (source.version, target.version) != seen_versions:
        raise Refused("One of the drafts has changed meanwhile. Nothing was merged; check the result again.")
    plan = plan_merge(access, source, target, decisions)
    if plan.undecided:
        raise Refused(f"Nothing was merged yet. Decisions still to make: {plan.undecided}.")
    change = apply_change(access, target, plan.states, action="merge", seen_version=target.version)
    insert_rows(
        MergedPaper,
        access.conference,
        ["source_id", "target_id", "paper_id", "version", "change_id"],
        ((source.pk, target.pk, paper, source.version, change and change.pk) for paper in plan.papers),
    )
    return change


def _incoming(access: Access, source: Draft, target: Draft) -> dict[int, PaperMerge]:
    """The visible papers that the source has changed since the base."""
    earlier = MergedPaper.objects.filter(
        Q(source=source, target=target) | Q(source=target, target=source), change__undone_by=None
    )
    rows = earlier.order_by("pk").values_list("paper", "source", "version")
    last_merged = {paper: (source if pk == source.pk else target, version) for paper, pk, version in rows}
    start = source, target.base_version if target.parent_id == source.pk and target.base_version else 1
    ways_back = {side: wound_back(*side) for side in {start, *last_merged.values()}}
    touched = visible_among(access, {paper for paper, _ in ways_back[start]} | last_merged.keys())
    now = {draft: states_in(draft, touched) for draft in (source, target)}
    past = {side: _panels(now[side[0]] | way_back) for side, way_back in ways_back.items()}
    ours, theirs = _panels(now[target]), _panels(now[source])
    return {
        paper: PaperMerge(base, ours[paper], theirs[paper])
        for paper in sorted(touched)
        if (base := past[last_merged.get(paper, start)][paper]) != theirs[paper]
    }


def _panels(states: States) -> dict[int, Panel]:
    panels: dict[int, Panel] = defaultdict(dict)
    for (paper, reviewer), state in states.items():
        if state:
            panels[paper][reviewer] = state
    return panels


def _assigned(panel: Panel) -> set[int]:
    return {reviewer for reviewer, state in panel.items() if State.ASSIGNED in state}
