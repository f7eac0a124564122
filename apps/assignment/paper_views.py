"""A draft, paper by paper."""

import numpy as np
from django.http import HttpRequest, HttpResponse

from apps.assignment.board import board_of
from apps.assignment.charts import with_bar
from apps.assignment.findings import PAPER_FINDINGS, Finding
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
from apps.assignment.rows import pair_rows, paper_row, rows_of
from apps.assignment.selectors import draft_or_404
from apps.conferences.access import Access
from apps.conferences.listing import search_words


def papers(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    board = board_of(access, draft)
    assigned, count = board.assigned, len(board.conference.papers)
    show = request.GET.get("show", "")
    noted = board.roster.paper_positions(list(notes_of(access).values_list("paper", flat=True)))
    findings = with_bar(PAPER_FINDINGS, board, show, of_reviewers=False)
    findings = findings | {"noted": Finding("A note", lambda _: np.isin(np.arange(count), noted))}
    finding = findings.get(show)
    page = list_positions(
        request,
        finding.select(board) if finding else np.ones(count, dtype=bool),
        text=paper_text(board),
        sort={
            "id": lambda: range(count),
            "title": lambda: [paper.title.casefold() for paper in board.conference.papers],
            "reviews": lambda: board.panel_sizes,
            "fit": lambda: (
                -np.bincount(assigned.papers, board.costs.at(assigned.papers, assigned.reviewers), count)
                / np.maximum(board.panel_sizes, 1)
            ),
        },
    )
    rows = [(paper_row(board, at), rows_of(board, board.panel(at))) for at in page]
    context = {
        "tab": "papers",
        "page": page,
        "rows": rows,
        "findings": findings,
        "noted": set(board.roster.paper_ids[noted[noted >= 0]].tolist()),
    }
    return render_draft(request, access, draft, board, "assignment/papers.html", context)


def paper(request: HttpRequest, access: Access, draft_id: int, paper_id: int) -> HttpResponse:
    draft = draft_or_404(access, draft_id)
    board = board_of(access, draft)
    at = position_or_404(board.roster.paper_positions([paper_id]))
    own = slice(at, at + 1)
    panel = sorted(rows_of(board, board.panel(at)), key=lambda row: row.cost)

    everyone = np.arange(len(board.conference.reviewers))
    reviewers = np.array(matching(request, everyone, reviewer_text(board)), dtype=np.int64)
    if not search_words(request):
        reviewers = reviewers[board.bounds.ceiling > 0]
    ranked = reviewers[board.ranked_free(np.full(len(reviewers), at), reviewers)][:ALTERNATIVES_SHOWN]
    ids = board.roster.paper_ids
    context = {
        "tab": "papers",
        "row": paper_row(board, at),
        "panel": panel,
        "replacing": next(
            (row for row in panel if str(row.of_reviewer.pk) == request.GET.get("replace")), None
        ),
        "alternatives": pair_rows(board, np.full(len(ranked), at), ranked),
        "bans": rows_of(board, board.having(State.BANNED).of_papers(own)),
        "conflicts": rows_of(board, board.signals.conflicts.of_papers(own)),
        "notes": notes_of(access).filter(paper=paper_id),
        "previous": ids[at - 1] if at else None,
        "next": ids[at + 1] if at + 1 < len(ids) else None,
    }
    return render_draft(request, access, draft, board, "assignment/paper.html", context)
