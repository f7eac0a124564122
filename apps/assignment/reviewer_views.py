"""A draft, reviewer by reviewer."""

import numpy as np
from django.http import HttpRequest, HttpResponse

from apps.assignment.board import Board, board_of
from apps.assignment.findings import REVIEWER_FINDINGS
from apps.assignment.models import State
from apps.assignment.pages import (
    list_positions,
    matching,
    paper_text,
    position_or_404,
    render_draft,
    reviewer_text,
)
from apps.assignment.rows import PairRow, pair_rows, reviewer_row, rows_of
from apps.assignment.selectors import draft_or_404
from apps.conferences.access import Access
from chairside import Bid, Pairs

_ALTERNATIVES = 15


def reviewers(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    board = board_of(access, draft)
    people = board.conference.reviewers
    finding = REVIEWER_FINDINGS.get(request.GET.get("show", ""))
    page = list_positions(
        request,
        finding.select(board) if finding else np.ones(len(people), dtype=bool),
        text=reviewer_text(board),
        sort={
            "id": lambda: range(len(people)),
            "name": lambda: [(person.name or person.id).casefold() for person in people],
            "load": lambda: board.loads,
            "quality": lambda: np.nan_to_num(board.quality, nan=2),
        },
    )
    rows = [(reviewer_row(board, at), rows_of(board, _of(board.assigned, at))) for at in page]
    context = {"tab": "reviewers", "page": page, "rows": rows, "findings": REVIEWER_FINDINGS}
    return render_draft(request, access, draft, board, "assignment/reviewers.html", context)


def reviewer(request: HttpRequest, access: Access, draft_id: int, reviewer_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    board = board_of(access, draft)
    at = position_or_404(board.roster.reviewer_positions([reviewer_id]))
    own = _of(board.assigned, at)
    everything = np.arange(len(board.conference.papers))
    papers = np.array(matching(request, everything, paper_text(board)), dtype=np.int64)
    ranked = papers[board.ranked_free(papers, np.full(len(papers), at))][:_ALTERNATIVES]
    levels = np.bincount(_of(board.signals.bids, at).values, minlength=len(Bid))
    context = {
        "tab": "reviewers",
        "row": reviewer_row(board, at),
        "bid_counts": [(level, levels[level]) for level in reversed(Bid)],
        "papers": [
            (row, best_substitute(board, paper, at))
            for row, paper in zip(rows_of(board, own), own.papers.tolist(), strict=True)
        ],
        "alternatives": [
            (row, _weakest_movable(board, paper))
            for row, paper in zip(
                pair_rows(board, ranked, np.full(len(ranked), at)), ranked.tolist(), strict=True
            )
        ],
        "bans": rows_of(board, _of(board.having(State.BANNED), at)),
    }
    return render_draft(request, access, draft, board, "assignment/reviewer.html", context)


def best_substitute(board: Board, paper: int, reviewer: int) -> PairRow | None:
    """The best fit for the paper among those of the same role who have room."""
    people = board.conference.reviewers
    roomy = np.flatnonzero(board.loads < board.bounds.high)
    for at in roomy[board.ranked_free(np.full(len(roomy), paper), roomy)].tolist():
        if people[at].role == people[reviewer].role:
            return pair_rows(board, np.array([paper]), np.array([at]))[0]
    return None


def _weakest_movable(board: Board, paper: int) -> PairRow | None:
    panel = rows_of(board, board.assigned.of_papers(slice(paper, paper + 1)))
    return max(
        (row for row in panel if not row.pinned and not row.started), key=lambda row: row.cost, default=None
    )


def _of(pairs: Pairs, reviewer: int) -> Pairs:
    return pairs.where(pairs.reviewers == reviewer)
