"""What forcing a pair into a draft, or out of it, would take."""

import threading
from dataclasses import replace

from apps.assignment.board import Board
from apps.assignment.edits import Action, Edit
from apps.assignment.models import Draft, State
from apps.assignment.prices import warm_start_of
from chairside.matching import WhatIf, what_if

# Each question builds the whole cost matrix, which is 0.8 GB for the largest conference.
_ONE_AT_A_TIME = threading.Lock()


def ask(board: Board, draft: Draft, paper: int, reviewer: int, *, few_swaps: bool) -> WhatIf:
    conference, start = (
        replace(board.conference, assignment=board.assigned_pairs()),
        warm_start_of(board, draft),
    )
    with _ONE_AT_A_TIME:
        return what_if(
            conference,
            board.options,
            paper,
            reviewer,
            bans=board.having(State.BANNED),
            warm_start=start,
            few_swaps=few_swaps,
        )


def chain_edits(steps: list[tuple[int, int, bool]]) -> list[Edit]:
    """From the paper, reviewer and whether it is added of each step.

    The chair's own choice, which is the first, is pinned or banned. The solver may move the rest again.
    """
    edits = []
    for at, (paper, reviewer, added) in enumerate(steps):
        if added:
            actions = [Action.ADD, Action.UNPIN] if at else [Action.ADD]
        else:
            actions = [Action.REMOVE if at else Action.BAN]
        edits += [Edit(action, paper, reviewer) for action in actions]
    return edits
