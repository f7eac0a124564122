"""A draft, reviewer by reviewer."""

import numpy as np
from django.http import HttpRequest, HttpResponse

from apps.assignment.board import Board, board_of
from apps.assignment.charts import with_bar
from apps.assignment.findings import REVIEWER_FINDINGS
from apps.assignment.models import State
from apps.assignment.notes import notes_of
from apps.assignment.pages import (
    ALTERNATIVES_SHOWN,
    list_positions,
    matching,
    paper_text,
    position_or_404,
    render_draft,
    reviewer_text,
)
from apps.assignment.rows import PairRow, pair_rows, reviewer_row, rows_of
from apps.assignment.selectors import draft_or_404
from apps.assignment.suggestions import best_with_room, worst_first
from apps.conferences.access import Access
from chairside import Bid, Pairs


def reviewers(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    board = board_of(access, draft)
    people = board.conference.reviewers
    show = request.GET.get("show", "")
    findings = with_bar(REVIEWER_FINDINGS, board, show, of_reviewers=True)
    finding = findings.get(show)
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
    rows = [(reviewer_row(board, at), rows_of(board, board.papers_of(at))) for at in page]
    context = {"tab": "reviewers", "page": page, "rows": rows, "findings": findings}
    return render_draft(request, access, draft, board, "assignment/reviewers.html", context)


def reviewer(request: HttpRequest, access: Access, draft_id: int, reviewer_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    board = board_of(access, draft)
    at = position_or_404(board.roster.reviewer_positions([reviewer_id]))
    own = board.papers_of(at)
    everything = np.arange(len(board.conference.papers))
    papers = np.array(matching(request, everything, paper_text(board)), dtype=np.int64)
    ranked = papers[board.ranked_free(papers, np.full(len(papers), at))][:ALTERNATIVES_SHOWN]
    levels = np.bincount(_of(board.signals.bids, at).values, minlength=len(Bid))
    context = {
        "tab": "reviewers",
        "row": reviewer_row(board, at),
        "bid_counts": [(level, levels[level]) for level in reversed(Bid)],
        "papers": [
            (row, _row(board, paper, best_with_room(board, paper, board.roles[at])))
            for row, paper in zip(rows_of(board, own), own.papers.tolist(), strict=True)
        ],
        "alternatives": [
            (row, _row(board, paper, next((who for _, who in worst_first(board, board.panel(paper))), None)))
            for row, paper in zip(
                pair_rows(board, ranked, np.full(len(ranked), at)), ranked.tolist(), strict=True
            )
        ],
        "notes": notes_of(access).filter(reviewer=reviewer_id),
        "bans": rows_of(board, _of(board.having(State.BANNED), at)),
    }
    return render_draft(request, access, draft, board, "assignment/reviewer.html", context)


def _row(board: Board, paper: int, reviewer: int | None) -> PairRow | None:
    return None if reviewer is None else pair_rows(board, np.array([paper]), np.array([reviewer]))[0]


def _of(pairs: Pairs, reviewer: int) -> Pairs:
    return pairs.where(pairs.reviewers == reviewer)
