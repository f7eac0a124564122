"""Named groups of papers or reviewers that a chair may want to look at."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from apps.assignment.board import Board
from apps.assignment.models import State
from chairside import Bid, Pairs
from chairside._arrays import Bools


@dataclass(frozen=True)
class Finding:
    label: str
    select: Callable[[Board], Bools]


def _papers_in(board: Board, pairs: Pairs) -> Bools:
    return pairs.per_paper(len(board.conference.papers)) > 0


def _reviewers_in(board: Board, pairs: Pairs) -> Bools:
    return pairs.per_reviewer(len(board.conference.reviewers)) > 0


def assigned_at(board: Board, *levels: int) -> Pairs:
    assigned = board.assigned
    return assigned.where(np.isin(board.signals.bid_levels(assigned.papers, assigned.reviewers), levels))


def _disappointed(board: Board) -> Bools:
    bids = board.signals.bids
    hopeful = _reviewers_in(board, bids.where(bids.values >= Bid.WILLING))
    return hopeful & (board.loads > 0) & ~_reviewers_in(board, assigned_at(board, Bid.WILLING, Bid.EAGER))


PAPER_FINDINGS = {
    "conflict": Finding("A conflicted reviewer", lambda board: _papers_in(board, board.conflicted)),
    "short": Finding("Too few reviewers", lambda board: board.short),
    "unwilling": Finding(
        "An unwilling reviewer", lambda board: _papers_in(board, assigned_at(board, Bid.UNWILLING))
    ),
    "pinned": Finding("A pin", lambda board: _papers_in(board, board.having(State.PINNED))),
    "banned": Finding("A ban", lambda board: _papers_in(board, board.having(State.BANNED))),
}
REVIEWER_FINDINGS = {
    "overloaded": Finding("Overloaded", lambda board: board.overloaded),
    "underloaded": Finding("Under their minimum", lambda board: board.loads < board.bounds.low),
    "disappointed": Finding("Nothing that they bid for", _disappointed),
}
