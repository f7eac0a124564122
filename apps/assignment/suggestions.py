"""Edits that would mend a weak spot. None adds a conflict, and none moves a pinned pair unasked."""

import numpy as np

from apps.assignment.board import Board
from apps.assignment.edits import Action, Edit
from apps.assignment.expertise import is_expert
from apps.assignment.models import State
from chairside import Bid, Pairs
from chairside._arrays import Bools, Ints

_SHORTLIST = 3


def edit_at(board: Board, action: Action, paper: int, reviewer: int, other: int | None = None) -> Edit:
    """An edit from positions."""
    ids = board.roster.reviewer_ids
    return Edit(
        action,
        int(board.roster.paper_ids[paper]),
        int(ids[reviewer]),
        None if other is None else int(ids[other]),
    )


def best_with_room(
    board: Board, paper: int, role: int, *, loads: Ints | None = None, expert: bool = False
) -> int | None:
    """The best fit among those of this role who have room and have not refused the paper."""
    room = (board.loads if loads is None else loads) < board.bounds.high
    return next(iter(_best(board, paper, room & (board.roles == role), expert=expert)), None)


def _best(board: Board, paper: int, among: Bools, *, expert: bool = False) -> list[int]:
    people = np.flatnonzero(among)
    papers = np.full(len(people), paper)
    wanted = board.signals.bid_levels(papers, people) != Bid.UNWILLING
    if expert:
        wanted &= is_expert(board, papers, people)
    return people[wanted][board.ranked_free(papers[wanted], people[wanted], most=_SHORTLIST)].tolist()


def worst_first(
    board: Board, pairs: Pairs, *, keep: State = State.PINNED | State.STARTED
) -> list[tuple[int, int]]:
    """Those of these assigned pairs that may move."""
    movable = pairs.without(board.having(keep))
    order = np.argsort(-board.costs.at(movable.papers, movable.reviewers), kind="stable")
    return list(zip(movable.papers[order].tolist(), movable.reviewers[order].tolist(), strict=True))


def replacement(board: Board, pairs: list[tuple[int, int]], *, expert: bool = False) -> list[Edit]:
    """For the first of these pairs that has one."""
    for paper, reviewer in pairs:
        if (other := best_with_room(board, paper, board.roles[reviewer], expert=expert)) is not None:
            return [edit_at(board, Action.REPLACE, paper, reviewer, other)]
    return []


def replacement_or_swap(board: Board, pairs: list[tuple[int, int]], *, expert: bool = False) -> list[Edit]:
    """In an optimal draft the good reviewers are full, so often only a trade can free one."""
    if edits := replacement(board, pairs, expert=expert):
        return edits
    for paper, reviewer in pairs:
        for other in _best(
            board, paper, (board.loads > 0) & (board.roles == board.roles[reviewer]), expert=expert
        ):
            if trade := _best_trade(board, paper, reviewer, other):
                return trade
    return []


def for_conflict(board: Board, paper: int) -> list[Edit]:
    for reviewer in board.conflicted.of_papers(slice(paper, paper + 1)).reviewers.tolist():
        started = board.having(State.STARTED).contains([paper], [reviewer])[0]
        release = [edit_at(board, Action.UNSTART, paper, reviewer)] if started else []
        return release + (
            replacement_or_swap(board, [(paper, reviewer)])
            or [edit_at(board, Action.REMOVE, paper, reviewer)]
        )
    return []


def for_short_panel(board: Board, paper: int) -> list[Edit]:
    """Someone with room or, failing that, one of the least loaded."""
    role = int(board.lacking[:, paper].argmax())
    able = (board.roles == role) & (board.loads < board.bounds.ceiling)
    lightest = able & (board.loads == board.loads[able].min(initial=board.loads.max(initial=0)))
    found = _best(board, paper, able & (board.loads < board.bounds.high)) or _best(board, paper, lightest)
    return [edit_at(board, Action.ADD, paper, other) for other in found[:1]]


def for_unwilling(board: Board, paper: int) -> list[Edit]:
    panel = board.panel(paper)
    unwilling = panel.where(board.signals.bid_levels(panel.papers, panel.reviewers) == Bid.UNWILLING)
    return replacement_or_swap(board, worst_first(board, unwilling))


def for_no_expert(board: Board, paper: int) -> list[Edit]:
    return replacement_or_swap(board, worst_first(board, board.panel(paper))[:1], expert=True)


def for_overload(board: Board, reviewer: int) -> list[Edit]:
    own = board.papers_of(reviewer)
    return replacement(board, worst_first(board, own) or worst_first(board, own, keep=State.STARTED))


def for_disappointment(board: Board, reviewer: int) -> list[Edit]:
    """Trade the reviewer's worst paper for one that they bid on."""
    bids = board.signals.bids
    wanted = bids.papers[(bids.reviewers == reviewer) & (bids.values >= Bid.WILLING)]
    for paper in wanted[board.ranked_free(wanted, np.full(len(wanted), reviewer), most=_SHORTLIST)].tolist():
        for _, holder in worst_first(board, board.panel(paper)):
            if board.roles[holder] == board.roles[reviewer] and (
                trade := _best_trade(board, paper, holder, reviewer)
            ):
                return trade
    return []


def _best_trade(board: Board, paper: int, holder: int, other: int) -> list[Edit]:
    """The best swap that does not hand `holder` a paper that they refused."""
    for returned, edits in swaps(board, paper, holder, other):
        if board.signals.bid_levels(np.array([returned]), np.array([holder]))[0] != Bid.UNWILLING:
            return edits
    return []


def swaps(board: Board, paper: int, holder: int, other: int) -> list[tuple[int, list[Edit]]]:
    """Each paper of `other` that `holder` could take in return for `paper`, best first, with the edits."""
    theirs = board.papers_of(other).without(board.having(State.PINNED | State.STARTED)).papers
    give = edit_at(board, Action.REPLACE, paper, holder, other)
    return [
        (returned, [give, edit_at(board, Action.REPLACE, returned, other, holder)])
        for returned in theirs[board.ranked_free(theirs, np.full(len(theirs), holder))].tolist()
    ]


def handing_over(board: Board, reviewer: int) -> list[Edit]:
    """Give each of the reviewer's unstarted papers to the best other who still has room."""
    loads, edits = board.loads.copy(), []
    for paper, _ in worst_first(board, board.papers_of(reviewer), keep=State.STARTED):
        other = best_with_room(board, paper, board.roles[reviewer], loads=loads)
        edits.append(
            edit_at(board, Action.REMOVE if other is None else Action.REPLACE, paper, reviewer, other)
        )
        if other is not None:
            loads[other] += 1
    return edits
